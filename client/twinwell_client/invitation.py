"""All that a friend needs to join, as a link or as a command, and read back from either."""

import re
import shlex
from typing import NamedTuple
from urllib.parse import parse_qsl

from twinwell_protocol import checks, player_key
from twinwell_protocol.fingerprint import parse_fingerprint
from twinwell_protocol.invitation import PLACEHOLDER, PROGRAM, as_command, as_link
from twinwell_protocol.text import without_direction_marks

from .address import Address

_LINK = re.compile(r"https?://\S+", re.IGNORECASE)
# An address, written as a link is.
_WITH_FACTS = re.compile(r"[^\s/#]+#((password|fingerprint)=\S|director\b)\S*")
_BARE_DIRECTOR = re.compile(r"(?<![^&])director(?![^&])")
_FLAG = re.compile(r" (?=--[a-z])")
_FULL_STOPS = ".,;。、।۔،"
_SENTENCE_END = f"{_FULL_STOPS}!)>»”！？؟"
_LINE_BREAK_IN_A_BOX = re.compile(r" ( *)[│|]\s*([│|] +|\Z)")


class Invitation(NamedTuple):
    address: Address
    password: str = ""
    room_password: str = ""
    fingerprint: str | None = None
    name: str = ""
    ready: bool = False
    player_key: str = ""  # which makes it a personal link
    director: bool = False  # it shows the wells and the score, and nothing else

    @property
    def link(self) -> str:
        facts = {"director": "1" if self.director else "", **self._facts}
        return as_link(str(self.address._replace(scheme=self.address.scheme or "http")), facts)

    @property
    def command(self) -> str:
        where = str(self.address)
        # A shell takes the quotes off, and the room's full stop would then end the sentence.
        where = f"{where}/" if where.endswith(tuple(_FULL_STOPS)) else where
        command = as_command(where, self._facts)
        return f"{command} --director" if self.director else command

    @property
    def _facts(self) -> dict[str, str]:
        passwords = {"password": self.password, "room-password": self.room_password}
        personal = {"name": self.name, "player-key": self.player_key} if self.player_key else {}
        return passwords | personal | {"fingerprint": self.fingerprint or ""}

    @staticmethod
    def parse(text: str) -> "Invitation":
        """From an address, a link or a command, with any words before it. Raises ValueError."""
        text = _off_the_screen(without_direction_marks(text))
        _, is_command, command = text.strip().partition(f"{PROGRAM} ")
        link = _LINK.search(text)
        if is_command:
            where, given = _read_command(command)
        elif link and not _FLAG.search(text) and (link.start() or "#" in text or "?" in text):
            where, given = link[0].rstrip(f"{_SENTENCE_END}?"), {}
        elif bare := _WITH_FACTS.search(text):
            where, given = bare[0].rstrip(_SENTENCE_END), {}
        else:
            where, given = _read_command(text.strip())
        if _LINK.match(where) or _WITH_FACTS.match(where):
            where, _, fragment = where.partition("#")
            where, _, query = where.partition("?")
            facts = _BARE_DIRECTOR.sub("director=1", f"{query}&{fragment.replace('+', '%2B')}")
            given = dict(parse_qsl(facts)) | given
        password = given.get("password", "")
        return Invitation(
            Address.parse(where),
            "" if password == PLACEHOLDER else checks.password(password),
            checks.password(given.get("room-password", "")),
            parse_fingerprint(given["fingerprint"]) if "fingerprint" in given else None,
            checks.player_name(given["name"]) if "name" in given else "",
            given.get("ready", "0") != "0",
            player_key.parse(given["player-key"]) if "player-key" in given else "",
            given.get("director", "0") != "0",
        )


def _off_the_screen(text: str) -> str:
    """Drops the box's sides from text selected on our screen, and rejoins broken words."""
    return _LINE_BREAK_IN_A_BOX.sub(lambda found: found[1][:1], text)


def _read_command(text: str) -> tuple[str, dict[str, str]]:
    """A room's name may have spaces and apostrophes, with or without quotes around it."""
    text = text.partition("\n")[0].strip().strip("`")
    if text.startswith(("'", '"')):
        where, *words = _split(text)
    else:
        where, *flags = _FLAG.split(text, maxsplit=1)
        words = _split(flags[0]) if flags else []
        where = where if flags else _without_full_stop(where)
    given = {}
    while words:
        flag, has_value, value = words.pop(0).removeprefix("--").partition("=")
        takes_next = not has_value and words and not words[0].startswith("--")
        given[flag] = words.pop(0) if takes_next else value
    return where, given


def _split(text: str) -> list[str]:
    try:
        return shlex.split(text.rstrip(_SENTENCE_END))
    except ValueError as error:
        raise ValueError("that command has a quote with no partner; paste all of it") from error


def _without_full_stop(where: str) -> str:
    """A room whose own name ends so is written in quotes."""
    return where[:-1] if where.endswith(tuple(_FULL_STOPS)) else where
