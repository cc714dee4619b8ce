"""Results as the text of a post."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple
from unicodedata import bidirectional

from msgspec.structs import replace

from twinwell_protocol.counting import counted
from twinwell_protocol.matches import Contender, PastMatch
from twinwell_protocol.messages import MatchReport
from twinwell_protocol.rounds import side_of
from twinwell_protocol.text import tidy
from twinwell_protocol.tournaments import PastTournament

from ..limits import POST_CHARACTERS, POSTED_NAME_CHARACTERS, POSTED_TEAMMATES

Link = Callable[[str, int], str]  # to the page of this kind and id; empty if there is none

_STARTS_MARKUP = re.compile(r"[@<:]|\.(?=\w\w)")  # a mention, a timestamp, an emoji or a link
_ZERO_WIDTH_SPACE, _LEFT_TO_RIGHT, _LIKE_A_BACKTICK = "\u200b", "\u200e", "\u02cb"
_PLACES = ("1st", "2nd", "3rd")


class Item(NamedTuple):
    kind: str
    id: int
    line: str
    figures: str = ""


def quoted(name: str) -> str:
    """As code, where a chat makes no link or markup; a backslash would not stop a link."""
    text = tidy(name)[:POSTED_NAME_CHARACTERS].replace("`", _LIKE_A_BACKTICK) or "?"
    # Notifications, bridges and previews of invitations do not all heed the backticks.
    text = _STARTS_MARKUP.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", text)
    # Otherwise right-to-left letters would take the score beside them along.
    turns = any(bidirectional(character) in ("R", "AL", "AN") for character in text)
    return f"{_LEFT_TO_RIGHT}`{text}`{_LEFT_TO_RIGHT}" if turns else f"`{text}`"


def item_of(result: MatchReport | PastTournament) -> Item:
    if isinstance(result, PastTournament):
        places = zip(_PLACES, map(quoted, result.podium), strict=False)
        podium = ", ".join(f"{place} {name}" for place, name in places)
        what = f"The {result.format} tournament of {counted(result.entrants, 'player')}"
        return Item("tournament", result.id, f"{what} in {quoted(result.room)} is over: {podium}")
    match, figures = result.match, []
    if len(match.players) == 2:
        for player, pace in zip(match.players, result.paces, strict=True):
            figures.append("{}: {} APM, {} PPS, {} VS".format(quoted(player.name), *pace.in_words))
    line = replace(match, players=_quoted_sides(match)).line
    return Item("match", match.id, f"In {quoted(match.room)}, {line}", "\n".join(figures))


def _quoted_sides(match: PastMatch) -> list[Contender]:
    """Each side as one contender, so that a team of any size fits a post."""
    sides: dict[int, list[Contender]] = {}
    for index, each in enumerate(match.players):
        sides.setdefault(side_of(each.team, index), []).append(each)
    contenders = []
    for side in sides.values():
        names = [quoted(each.name) for each in side[:POSTED_TEAMMATES]]
        if others := side[POSTED_TEAMMATES:]:
            names.append(counted(len(others), "other"))
        wins = max(each.wins for each in side)
        contenders.append(Contender(" & ".join(names), side[0].place, wins))
    return contenders


def post_of(items: Sequence[Item], link: Link) -> tuple[str, int]:
    """With how many of the items it holds. Too many to give in full get a line each."""
    whole = "\n\n".join(_lines(each.line, each.figures, link(each.kind, each.id)) for each in items)
    if _fits(whole):
        return whole, len(items)
    lines, ending = [items[0].line], link("", 0)
    for each in items[1:]:
        if not _fits(_lines(*lines, each.line, ending)):
            break
        lines.append(each.line)
    return _lines(*lines, ending), len(lines)


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _fits(text: str) -> bool:
    """An emoji is counted as two, as JavaScript counts it."""
    return len(text.encode("utf-16-le")) // 2 <= POST_CHARACTERS
