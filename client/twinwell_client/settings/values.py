"""The settings, their defaults and what each may be."""

import getpass
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from twinwell_protocol.limits import MAX_NAME_COLUMNS
from twinwell_protocol.text import cut, tidy

from ..terminal.colors import DEPTHS
from .bindings import PRESETS, Bindings

Value = bool | int | str
SWITCH = (False, True)


def login_name() -> str:
    try:
        name = getpass.getuser()
    except (KeyError, OSError, ImportError):
        name = ""
    return cut(tidy(name), MAX_NAME_COLUMNS) or "player"


@dataclass(frozen=True)
class Settings:
    name: str = field(default_factory=login_name)
    das_ms: int = 167
    arr_ms: int = 33
    soft_drop_factor: int = 6
    drop_guard: bool = True
    theme: str = "night"
    colors: str = "auto"
    characters: str = "auto"
    ghost: bool = True
    effects: bool = True
    large_wells: bool = True
    volume: int = 50
    keep_megabytes: int = 100
    preset: str = "arrows"
    keys: Bindings = field(default_factory=lambda: PRESETS["arrows"])


class Option(NamedTuple):
    table: str  # in config.toml
    values: Sequence[Value]


OPTIONS = {
    "das_ms": Option("handling", range(1001)),
    "arr_ms": Option("handling", range(501)),
    "soft_drop_factor": Option("handling", range(41)),
    "drop_guard": Option("handling", SWITCH),
    "theme": Option("display", ("night", "day", "colorblind")),
    "colors": Option("display", ("auto", *DEPTHS)),
    "characters": Option("display", ("auto", "unicode", "ascii")),
    "ghost": Option("display", SWITCH),
    "effects": Option("display", SWITCH),
    "large_wells": Option("display", SWITCH),
    "volume": Option("sound", range(101)),
    "keep_megabytes": Option("replays", range(100_001)),
    "preset": Option("keys", tuple(PRESETS)),
}
