"""Telling a held hard-drop key from a tapped one, where the terminal reports no releases."""

import math

_FIRST_REPEAT_SECONDS = 1.2  # at the latest
_REPEAT_SECONDS = 0.11  # at the slowest
_TOGETHER_SECONDS = 0.008  # quicker than any repeat: presses that were typed ahead


class HeldDrop:
    """A first repeat looks like a second tap. So a second press in a row waits for one more
    repeat's time, and is dropped only if none comes."""

    def __init__(self) -> None:
        self.due = math.inf  # when the press that waits counts as a tap
        self._pressed_at = -math.inf
        self._repeating = False

    def press(self, now: float, *, surely_new: bool) -> int:
        """Returns how many pieces to drop now."""
        gap, self._pressed_at = math.inf if surely_new else now - self._pressed_at, now
        follows_doubt = self.due < math.inf and gap > _TOGETHER_SECONDS
        self._repeating = gap <= _REPEAT_SECONDS and (self._repeating or follows_doubt)
        owed = self.take()
        if self._repeating:
            return 0
        if _TOGETHER_SECONDS < gap <= _FIRST_REPEAT_SECONDS:
            self.due = now + _REPEAT_SECONDS
            return owed
        return owed + 1

    def interrupt(self) -> int:
        """Another key ends any repeating. Returns how many pieces to drop before it acts."""
        self._pressed_at = -math.inf
        return self.take()

    def take(self) -> int:
        due, self.due = self.due, math.inf
        return due < math.inf
