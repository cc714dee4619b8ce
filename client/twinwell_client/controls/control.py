"""A key or button going down or up, by what it means."""

from enum import StrEnum
from typing import NamedTuple

from ..cells.keys import Key, Phase

ACTIONS = "actions"  # in menus: opens a list of all that the screen's keys do


class Device(StrEnum):
    KEYS = "keys"
    TOUCH = "touch"
    PAD = "pad"


class Control(NamedTuple):
    name: str  # in play: one of `CONTROLS`, or none
    in_menus: tuple[str, ...]  # as bindings name them, such as "enter"; the first bound one counts
    phase: Phase
    source: str  # which key or button, since two may hold the same control
    holdable: bool = True  # False for a tap: a press with no release, or a release that is made up
    key: Key | None = None  # only for text, and for the screens that are about keys
    device: Device = Device.KEYS

    @property
    def pressed(self) -> bool:
        return self.phase is Phase.PRESS
