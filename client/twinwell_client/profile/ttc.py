"""The settings file that TETR.IO exports: JSON, with times in frames and keys by their place."""

import json
from string import ascii_lowercase, digits
from typing import Any, NamedTuple

from twinwell_protocol.text import cut, tidy

from .files import as_text
from .settings import IN_FRAMES, OPTIONS, Value, frames, read_time
from .settings_reading import read_option

SUFFIX = ".ttc"
MAX_BYTES = 2**20  # an export has about 2,000
WHERE_TO_EXPORT = "In TETR.IO, go to Config and choose Export."

HANDLING = {
    "das": "das_ms",
    "arr": "arr_ms",
    "dcd": "das_cut_ms",
    "sdf": "soft_drop_factor",
    "irs": "initial_turn",
    "ihs": "initial_hold",
    "cancel": "direction_resets_das",
    "safelock": "drop_guard",
    "may20g": "soft_drop_first",
}
_CONTROLS = {
    "moveleft": "left",
    "moveright": "right",
    "softdrop": "soft_drop",
    "harddrop": "hard_drop",
    "rotatecw": "clockwise",
    "rotateccw": "counter_clockwise",
    "rotate180": "half_turn",
    "hold": "hold",
    "retry": "restart",
}
# An export names its built-in style, and leaves the keys out.
_STYLES = {
    "guideline": {
        "left": "left numpad4",
        "right": "right numpad6",
        "soft_drop": "down numpad2",
        "hard_drop": "space numpad8",
        "clockwise": "up x numpad1 numpad5 numpad9",
        "counter_clockwise": "z control numpad3 numpad7",
        "half_turn": "a",
        "hold": "c shift numpad0",
        "restart": "r",
    },
    "wasd": {
        "left": "a numpad4",
        "right": "d numpad6",
        "soft_drop": "w numpad8",
        "hard_drop": "s numpad5",
        "clockwise": "right numpad9",
        "counter_clockwise": "left numpad7",
        "half_turn": "up numpad2",
        "hold": "shift numpadenter",
        "restart": "r",
    },
}
_MARKS = "backquote minus equal bracketleft bracketright backslash semicolon quote comma period"
_KEYS = {
    **dict(zip(f"{_MARKS} slash".split(), "`-=[]\\;',./", strict=True)),
    **{f"key{letter}": letter for letter in ascii_lowercase},
    **{f"digit{digit}": digit for digit in digits},
    **{f"arrow{way}": way for way in ("left", "right", "up", "down")},
    **{
        f"{theirs}{side}": f"{side}_{ours}"
        for theirs, ours in (("shift", "shift"), ("control", "ctrl"), ("alt", "alt"))
        for side in ("left", "right")
    },
    "numpaddecimal": "keypad_dot",
    "numpaddivide": "keypad_slash",
    "numpadmultiply": "keypad_star",
    "numpadsubtract": "keypad_minus",
    "numpadadd": "keypad_plus",
    "numpadenter": "enter",
}
_OTHER_PARTS = {
    "gameoptions": "game options",
    "electron": "desktop options",
    "sensitivity": "gamepad",
    "vibration": "gamepad",
    "exit": "exit key",
    "chat": "chat key",
    "opensocial": "social key",
    **{f"target{number}": "targeting keys" for number in range(1, 5)},
    **{f"menu{x}": "menu keys" for x in ("up", "down", "left", "right", "back", "confirm")},
}
_MOST_KEYS = 16  # of one control; TETR.IO has room for three
_NAME_COLUMNS = 24
_NOT_AN_EXPORT = f"is not a settings file from TETR.IO. {WHERE_TO_EXPORT}"


class Export(NamedTuple):
    handling: dict[str, Value]  # by our names
    style: str  # of its keys; empty if it has none that we know
    keys: dict[str, list[str]]  # by our controls. They are as `key_name` takes them, if it does
    unused: list[str]  # the parts that have no place here


def read_export(data: bytes) -> Export:
    """Raises ValueError, with words that follow the file's name."""
    if len(data) > MAX_BYTES:
        raise ValueError(f"is over 1 MB, so it {_NOT_AN_EXPORT}")
    try:
        parts = _table(json.loads(as_text(data)))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"is not JSON, so it is damaged or {_NOT_AN_EXPORT}") from error
    theirs, controls = _table(parts.pop("handling", None)), _table(parts.pop("controls", None))
    handling = {
        HANDLING[name]: _value(name, theirs.pop(name)) for name in HANDLING if name in theirs
    }
    style, custom = str(controls.pop("style", "")).strip().lower(), controls.pop("custom", None)
    keys = {name: _keys(name, its.split()) for name, its in _STYLES.get(style, {}).items()}
    unused = []
    if style == "custom":
        bound = {name: its for name, value in _table(custom).items() if (its := _keys(name, value))}
        keys = {ours: bound.pop(name) for name, ours in _CONTROLS.items() if name in bound}
        unused = [*bound]
    elif keys:
        unused = ["exit", "chat", "target1", "menuup"]
    elif style or custom:
        unused = [f"keys of the style {style}" if style else "keys with no style"]
    if not (handling or keys):
        raise ValueError(f"has no handling and no keys, so it {_NOT_AN_EXPORT}")
    unused = [_OTHER_PARTS.get(x) or _short(x) for x in (*theirs, *unused, *controls, *parts)]
    return Export(handling, style if keys else "", keys, list(dict.fromkeys(unused)))


def _table(value: object) -> dict[str, Any]:
    pairs = value.items() if isinstance(value, dict) else ()
    return {name.strip().lower(): each for name, each in pairs if each is not None}


def _value(theirs: str, value: object) -> Value:
    name = HANDLING[theirs]
    if isinstance(value, list | dict):
        raise ValueError(f"has a list or a table for its {theirs}")
    if name not in IN_FRAMES:
        try:
            return read_option(name, value)
        except ValueError as error:
            raise ValueError(f"has a bad {theirs}: {error}") from error
    try:
        return read_time(name, f"{value}f")
    except ValueError as error:
        allowed = f"use frames from 0 to {frames(len(OPTIONS[name].values) - 1):g}"
        raise ValueError(f"has a bad {theirs}: {value!r:.30} is not allowed; {allowed}") from error


def _keys(control: str, value: object) -> list[str]:
    names: list[Any] = [
        each for each in (value if isinstance(value, list) else [value]) if each is not None
    ]
    if len(names) > _MOST_KEYS or not all(isinstance(name, str) for name in names):
        raise ValueError(f"has bad keys for {_short(control)}: use up to {_MOST_KEYS} names")
    words = ("space" if name == " " else _short(name).lower() for name in names)
    return [_KEYS.get(word, word) for word in words if word]


def _short(text: str) -> str:
    return cut(tidy(text[: 4 * _NAME_COLUMNS]), _NAME_COLUMNS)
