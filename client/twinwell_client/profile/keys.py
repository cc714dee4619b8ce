"""What can be bound to a key, and the presets."""

import re
from collections.abc import Iterable, Mapping

from ..cells.keys import KEYPAD, MODIFIERS, NAMED, PLACES
from ..cells.layouts import SPELLINGS

Bindings = Mapping[str, tuple[str, ...]]

# The name in config.toml, and on screen.
CONTROLS = {
    "left": "Move left",
    "right": "Move right",
    "soft_drop": "Soft drop",
    "hard_drop": "Hard drop",
    "clockwise": "Turn clockwise",
    "counter_clockwise": "Turn back",
    "half_turn": "Half turn",
    "hold": "Hold",
    "left_wall": "To left wall",
    "right_wall": "To right wall",
    "floor": "Drop to floor",
    "aim": "Way of aiming",
    "target": "Next target",
    "pause": "Pause (solo)",
    "restart": "Restart (solo)",
    "undo": "Undo (solo)",
}

_ARROWS: Bindings = {
    "left": ("left",),
    "right": ("right",),
    "soft_drop": ("down",),
    "hard_drop": ("space",),
    "clockwise": ("up", "x"),
    "counter_clockwise": ("z",),
    "half_turn": ("a",),
    "hold": ("c",),
    "left_wall": ("shift+left",),
    "right_wall": ("shift+right",),
    "floor": ("v", "shift+down"),
    "aim": ("t",),
    "target": ("g",),
    "pause": ("p",),
    "restart": ("r",),
    "undo": ("u",),
}
PRESETS: Mapping[str, Bindings] = {
    "arrows": _ARROWS,
    # With Shift bound, Shift and an arrow is only the arrow.
    "guideline": {
        **_ARROWS,
        "counter_clockwise": ("z", "ctrl"),
        "hold": ("c", "shift"),
        "left_wall": ("q",),
        "right_wall": ("e",),
        "floor": ("v",),
    },
    "wasd": {
        **_ARROWS,
        "left": ("a",),
        "right": ("d",),
        "soft_drop": ("s",),
        "hard_drop": ("space", "w"),
        "clockwise": ("k", "right"),
        "counter_clockwise": ("j", "left"),
        "half_turn": ("l", "up"),
        "left_wall": ("q",),
        "right_wall": ("e",),
        "floor": ("x",),
    },
    "vi": {
        **_ARROWS,
        "left": ("h",),
        "right": ("l",),
        "soft_drop": ("j",),
        "clockwise": ("k", "x"),
        "left_wall": ("b",),
        "right_wall": ("w",),
        "floor": ("n",),
    },
}

RESERVED = ("enter", "tab", "escape", "?")  # every screen gives these the same meaning
ALLOWED_KEYS = (
    "a character, space, left, right, up, down, home, end, pageup, pagedown, insert, delete, "
    "backspace, f1 to f12, shift, ctrl or alt (or one side's, as in left_shift), keypad_0 to "
    "keypad_9, or shift+ before an arrow"
)
_SPELLINGS = {"spacebar": "space", "pgup": "pageup", "pgdn": "pagedown", "del": "delete"}
_SPELLINGS |= {" ": "space", "esc": "escape", "return": "enter", "control": "ctrl", "option": "alt"}
_SPELLINGS |= {"←": "left", "→": "right", "↑": "up", "↓": "down"}
_SPELLINGS |= {
    f"{side[0]}{name}": f"{side}_{name}" for side in ("left", "right") for name in MODIFIERS
}
_SPELLINGS |= {f"keypad{mark}": place for mark, (place, _) in KEYPAD.items()}
_SPELLINGS |= {place.replace("_", ""): place for place in PLACES}
_JOINERS = re.compile(r"(?<=\w)[_-](?=.)")
_KEYPAD_WORDS = re.compile(r"^(numpad|num|kp)(?=.)")


def key_name(text: str) -> str:
    """The one spelling of a key. Raises ValueError if it cannot be bound."""
    word = text.lower()[0] if len(text) == 1 else "".join(text.lower().split())
    word = _JOINERS.sub("", word.replace("shift-", "shift+"))
    base = word.removeprefix("shift+")
    shift = word.removesuffix(base)
    base = _KEYPAD_WORDS.sub("keypad", base)
    base = _SPELLINGS.get(base, base)
    if base in RESERVED:
        raise ValueError(f"{text!r} is kept for menus, chat and help; use {ALLOWED_KEYS}")
    known = base in NAMED or base in PLACES or (len(base) == 1 and base.isprintable())
    if not known or (shift and base not in ("left", "right", "up", "down")):
        raise ValueError(f"{text!r:.30} is not a key; use {ALLOWED_KEYS}")
    return shift + base


def is_plain(key: str) -> bool:
    """Whether every terminal reports it."""
    return key not in MODIFIERS and key not in PLACES


def without_twins(keys: tuple[str, ...], letters: Iterable[str]) -> tuple[str, ...]:
    """Give up the US keys that these letters stand for, if any key would be left."""
    twins = {SPELLINGS.get(letter) for letter in letters}
    return tuple(key for key in keys if key not in twins) or keys


def rebound(bindings: Bindings, control: str, keeping: tuple[str, ...], key: str) -> Bindings:
    """Give `control` the key. One that thereby loses its only key gets the one given up."""
    given_up = tuple(old for old in bindings[control] if old != key and old not in keeping)
    changed = {
        other: (tuple(old for old in keys if old != key) or given_up[:1])
        if key in keys
        else without_twins(keys, [key])
        for other, keys in bindings.items()
    }
    return changed | {control: tuple(dict.fromkeys((*keeping, key)))}
