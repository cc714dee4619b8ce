"""A room's options: for making one, for its host to change, or for a guest to read."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from twinwell_engine import PRESETS, Rules, RulesError
from twinwell_engine.rules import FINE_POINTS, OPTIONS, Value
from twinwell_protocol import messages as m
from twinwell_protocol.checks import password, room_name
from twinwell_protocol.formats import FORMATS, traits_of
from twinwell_protocol.limits import (
    MAX_FIRST_TO,
    MAX_POINTS_ROUNDS,
    MAX_ROOM_NAME_COLUMNS,
    MAX_SEATS,
    MAX_WIN_BY,
    MIN_SEATS,
)
from twinwell_protocol.text import cut
from twinwell_protocol.tournaments import Seeding
from twinwell_protocol.words import changed_rules

from ...net.session import Session
from ...profile.settings import SWITCH
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Confirm, Prompt
from ...ui.intents import Intents, Notify
from ...ui.menu import Item, shown, stepped
from ...ui.screen import Push
from .form import Form
from .saved_options import SavedOptionsMenu

_PRESETS = {
    "modern": "Guideline versus. For friends of mixed skill, try brawl.",
    "league": "As on TETR.IO: surge attacks, and spins with every piece.",
    "retro": "No kicks, hold, hard drop or previews.",
    "classic": "No kicks, hold or hard drop, and one preview.",
    "brawl": "Two minutes in which nobody is out. The most knock-outs win.",
}
_ROOM_OPTIONS: dict[str, tuple[str, Sequence[Any], str]] = {
    "seats": ("Seats", range(MIN_SEATS, MAX_SEATS + 1), "Others queue for a seat, and watch."),
    "first_to": (
        "First to",
        range(MAX_FIRST_TO + 1),
        "Rounds to win a match. Outside a tournament, off keeps a tally.",
    ),
    "win_by": ("Win by", range(1, MAX_WIN_BY + 1), "The lead that the winner of a match needs."),
    "rounds": ("Rounds", range(1, MAX_POINTS_ROUNDS + 1), "Everyone plays each of them."),
    "seeding": ("Seeding", tuple(map(str, Seeding)), "The best seeds get any byes, and meet last."),
    "call_seconds": (
        "Seconds to ready",
        (10, 20, 30, 45, 60, 90, 120, 180, 300, 600, 900, 1800, 3600),
        "Whoever is called and not ready by then forfeits. The host can extend it.",
    ),
    "teams": ("Teams", SWITCH, "Teammates never hit each other. Off is free-for-all."),
    "auto_handicap": ("Auto handicap", SWITCH, "After each round, winners get a harder game."),
    "pause": ("Wait for dropped", SWITCH, "Pause a round of up to four when a link drops."),
    "unlisted": ("Unlisted", SWITCH, "Keep the room out of the lobby."),
}
_GARBAGE_OPTIONS = {
    "attack": "The table of attacks. surge and multiplier are TETR.IO's.",
    "garbage_messiness": "The chance in 100 that the hole moves from one row to the next.",
    "garbage_cap": "The most rows that enter on one piece.",
    "garbage_delay": "Frames before garbage may enter.",
    "opener_pieces": "For this many pieces, an attack can cancel double. 0 is off.",
    "margin_seconds": "When attacks start to grow. 0 is never.",
    "brawl_seconds": "A knock-out empties your well, and the most in this time win. 0 is off.",
}
_PIECE_OPTIONS = {
    "rotation": "srs+ has half turns; srs has none.",
    "spins": "all_mini also counts any piece that a turn leaves stuck.",
    "gravity": "versus and league rise with time; steady never does.",
    "previews": "How many of the coming pieces show.",
    "hold": "Whether a piece can be put aside for later.",
    "ghost": "Whether a shadow shows where the piece will land.",
    "hard_drop": "Whether a piece can be dropped and locked at once.",
    "randomizer": "bag deals all seven pieces in turn; uniform, any at any time.",
    "spawn": "high is where TETR.IO's pieces appear.",
    "clutch": "Straight after a clear, a piece that does not fit is lifted until it does.",
    "lock_frames": "How long a piece may rest before it locks.",
    "lock_resets": "How many moves start that wait again.",
}
_OF_A_MATCH = ("first_to", "win_by", "rounds")
_OF_A_LOCK_DELAY = ("lock_frames", "lock_resets")
_STRIDES = {"garbage_messiness": 5, "margin_seconds": 30, "garbage_delay": 5, "brawl_seconds": 30}


def _left_out(options: m.RoomOptions) -> tuple[str, ...]:
    """The options that mean nothing beside the others."""
    if not (traits := traits_of(options.format)).tournament:
        return "rounds", "seeding", "call_seconds", *(() if options.first_to else ("win_by",))
    if traits.for_points:
        return "seats", "teams", "first_to", "win_by", "seeding"
    return "seats", "teams", "rounds"


class RoomForm(Form):
    about = "Nothing changes until you apply it. A change of rules clears every ready mark."
    _options: m.RoomOptions

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(context, session)
        self._room = session.room
        self._read_only = self._room is not None and not session.is_host
        self.title = f"Options of {self._room.name}" if self._room else "New room"
        self._name = cut(f"{session.name}'s room", MAX_ROOM_NAME_COLUMNS)
        usual = m.RoomOptions(context.settings.room_rules.to_data())
        self._use(self._room.options if self._room else usual)
        self._password: str | None = None
        self.enter_means = "apply" if self._room else "make the room"
        self.apply = None if self._read_only else self._submit
        self.escape_means = "back" if self._read_only else "cancel"

    def bindings(self) -> list[Binding]:
        if not self._read_only:
            return super().bindings()
        moving, _, enter, *_, escape = super().bindings()
        opens = self.rows()[self.cursor.index].group
        return [moving, enter if opens else on("enter", "", self.back), escape]

    def more_bindings(self) -> list[Binding]:
        saved = SavedOptionsMenu(self.context, self._session, self._options, self._use)
        return [
            on("s", "saved options", partial(Push, saved)),
            on("r", "reset", partial(self._use, m.RoomOptions())),
        ]

    def rows(self) -> list[Item]:
        if not self._read_only:
            return super().rows()
        if room := self._session.room:
            self._room = room
            self._use(room.options)
        return [x if x.group else Item(x.label, x.value, x.note) for x in super().rows()]

    def items(self) -> list[Item]:
        format, done = self._options.format, self._submit
        items = [Item("Preset", self._preset, self._preset_note(), done, self._change_preset)]
        if not self._room:
            note = "What the lobby and the link show."
            items.append(Item("Name", self._name, note, self._ask_name, verb="edit"))
        return [
            *items,
            Item("Format", format, traits_of(format).description, done, self._change_format),
            *(self._option_item(key) for key in self._options_in_force if key in _OF_A_MATCH),
            Item(
                "Players…", self._who, "Password, seats, teams and handicaps.", group=self._players
            ),
            self._rules_group("Garbage…", "Attacks, messiness, cap and delay.", _GARBAGE_OPTIONS),
            self._rules_group(
                "Pieces…", "Turns, spins, gravity, hold and locking.", _PIECE_OPTIONS
            ),
        ]

    @property
    def _options_in_force(self) -> list[str]:
        return [key for key in _ROOM_OPTIONS if key not in _left_out(self._options)]

    @property
    def _who(self) -> str:
        options = self._options
        locked = self._room and self._room.locked if self._password is None else self._password
        facts = {
            f"{options.seats} seats": not options.tournament,
            "password" if locked else "no password": True,
            "teams": options.teams,
            "auto handicap": options.auto_handicap,
            "unlisted": options.unlisted,
        }
        return ", ".join(fact for fact, holds in facts.items() if holds)

    def _players(self) -> list[Item]:
        keys = (key for key in self._options_in_force if key not in _OF_A_MATCH)
        return [self._password_item(), *map(self._option_item, keys)]

    def _rules_group(self, label: str, note: str, notes: dict[str, str]) -> Item:
        def rows() -> list[Item]:
            rules = Rules.from_data(self._options.rules)
            unused = () if rules.locking == "delay" else _OF_A_LOCK_DELAY
            return [self._rule_item(key, notes[key], rules) for key in notes if key not in unused]

        changes = changed_rules({key: value for key, value in self._edits.items() if key in notes})
        return Item(label, changes or f"as in {self._preset}", note, group=rows)

    def _option_item(self, key: str) -> Item:
        label, _, note = _ROOM_OPTIONS[key]
        value = shown(self._value(key) or False)
        return Item(label, value, note, self._submit, partial(self._change, key))

    def _rule_item(self, key: str, note: str, rules: Rules) -> Item:
        label, change = key.replace("_", " ").capitalize(), partial(self._change_rule, key)
        return Item(label, shown(getattr(rules, key)), note, self._submit, change)

    def _password_item(self) -> Item:
        if self._password is None:
            state = "set" if self._room and self._room.locked else "none"
            note = "Asked of whoever comes without the invitation."
            return Item("Password", state, note, self._ask_password, verb="edit")
        state = "to be set" if self._password else "to be removed" if self._room else "none"
        note = "Not in force until you apply it. Change it to type it again."
        return Item("Password", state, note, self._submit, lambda _: self._ask_password())

    def _value(self, key: str) -> Any:
        value = getattr(self._options, key)
        return max(1, value) if key == "first_to" and self._options.tournament else value

    def _change(self, key: str, direction: int) -> None:
        value = stepped(_ROOM_OPTIONS[key][1], self._value(key), direction)
        self._options = replace(self._options, **{key: value})

    def _change_format(self, direction: int) -> None:
        formats = list(FORMATS)
        format = self._options.format if self._options.format in formats else formats[0]
        options = self._options.with_format(stepped(formats, format, direction))
        usual = m.RoomOptions()  # for what is no longer on show
        hidden = {"teams": False} if options.tournament else {"call_seconds": usual.call_seconds}
        self._options = replace(options, **hidden)

    def _use(self, options: m.RoomOptions) -> None:
        self._options = options
        rules = Rules.from_data(options.rules)
        self._preset = rules.preset
        self._edits = rules.differences(PRESETS[self._preset])

    def _preset_note(self) -> str:
        edits = self._lasting_edits
        kept = f" Your own changes stay: {changed_rules(edits)}." if edits else ""
        return _PRESETS.get(self._preset, "") + kept

    @property
    def _lasting_edits(self) -> dict[str, Value]:
        """Not the fine points, or a room with an older `league` could never get today's."""
        return {key: value for key, value in self._edits.items() if key not in FINE_POINTS}

    def _change_preset(self, direction: int) -> Intents:
        return self._set_rules(stepped(list(PRESETS), self._preset, direction), self._lasting_edits)

    def _change_rule(self, key: str, direction: int) -> Intents:
        now = getattr(Rules.from_data(self._options.rules), key)
        edits = self._edits | {key: stepped(OPTIONS[key][:: _STRIDES.get(key, 1)], now, direction)}
        if edits[key] == getattr(PRESETS[self._preset], key):
            del edits[key]
        return self._set_rules(self._preset, edits)

    def _set_rules(self, preset: str, edits: dict[str, Value]) -> Intents:
        try:
            rules = PRESETS[preset].changed(edits)
        except RulesError as error:
            if preset == self._preset:
                return Notify(str(error))
            text = f"It cannot have your changes: {changed_rules(edits)}."
            drop = partial(self._set_rules, preset, {})
            return Push(Confirm(self.context, f"Change to {preset}?", text, "drop them", drop))
        self._preset, self._edits = preset, edits
        self._options = replace(self._options, rules=rules.to_data())
        return None

    def _ask_name(self) -> Intents:
        def accept(text: str) -> None:
            self._name = room_name(text)

        return Push(
            Prompt(self.context, "Name", "What the lobby shows.", accept, self._name, public=True)
        )

    def _ask_password(self) -> Intents:
        def accept(text: str) -> None:
            self._password = password(text)

        return Push(Prompt(self.context, "Password", "Empty for none.", accept, secret=True))

    def _submit(self) -> Intents:
        if self._room:
            return self.submit(m.Configure(self._options, self._password))
        password = self._password or ""
        return self.submit(m.Join(self._name, password, options=self._options, must_create=True))
