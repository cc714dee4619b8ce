"""Gamepads as controls. The page says only what is down and where the left stick is."""

import math
from collections.abc import Callable

from ..cells.keys import Phase
from ..profile.pad import BUTTONS
from ..profile.settings import Settings
from ..runtime import Alarm, Runtime
from .control import ACTIONS, Control, Device

_WAYS = ("up", "down", "left", "right")
IN_MENUS = {
    "a": "enter",
    "b": "escape",
    "x": "tab",
    "y": "space",
    "lb": "pageup",
    "rb": "pagedown",
    "select": "?",
    "start": ACTIONS,
    **{f"{part}{way}": way for part in ("", "stick_") for way in _WAYS},
}
_REPEAT_AFTER, _REPEAT_EVERY = 0.4, 0.08  # seconds, in menus; play has DAS and ARR
_LETS_GO_AT = 0.8  # of what it took to press, or a stick at rest on the edge would chatter
_DIAGONAL = 0.6  # a way counts if it has this share of the push, so a slanting left is not down


class Gamepad:
    def __init__(self, number: int, runtime: Runtime, send: Callable[[Control], object]) -> None:
        self._number, self._runtime, self._send = number, runtime, send
        self._down: dict[str, Control | None] = {}
        self._repeat = Alarm(runtime, self._repeat_last)

    def report(
        self, buttons: int, x: float, y: float, settings: Settings, *, ignored: bool = False
    ) -> None:
        """`buttons` has a bit for each. What is `ignored` does nothing until it is pressed anew."""
        down = [name for bit, name in enumerate(BUTTONS) if buttons >> bit & 1]
        least = max(settings.dead_zone / 100, _DIAGONAL * math.hypot(x, y))
        for way, push in zip(_WAYS, (-y, y, -x, x), strict=True):
            name = f"stick_{way}"
            if push >= least * (_LETS_GO_AT if name in self._down else 1):
                down.append(name)
        for name in [name for name in self._down if name not in down]:
            if control := self._down.pop(name):
                self._send(control._replace(phase=Phase.RELEASE))
        for name in [name for name in down if name not in self._down]:
            self._down[name] = control = None if ignored else self._control(name, settings)
            if control:
                self._send(control)
                self._repeat.cancel()
                self._repeat.set(self._runtime.now() + _REPEAT_AFTER)

    def _control(self, button: str, settings: Settings) -> Control:
        name = next((name for name, its in settings.pad.items() if button in its), "")
        in_menus = (IN_MENUS[button],) if button in IN_MENUS else ()
        source = f"{self._number} {button}"
        return Control(name, in_menus, Phase.PRESS, source, device=Device.PAD)

    def _repeat_last(self) -> None:
        last = next(reversed(self._down.values()), None)
        if last and last.in_menus and last.in_menus[0] in _WAYS:
            self._send(last._replace(phase=Phase.REPEAT))
            self._repeat.set(self._runtime.now() + _REPEAT_EVERY)


def button_of(control: Control) -> str:
    return control.source.partition(" ")[2]
