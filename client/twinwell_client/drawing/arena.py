"""Laying out a round: one well large, and the others as big as they can all be."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..terminal.canvas import Canvas, Row, cells
from .panel import (
    MINIATURE_SIZE,
    WellView,
    aside_width,
    draw_main_panel,
    draw_miniature,
    draw_side_panel,
    panel_size,
)
from .theme import Theme

USUAL_SIZE = (80, 24)
# tmux takes a row of the usual window for its status line; the wells then lose their floor line.
MIN_WIDTH, MIN_HEIGHT = 80, 23
_MINIATURE = 0
_FEWEST_MINIATURES = 6
# Scales of the main well and of the others, in order of preference.
_CHOICES = ((2, 2), (2, 1), (1, 1), (2, _MINIATURE), (1, _MINIATURE))


class Layout(NamedTuple):
    x: int
    y: int
    scale: int
    other_scale: int
    places: list[tuple[int, int]]  # for the other wells; there may be fewer than they are


@lru_cache(maxsize=16)
def lay_out(width: int, height: int, others: int, large: bool) -> Layout:
    height = max(height, USUAL_SIZE[1])
    choices = [choice for choice in _CHOICES if large or choice[0] == 1]
    layouts = [_layout(width, height, others, *choice) for choice in choices]
    fitting = [layout for layout in layouts if layout.x >= 0 and layout.y >= 0]
    whole = [layout for layout in fitting if len(layout.places) == others]
    crowded = [
        layout
        for layout in fitting
        if layout.other_scale == _MINIATURE and len(layout.places) >= _FEWEST_MINIATURES
    ]
    return (whole or crowded or layouts[-1:])[0]


def _layout(width: int, height: int, others: int, scale: int, other_scale: int) -> Layout:
    main_width, main_height = panel_size(scale, with_aside=True)
    each_width, each_height = (
        panel_size(other_scale, with_aside=False) if other_scale else MINIATURE_SIZE
    )
    most_columns = max(0, (width - main_width) // each_width)
    shown = min(others, most_columns * (height // each_height))
    rows = -(-shown // most_columns) if shown else 0
    columns = -(-shown // rows) if shown else 0
    x = (width - main_width - columns * each_width + 1) // 2
    top = (height - rows * each_height) // 2
    places = [
        (x + main_width + index % columns * each_width, top + index // columns * each_height)
        for index in range(shown)
    ]
    return Layout(x, (height - main_height) // 2, scale, other_scale, places)


def draw_arena(
    canvas: Canvas,
    theme: Theme,
    main: WellView,
    others: Sequence[WellView],
    aside: Sequence[Row],
    corner: str = "",
) -> None:
    """`aside` goes left of the main well, and `corner` above it."""
    layout = lay_out(canvas.width, canvas.height, len(others), theme.large)
    draw_main_panel(canvas, layout.x, layout.y, main, theme, layout.scale, aside)
    canvas.text(layout.x, layout.y, corner, theme.muted, aside_width(layout.scale))
    shown = _most_relevant(others, len(layout.places))
    for view, (x, y) in zip(shown, layout.places, strict=True):
        if layout.other_scale:
            draw_side_panel(canvas, x, y, view, theme, layout.other_scale)
        else:
            draw_miniature(canvas, x, y, view, theme)
    if len(shown) < len(others):
        more = cells(f"+{len(others) - len(shown)} more", theme.muted)
        right = layout.x + panel_size(layout.scale, with_aside=True)[0]
        canvas.put(right - 1 - len(more), layout.y, more)


def _most_relevant(views: Sequence[WellView], count: int) -> Sequence[WellView]:
    if len(views) <= count:
        return views
    ranked = sorted(views, key=lambda v: (bool(v.track.well.ended), not v.target, not v.attacker))
    return ranked[:count]
