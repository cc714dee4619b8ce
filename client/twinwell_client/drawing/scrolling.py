"""What is longer than its place."""

from collections.abc import Sequence

from ..cells.canvas import Canvas, Row
from .page import Area
from .theme import Theme


class Scroll:
    """How far it has been moved. Drawing tells it the limits. One `from_end` stays at the end."""

    def __init__(self, *, from_end: bool = False) -> None:
        self.at = self.most = self.shown = 0
        self._from_end = from_end
        self._followed: object = None

    def by(self, steps: int) -> None:
        self.at = max(0, min(self.at + steps, self.most))

    def follow(self, theme: Theme, chosen: object, span: range, shown: int) -> None:
        """Keys keep what is chosen in the middle. A finger may drag it out of sight."""
        if not theme.for_fingers:
            self.at = min(span.start, span.start + len(span) // 2 - shown // 2)
        else:
            self.reveal(chosen, span, shown)

    def reveal(self, chosen: object, span: range, shown: int) -> None:
        """Moves as little as it can, and only for a new choice."""
        if chosen != self._followed:
            self.at = min(span.start, max(self.at, span.stop - shown))
        self._followed = chosen

    def first(self, length: int, shown: int) -> int:
        stays = self._from_end and self.at == self.most
        self.most, self.shown = max(0, length - shown), shown
        self.by(self.most if stays else 0)
        return self.at


def draw_scrolled(
    canvas: Canvas, theme: Theme, area: Area, rows: Sequence[Row], scroll: Scroll
) -> None:
    """The column to the right of the area has the marks that say there is more."""
    if area.height < 1:
        return
    first = scroll.first(len(rows), area.height)
    canvas.block(area.x, area.y, rows[first : first + area.height])
    if first:
        canvas.text(area.x + area.width, area.y, "▲", theme.muted)
    if first < scroll.most:
        canvas.text(area.x + area.width, area.bottom - 1, "▼", theme.muted)
