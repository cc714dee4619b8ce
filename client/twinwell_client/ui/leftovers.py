"""Keys meant for play, which keep coming until the player has seen that it is over."""

from ..cells.keys import Key, Phase
from ..profile.controls import KeyTable
from ..runtime import NEVER
from .context import Context

_PAUSE_SECONDS = 0.7  # longer than a held key waits to repeat
_NOT_PLAY = (None, "pause", "restart", "undo")


class Leftovers:
    def __init__(self, context: Context) -> None:
        self._context, self._last_at = context, -NEVER

    def note(self, key: Key) -> None:
        """Call with each key in play."""
        if key.phase is not Phase.RELEASE:
            self._last_at = self._context.now

    def include(self, key: Key) -> bool:
        """Call with each key afterwards. Arrows only ever scroll, so they are let through."""
        if KeyTable(self._context.settings.keys).control_of(key) in _NOT_PLAY:
            return False
        is_soon = self._context.now < self._last_at + _PAUSE_SECONDS
        self.note(key)
        return is_soon and (bool(key.text) or key.name in ("enter", "tab"))
