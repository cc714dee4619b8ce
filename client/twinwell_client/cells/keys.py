"""Keys, by names that Caps Lock, Num Lock and the keyboard layout do not change."""

from enum import Enum, IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from .layouts import us_key

MODIFIERS = ("shift", "ctrl", "alt")
NAMED = (
    *("left", "right", "up", "down", "home", "end", "pageup", "pagedown", "insert", "delete"),
    *("space", "enter", "tab", "backspace", "escape", *MODIFIERS),
    *(f"f{number}" for number in range(1, 13)),
)
# Each key of the keypad, by what it types with Num Lock on: its name, and its base either way.
KEYPAD = {
    "0": ("keypad_0", "insert"),
    "1": ("keypad_1", "end"),
    "2": ("keypad_2", "down"),
    "3": ("keypad_3", "pagedown"),
    "4": ("keypad_4", "left"),
    "5": ("keypad_5", "5"),
    "6": ("keypad_6", "right"),
    "7": ("keypad_7", "home"),
    "8": ("keypad_8", "up"),
    "9": ("keypad_9", "pageup"),
    ".": ("keypad_dot", "delete"),
    "/": ("keypad_slash", "/"),
    "*": ("keypad_star", "*"),
    "-": ("keypad_minus", "-"),
    "+": ("keypad_plus", "+"),
}
_PLACE_LABELS = {place: f"Num{mark}" for mark, (place, _) in KEYPAD.items()} | {
    f"{side}_{modifier}": side[0].upper() + short
    for side in ("left", "right")
    for modifier, short in zip(MODIFIERS, ("Shft", "Ctrl", "Alt"), strict=True)
}
PLACES = tuple(_PLACE_LABELS)  # keys that have a twin elsewhere on the keyboard


class Phase(IntEnum):
    PRESS = 1
    REPEAT = 2
    RELEASE = 3


class Key(NamedTuple):
    base: str  # one of NAMED, or a lower-case character
    modifiers: str = ""  # as in "ctrl+alt+super+shift+"; letters never carry "shift+"
    text: str = ""  # what it types
    phase: Phase = Phase.PRESS
    place: str = ""  # one of PLACES, where the source tells twins apart
    tapped: bool = False  # of a release that is made up: how long the key was down is not known
    position: str = ""  # the US key in the same place, from a source whose controls go by that

    @property
    def name(self) -> str:
        return self.modifiers + self.base

    @property
    def letter(self) -> str:
        """What it types, whatever Caps Lock does. It counts before `base`, which may be a guess."""
        return self.base if self.text == self.base.upper() else self.text.lower()[:1]

    def by_position(self) -> "Key":
        """The key as controls know it."""
        return Key(self.position, self.modifiers, "", self.phase) if self.position else self


class Paste(NamedTuple):
    text: str
    whole_line: bool = False  # it replaces the line, as it is now in a phone's own field


class Gesture(Enum):
    CLICK = auto()
    DRAG = auto()
    WHEEL_UP = auto()
    WHEEL_DOWN = auto()
    # A finger has gone one more of its own widths that way, since it came down at this cell.
    SWIPE_UP = auto()
    SWIPE_DOWN = auto()
    SWIPE_LEFT = auto()
    SWIPE_RIGHT = auto()


class Mouse(NamedTuple):
    gesture: Gesture
    x: int
    y: int


class Report(Enum):
    FOCUS_LOST = auto()
    REDRAW = auto()  # the window is new, has been resized, or has been written on
    HUNG_UP = auto()
    KEY_RELEASE = auto()  # the terminal has granted real presses and releases
    SYNCHRONIZED_OUTPUT = auto()
    WIDE_SYMBOLS = auto()  # it gives two columns to characters of ambiguous width
    ANSWERED = auto()  # the reply that every terminal gives, after any others


Event = Key | Mouse | Paste | Report


def base_of(character: str, us_position: str = "") -> str:
    """`us_position` is the US key in the same place, if the source knows it."""
    base = us_key(character.lower()[0], us_position)
    return "space" if base == " " else base


def typed(character: str) -> Key:
    return Key(base_of(character), text=character)


def keypad(mark: str, modifiers: str = "", text: str = "", phase: Phase = Phase.PRESS) -> Key:
    """The key that types `mark` with Num Lock on."""
    place, base = KEYPAD[mark]
    return Key(base, modifiers, text, phase, place)


@lru_cache(maxsize=256)
def label(name: str) -> str:
    """A key's name as it is shown in a guide."""
    short = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc"} | _PLACE_LABELS
    base = name.removeprefix("shift+")
    capital = base.capitalize()
    if capital.lower() != base:  # Turkish has two letters that would both read "I"
        capital = base
    return ("Sh" if base != name else "") + short.get(base, capital)
