"""Two wells as equals, with their score between them."""

from collections.abc import Iterator, Sequence

from ..cells.canvas import Canvas, Window, cells
from ..cells.scene import Part, part
from .layout import rival_size, side_width
from .lettering import large, medium
from .panel import WellView, side_panel
from .shots import Shots
from .theme import Theme
from .well import well_area

_LEAST_GAP, _MOST_GAP = 16, 40


def duel_scale(window: Window, theme: Theme) -> float | None:
    """The largest at which it fits, if any does."""
    for scale in (*theme.large, 1):
        width, height = rival_size(scale, side_width(scale))
        if 2 * width + _LEAST_GAP <= window.width and height <= window.height:
            return scale
    return None


def duel(
    window: Window,
    theme: Theme,
    scale: float,
    views: Sequence[WellView],
    wins: Sequence[int],
    clock: str,
    shots: Shots,
) -> Iterator[Part]:
    width, height = rival_size(scale, side_width(scale))
    gap = min(window.width - 2 * width, _MOST_GAP)
    left, y, areas = (window.width - 2 * width - gap) // 2, (window.height - height + 1) // 2, {}
    for view, x in zip(views, (left, left + width + gap), strict=True):
        yield from side_panel(x, y, view, theme, scale)
        areas[view.seat] = well_area(x + 1, y + 1, scale)
    yield part(_draw_score, theme, "-".join(map(str, wins)), clock.strip(), left + width, gap)
    if shots.flying:
        yield shots.between(areas, theme)


def _draw_score(canvas: Canvas, theme: Theme, score: str, clock: str, x: int, width: int) -> None:
    first, second = map(len, score.split("-"))
    rows = large(score, "I" * first + "G" + "L" * second, theme)
    if len(rows[0]) > width - 2:
        rows = medium(score, theme.accent, theme)
    if len(rows[0]) > width:
        rows = [cells(score, theme.accent)]
    for y, row in enumerate([*rows, [], cells(clock, theme.muted)], canvas.height // 2 - 3):
        canvas.centre(y, row, x, width)
