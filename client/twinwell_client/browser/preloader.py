"""Importing what a round needs while the player waits, and keeping the bytecode that this makes."""

import sys
from collections.abc import Callable
from importlib import import_module

from ..runtime import Alarm, Runtime

_PAUSE_SECONDS = 0.1  # between steps, in which keys are heard
# In steps short enough for a slow phone, so each comes after what it imports.
STEPS = (
    "..terminal.decoder",
    "..drawing.well",
    "..drawing.panel",
    "..drawing.arena",
    "..ui.playable_well",
    "..solo.game",
    "..screens.online.warm_up",
    "..screens.online.round_views",
    "..screens.online.round",
    "..screens.online.result",
    "..screens.online.summary",
    "wcwidth",  # an emoji in the chat would need it in the middle of a round
)


class Preloader:
    def __init__(
        self, runtime: Runtime, is_free: Callable[[], bool], keep_bytecode: Callable[[], None]
    ) -> None:
        self._runtime, self._is_free, self._keep_bytecode = runtime, is_free, keep_bytecode
        self._alarm, self._steps = Alarm(runtime, self._step), list(STEPS)
        self._modules_kept = 0

    def look(self) -> None:
        """Call whenever the player may have become free, or a module may have been imported."""
        if (self._steps or self._modules_kept != len(sys.modules)) and self._is_free():
            self._alarm.set(self._runtime.now() + _PAUSE_SECONDS)

    def _step(self) -> None:
        if not self._is_free():
            return
        if self._steps:
            import_module(self._steps.pop(0), __package__)
        else:
            self._modules_kept = len(sys.modules)
            self._keep_bytecode()
