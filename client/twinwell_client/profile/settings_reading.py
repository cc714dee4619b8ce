"""From the values in config.toml to settings, with errors that say what is allowed."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from twinwell_protocol.checks import player_name

from .keys import CONTROLS, PRESETS, Bindings, key_name, without_twins
from .pad import DEFAULT_PAD, button_name
from .settings import (
    IN_FRAMES,
    INITIAL,
    INSTANT_SDF,
    OPTIONS,
    Settings,
    Value,
    likely_unit,
    read_time,
    time_text,
)

_PATHS = (
    "name",
    *(f"{option.table}.{name}" for name, option in OPTIONS.items()),
    *(f"{table}.{control}" for table in ("pad", "keys") for control in CONTROLS),
)
_AS_FRAMES = {f"handling.{other}": f"handling.{name}" for name, other in IN_FRAMES.items()}
# The names that players use, which stand for ours.
SHORT_NAMES = {
    f"handling.{short}": f"handling.{name}"
    for short, name in {
        "das": "das_ms",
        "arr": "arr_ms",
        "dcd": "das_cut_ms",
        "dcd_ms": "das_cut_ms",
        "dcd_frames": "das_cut_ms",
        "sdf": "soft_drop_factor",
        "irs": "initial_turn",
        "ihs": "initial_hold",
    }.items()
}
OTHER_NAMES = _AS_FRAMES | SHORT_NAMES
# Other games' names for our settings, which are too unlike ours to be found by spelling.
_ALSO_CALLED = {
    "initial_rotation": "initial_turn",
    "cancel": "direction_resets_das",
    "safelock": "drop_guard",
    "may20g": "soft_drop_first",
    "cw": "clockwise",
    "rotate_cw": "clockwise",
    "rotate_right": "clockwise",
    "ccw": "counter_clockwise",
    "rotate_ccw": "counter_clockwise",
    "rotate_left": "counter_clockwise",
    "180": "half_turn",
    "rotate_180": "half_turn",
}
_SWITCH_WORDS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
_INSTANT_WORDS = ("instant", "inf", "infinite", "infinity", "∞")


class SettingError(ValueError):
    """The message starts with the setting's name."""


def spelling(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def read_settings(data: Mapping[str, Any], defaults: Settings) -> tuple[Settings, list[str]]:
    """Also returns warnings."""
    found, warnings = _flatten(data), []
    for path in [path for path in found if path not in (*_PATHS, *OTHER_NAMES)]:
        del found[path]
        warnings.append(f"unknown setting {path:.60} is ignored; {_suggestion(path)}")
    for path, other in _AS_FRAMES.items():
        if path in found and other in found:
            raise SettingError(f"{path}: {other} sets it too; keep one")
    for path in [path for path in SHORT_NAMES if path in found]:
        same = (x for x in found if x != path and OTHER_NAMES.get(x, x) == SHORT_NAMES[path])
        if other := next(same, ""):
            del found[path]
            warnings.append(f"{path} is ignored, since {other} sets it too; keep one")
    values: dict[str, Any] = {}
    bound: dict[str, dict[str, tuple[str, ...]]] = {"keys": {}, "pad": {}}
    for path, value in found.items():
        table, _, name = OTHER_NAMES.get(path, path).rpartition(".")
        try:
            if name in CONTROLS:
                bound[table][name] = _keys(value, button_name if table == "pad" else key_name)
            elif name in IN_FRAMES:
                values[name] = _time(path, name, value, warnings)
            else:
                values[name] = _name(value) if name == "name" else read_option(name, value)
        except ValueError as error:
            if path not in SHORT_NAMES:
                raise SettingError(f"{path}: {error}") from error
            # Stored files may have any value under these names, and must still open.
            warnings.append(f"{path} is ignored: {error}")
    settings = replace(defaults, **values)
    keys = _bindings("keys", PRESETS[settings.preset], bound["keys"], warnings)
    pad = _bindings("pad", DEFAULT_PAD, bound["pad"], warnings)
    return replace(settings, keys=keys, pad=pad), warnings


def entries(data: Mapping[str, Any]) -> Iterator[tuple[str, Any, str]]:
    """Each value's path as we spell it, the table that holds it, and its key there."""
    for key, value in data.items():
        if isinstance(value, dict) and spelling(key) != "name":
            yield from ((spelling(f"{key}.{inner}"), value, inner) for inner in value)
        else:
            yield spelling(key), data, key


def _flatten(data: Mapping[str, Any]) -> dict[str, Any]:
    found = {}
    for path, table, key in entries(data):
        if path in found:
            raise SettingError(f"{path:.60}: it is set twice; keep one")
        found[path] = table[key]
    return found


def _suggestion(path: str) -> str:
    """Names a setting only if it is a close match, since the player will take our word."""
    import difflib

    paths = {known.rpartition(".")[2]: known for known in (*_PATHS, *OTHER_NAMES)}
    paths |= {other: paths[name] for other, name in _ALSO_CALLED.items()}
    name = path.rpartition(".")[2]
    bare = re.sub(r"_(ms|frames)$", "", name)
    if name not in paths and bare in paths:
        name = bare
    # The cutoff is high, since short names that differ by one letter are different settings.
    if near := difflib.get_close_matches(name, paths, 1, cutoff=0.7):
        return f"did you mean {paths[near[0]]}?"
    return "tetris-client --show-config lists them all"


def _name(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError('write it in quotes, as in name = "ada"')
    return player_name(value)


def _time(path: str, name: str, value: object, warnings: list[str]) -> float:
    text = str(value).strip()
    guess = "" if path.endswith(("_ms", "_frames")) else likely_unit(name, text)
    unit = "f" if path.endswith("_frames") and text[-1:].isdecimal() else guess
    try:
        milliseconds = read_time(name, text + unit)
    except ValueError as error:
        raise ValueError(f"{value!r:.30} is not allowed; {error}") from error
    if guess:
        taken = f"{path} has no unit, and is taken as {time_text(milliseconds)}"
        warnings.append(f'{taken}; write "{text:.30}f" or "{text:.30}ms"')
    return milliseconds


def read_option(name: str, value: object) -> Value:
    """Any but a time. Raises ValueError."""
    values = OPTIONS[name].values
    word = str(value).strip().lower()
    if isinstance(values, range):
        try:
            number = float(word)
        except ValueError:
            number = math.nan
        is_sdf = name == "soft_drop_factor"
        if is_sdf and (number == INSTANT_SDF or word in _INSTANT_WORDS):
            return 0
        if values[0] <= number <= values[-1]:
            return round(number)
        allowed = f"a number from {values[0]} to {values[-1]}"
        allowed += f", or {INSTANT_SDF} for instant" if is_sdf else ""
        raise ValueError(f"{value!r:.30} is not allowed; use {allowed}")
    if values is INITIAL and word in _SWITCH_WORDS:
        return "hold" if _SWITCH_WORDS[word] else "off"
    chosen = _SWITCH_WORDS.get(word, word) if isinstance(values[0], bool) else word
    if isinstance(chosen, str):
        chosen = chosen.replace("colour", "color").replace("color-blind", "colorblind")
    if chosen not in values:
        allowed = ", ".join(str(each).lower() for each in values)
        raise ValueError(f"{value!r:.30} is not allowed; use {allowed}")
    return chosen


def _keys(value: object, spelt: Callable[[str], str]) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    return tuple(dict.fromkeys(spelt(str(name)) for name in names))


def _bindings(table: str, preset: Bindings, bound: Bindings, warnings: list[str]) -> Bindings:
    owners: dict[str, str] = {}

    def clash(key: str, other: str) -> str:
        return f"{table}.{owners[key]}: {key!r} is also the key of {table}.{other}"

    for control, keys in bound.items():
        for key in keys:
            if owners.setdefault(key, control) != control:
                raise SettingError(f"{clash(key, control)}; a key may do one thing only")
    bindings = {**preset, **bound}
    for control in CONTROLS.keys() - bound.keys():
        left = tuple(key for key in preset[control] if key not in owners)
        bindings[control] = without_twins(left, owners)
        for key in set(preset[control]) & owners.keys():
            if not bindings[control]:
                raise SettingError(f"{clash(key, control)}; give that another key, or []")
            warnings.append(f"{clash(key, control)}, which keeps only its other key")
    return bindings
