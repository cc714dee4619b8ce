"""A room's options: for making one, or for its host to change them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from twinwell_engine import PRESETS, Rules, RulesError
from twinwell_engine.rules import OPTIONS
from twinwell_protocol import messages as m
from twinwell_protocol.checks import password, room_name
from twinwell_protocol.limits import MAX_FIRST_TO, MAX_ROOM_NAME_COLUMNS, MAX_SEATS, MIN_SEATS
from twinwell_protocol.text import cut

from ..drawing.widgets import Hint
from ..net.session import Session
from ..settings.values import SWITCH
from .dialogs import Prompt
from .menu import Item, Menu, shown, stepped
from .shell import Shell

_ROOM_OPTIONS: dict[str, tuple[str, Sequence[Any], str]] = {
    "seats": ("Seats", range(MIN_SEATS, MAX_SEATS + 1), "Others queue for a seat, and watch."),
    "first_to": ("First to", range(MAX_FIRST_TO + 1), "Rounds to win a match. Off keeps a tally."),
    "teams": ("Teams", SWITCH, "Teammates never hit each other. Off is free-for-all."),
    "winner_stays": (
        "Winner stays on",
        SWITCH,
        "Two seats; the loser goes to the back of the queue.",
    ),
    "auto_handicap": ("Auto handicap", SWITCH, "After each round, winners get a harder game."),
    "pause": ("Wait for dropped", SWITCH, "Pause a round of up to four when a link drops."),
    "unlisted": ("Unlisted", SWITCH, "Keep the room out of the lobby."),
}
_RULES_OPTIONS = {
    "attack": "The table of attacks.",
    "rotation": "srs+ has half turns; srs has none.",
    "spins": "all_mini also counts any piece that a turn leaves stuck.",
    "gravity": "versus and league rise with time; steady never does.",
    "previews": "How many of the coming pieces show.",
    "hold": "",
    "ghost": "",
    "hard_drop": "",
    "randomizer": "bag deals all seven pieces in turn; uniform, any at any time.",
    "lock_frames": "How long a piece may rest before it locks.",
    "lock_resets": "How many moves start that wait again.",
    "margin_seconds": "When attacks start to grow. 0 is never.",
    "garbage_cap": "The most rows that enter on one piece.",
    "garbage_delay": "Frames before garbage may enter.",
}
_STRIDES = {"margin_seconds": 30, "garbage_delay": 5}


class RoomForm(Menu):
    about = "Nothing changes until you press Enter. A change of rules clears every ready mark."

    def __init__(self, shell: Shell, session: Session) -> None:
        super().__init__(shell)
        self._session, self._room = session, session.room
        self.title = f"Options of {self._room.name}" if self._room else "New room"
        self._name = cut(f"{session.name}'s room", MAX_ROOM_NAME_COLUMNS)
        self._options = self._room.options if self._room else m.RoomOptions()
        self._password: str | None = None

    def hints(self) -> list[Hint]:
        verb = "apply" if self._room else "make the room"
        verb = verb if self.items()[self.chosen].change else "edit"
        return [("↑ ↓", "move"), ("← →", "change"), ("Enter", verb), ("Esc", "cancel")]

    def items(self) -> list[Item]:
        rules, done = Rules.from_data(self._options.rules), self._submit
        locked = (
            bool(self._room and self._room.locked) if self._password is None else self._password
        )
        return [
            Item("Preset", rules.preset, "", done, self._change_preset),
            *([] if self._room else [Item("Name", self._name, "", self._ask_name)]),
            *(
                Item(
                    label,
                    shown(getattr(self._options, key) or False),
                    note,
                    done,
                    partial(self._change, key),
                )
                for key, (label, _, note) in _ROOM_OPTIONS.items()
            ),
            Item("Password", "set" if locked else "none", "", self._ask_password),
            *(
                Item(
                    key.replace("_", " ").capitalize(),
                    shown(getattr(rules, key)),
                    note,
                    done,
                    partial(self._change_rule, key),
                )
                for key, note in _RULES_OPTIONS.items()
            ),
        ]

    def _change(self, key: str, direction: int) -> None:
        value = stepped(_ROOM_OPTIONS[key][1], getattr(self._options, key), direction)
        self._options = replace(self._options, **{key: value})

    def _change_preset(self, direction: int) -> None:
        preset = stepped(list(PRESETS), Rules.from_data(self._options.rules).preset, direction)
        self._options = replace(self._options, rules=PRESETS[preset].to_data())

    def _change_rule(self, key: str, direction: int) -> None:
        rules = Rules.from_data(self._options.rules)
        try:
            values = OPTIONS[key][:: _STRIDES.get(key, 1)]
            rules = rules.changed({key: stepped(values, getattr(rules, key), direction)})
        except RulesError as error:
            self.shell.notify(str(error))
        self._options = replace(self._options, rules=rules.to_data())

    def _ask_name(self) -> None:
        def accept(text: str) -> None:
            self._name = room_name(text)

        self.shell.push(Prompt(self.shell, "Name", "What the lobby shows.", accept, self._name))

    def _ask_password(self) -> None:
        def accept(text: str) -> None:
            self._password = password(text)

        self.shell.push(Prompt(self.shell, "Password", "Empty for none.", accept, secret=True))

    def _submit(self) -> None:
        if self._room:
            self._session.configure(self._options, self._password)
            self.back()
        else:
            # The form stays up until we are in, so that a refusal loses nothing.
            request = m.Join(self._name, self._password or "", options=self._options)
            self._session.join(replace(request, must_create=True))
