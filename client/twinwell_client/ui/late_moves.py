"""Controls meant for play, which keep coming until the player has seen that it is over."""

from ..cells.keys import Phase
from ..controls.control import ACTIONS, Control
from ..runtime import NEVER

_PAUSE_SECONDS = 0.7  # longer than a held key waits to repeat
_NOT_PLAY = ("", "pause", "restart", "undo")
_DELIBERATE = {"enter", "escape", "tab", "?", ACTIONS}  # the player has looked up from the piece
_ARROWS = {"left", "right", "up", "down"}


class LateMoves:
    def __init__(self) -> None:
        self._last_at = -NEVER

    def include(self, control: Control, now: float, *, in_play: bool) -> bool:
        """Call with every control. Arrows only ever scroll, so they are let through."""
        if control.phase is Phase.RELEASE:
            return False
        if control.name in _NOT_PLAY:
            if control.name or not _DELIBERATE.isdisjoint(control.in_menus):
                self._last_at = -NEVER
            return False
        is_soon = now < self._last_at + _PAUSE_SECONDS
        if in_play or is_soon:
            self._last_at = now
        return is_soon and not in_play and not _ARROWS.issuperset(control.in_menus)
