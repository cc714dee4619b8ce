"""Controls meant for play, which keep coming until the player has seen that it is over."""

from ..cells.keys import Phase
from ..controls.control import Control
from ..runtime import NEVER
from .context import Context

_PAUSE_SECONDS = 0.7  # longer than a held key waits to repeat
_NOT_PLAY = ("", "pause", "restart", "undo")
_ARROWS = ("left", "right", "up", "down")


class LateMoves:
    def __init__(self, context: Context) -> None:
        self._context, self._last_at = context, -NEVER

    def note(self, control: Control) -> None:
        """Call with each control in play."""
        if control.phase is not Phase.RELEASE:
            self._last_at = self._context.now

    def include(self, control: Control) -> bool:
        """Call with each one afterwards. Arrows only ever scroll, so they are let through."""
        if control.name in _NOT_PLAY:
            return False
        is_soon = self._context.now < self._last_at + _PAUSE_SECONDS
        self.note(control)
        return is_soon and any(name not in _ARROWS for name in control.in_menus)
