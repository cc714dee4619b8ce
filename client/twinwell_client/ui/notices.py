"""The passing notices across the top of the screen."""

_SECONDS = 6.0
_SECONDS_TO_READ = 1.0  # one that is replaced sooner was never seen
_MOST = 3


class Notices:
    def __init__(self) -> None:
        self.text, self.until = "", 0.0
        self._unread: list[str] = []
        self._came_at = 0.0

    def add(self, text: str, now: float) -> None:
        """It replaces the last, unless that has only just come."""
        text = text[:1].upper() + text[1:]
        earlier = self._unread if now < self._came_at + _SECONDS_TO_READ else []
        self._unread = [*(each for each in earlier if each != text), text][-_MOST:]
        self._came_at = now
        self.text = " ".join([*(f"{each.rstrip('.')}." for each in self._unread[:-1]), text])
        self.until = now + _SECONDS * len(self._unread)

    def count_as_read(self) -> None:
        """The player has acted, so these can soon go, and the next is about that."""
        self._unread, self.until = [], min(self.until, self._came_at + _SECONDS)
