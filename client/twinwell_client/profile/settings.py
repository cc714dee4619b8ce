"""The settings, their defaults and what each may be."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from twinwell_engine import FPS, Rules
from twinwell_engine import PRESETS as RULES

from ..cells.colors import DEPTHS
from .keys import PRESETS, Bindings
from .pad import DEFAULT_PAD

Value = bool | float | str
SWITCH = (False, True)
INITIAL = ("off", "tap", "hold")  # of IRS and IHS
INSTANT_SDF = 41  # as TETR.IO counts; ours is 0
_TIME = re.compile(r"(.*?)(?:(f|frames?)|ms)?", re.DOTALL)


@dataclass(frozen=True)
class Settings:
    """All that config.toml can say."""

    name: str = "player"
    das_ms: float = 167
    arr_ms: float = 33
    das_cut_ms: float = 0
    direction_resets_das: bool = True
    soft_drop_factor: int = 6
    soft_drop_first: bool = False
    initial_turn: str = "off"
    initial_hold: str = "off"
    drop_guard: bool = True
    key_poll: bool = True
    win32_input: bool = True
    theme: str = "night"
    colors: str = "auto"
    characters: str = "auto"
    ghost: bool = True
    effects: bool = True
    large_wells: bool = True
    hide_secrets: bool = False
    volume: int = 50
    keep_megabytes: int = 100
    rules: str = "modern"
    preset: str = "arrows"
    keys: Bindings = field(default_factory=lambda: PRESETS["arrows"])
    scheme: str = "buttons"
    left_handed: bool = False
    button_size: str = "medium"
    vibrate: bool = True
    dead_zone: int = 40
    pad: Bindings = field(default_factory=lambda: DEFAULT_PAD)

    @property
    def room_rules(self) -> Rules:
        """For a room that the player makes, unless they ask for others."""
        return RULES[self.rules]


class Option(NamedTuple):
    table: str  # in config.toml
    values: Sequence[Value]


OPTIONS = {
    "das_ms": Option("handling", range(1001)),
    "arr_ms": Option("handling", range(501)),
    "das_cut_ms": Option("handling", range(501)),
    "direction_resets_das": Option("handling", SWITCH),
    "soft_drop_factor": Option("handling", range(41)),
    "soft_drop_first": Option("handling", SWITCH),
    "initial_turn": Option("handling", INITIAL),
    "initial_hold": Option("handling", INITIAL),
    "drop_guard": Option("handling", SWITCH),
    "key_poll": Option("handling", SWITCH),
    "win32_input": Option("handling", SWITCH),
    "theme": Option("display", ("night", "day", "colorblind")),
    "colors": Option("display", ("auto", *DEPTHS)),
    "characters": Option("display", ("auto", "unicode", "ascii")),
    "ghost": Option("display", SWITCH),
    "effects": Option("display", SWITCH),
    "large_wells": Option("display", SWITCH),
    "hide_secrets": Option("display", SWITCH),
    "volume": Option("sound", range(101)),
    "keep_megabytes": Option("replays", range(100_001)),
    "rules": Option("rooms", tuple(RULES)),
    "preset": Option("keys", tuple(PRESETS)),
    "scheme": Option("touch", ("buttons", "gestures")),
    "left_handed": Option("touch", SWITCH),
    "button_size": Option("touch", ("small", "medium", "large")),
    "vibrate": Option("touch", SWITCH),
    "dead_zone": Option("pad", range(10, 91)),  # per cent of a stick's travel
}
# Each time, and its other name in config.toml.
IN_FRAMES = {name: name.replace("_ms", "_frames") for name in OPTIONS if name.endswith("_ms")}
_MOST_FRAMES_THERE = {"das_ms": 20, "arr_ms": 5, "das_cut_ms": 20}


def frames(milliseconds: float, places: int = 1) -> float:
    return round(milliseconds * FPS / 1000, places)


def from_frames(count: float) -> float:
    """Milliseconds, finely enough to give the same frames back."""
    return _tidy(count * 1000 / FPS)


def time_text(milliseconds: float) -> str:
    places = 2 if milliseconds % 1 else 1  # a fraction means that it was given in frames
    return f"{milliseconds:.0f} ms = {frames(milliseconds, places):g} f"


def read_time(name: str, text: str) -> float:
    """Milliseconds, from `100`, `100 ms`, `6f` or `6 frames`. Raises ValueError."""
    most, found = OPTIONS[name].values[-1], _TIME.fullmatch(text.strip().lower())
    assert found
    assert isinstance(most, int)
    try:
        milliseconds = float(found[1].replace(",", ".") if found[2] else found[1])
    except ValueError:
        milliseconds = math.nan
    if found[2]:
        milliseconds = milliseconds * 1000 / FPS
    if not 0 <= milliseconds <= most:
        raise ValueError(f"use a number from 0 to {most}, or frames from 0f to {frames(most):g}f")
    return _tidy(milliseconds)


def likely_unit(name: str, text: str) -> str:
    """For a number that has none: frames where TETR.IO allows that many, else as Jstris counts.

    It is a guess, so the player must be shown it. Empty where none is needed.
    """
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return ""
    return "" if not number else "f" if number <= _MOST_FRAMES_THERE[name] else "ms"


def _tidy(milliseconds: float) -> float:
    rounded = round(milliseconds, 2)
    return rounded if rounded % 1 else int(rounded)
