"""Drawing a round: one well large, its rivals on both sides, and notes where there is room."""

from collections.abc import Sequence

from ..cells.canvas import Canvas, Row, cells, fit, pad
from .layout import USUAL_SIZE, Layout, lay_out
from .page import Area
from .panel import (
    ASIDE_WIDTH,
    WellView,
    draw_main_panel,
    draw_miniature,
    draw_side_panel,
    panel_size,
    side_width,
)
from .theme import Theme
from .well import MINIATURE

LINGER_SECONDS = 1.5  # before a well that is out gives up its room
_LEAST_TEXT_WIDTH, _MOST_TEXT_WIDTH = 34, 48


def draw_arena(
    canvas: Canvas,
    theme: Theme,
    main: WellView,
    others: Sequence[WellView],
    aside: Sequence[Row],
    corner: str = "",
    count: str = "",
) -> Layout:
    """`aside` goes left of the main well, `corner` above its hold and `count` above its previews.

    Where rivals have taken the aside's place, as much of it as fits goes along the bottom.
    """
    layout = lay_out(canvas.width, canvas.height, len(others), theme.large)
    shown = _most_relevant(others, len(layout.places))
    for view, (x, y, (scale, column)) in zip(shown, layout.places, strict=True):
        if scale == MINIATURE:
            draw_miniature(canvas, x, y, view, theme)
        else:
            draw_side_panel(canvas, x, y, view, theme, scale, column)
    if len(shown) < len(others):
        main.figures = [(f"+{len(others) - len(shown)} more", ""), *main.figures]
    upper, scale = layout.upper, layout.scale
    beside = aside if has_aside(layout) else ()
    draw_main_panel(
        canvas,
        layout.x,
        layout.y,
        main,
        theme,
        scale,
        beside,
        upper.width,
        close_rival=bool(others),
    )
    well_x, side = upper.x + upper.width, side_width(scale)
    words = fit(cells(corner.strip(), theme.muted), upper.width)
    canvas.put(well_x - max(len(words), (side + len(words) + 1) // 2), layout.y, words)
    right = layout.x + panel_size(scale, with_aside=True)[0]
    canvas.centre(layout.y, cells(count, theme.muted), right - side + 1, side - 2)
    if aside and not beside:
        draw_strip(canvas, theme, _in_one_row(aside, theme, canvas.width))
    return layout


def has_aside(layout: Layout) -> bool:
    return layout.lower.width >= ASIDE_WIDTH


def draw_strip(canvas: Canvas, theme: Theme, row: Row) -> None:
    """Right across, over the wells' floors; or over their names, in a window too low for floors."""
    y = canvas.height - 1 if canvas.height >= USUAL_SIZE[1] else 0
    canvas.put(0, y, pad(row, canvas.width, theme.text))


def beside_main(canvas: Canvas, theme: Theme, others: int) -> Area:
    """Room for text on the right of the main well and its previews."""
    layout = lay_out(canvas.width, canvas.height, others, theme.large)
    width, height = panel_size(layout.scale, with_aside=True)
    x = layout.x + width - 1
    return Area(x, layout.y, min(canvas.width - x, _MOST_TEXT_WIDTH), min(height, canvas.height))


def lay_out_with_text(canvas: Canvas, theme: Theme) -> tuple[Layout, Area]:
    """One well, and room for text on the right of its previews."""
    text_width = max(_LEAST_TEXT_WIDTH, min(canvas.width // 3, _MOST_TEXT_WIDTH))
    layout = lay_out(canvas.width - text_width, canvas.height, 0, theme.large)
    width, height = panel_size(layout.scale, with_aside=True)
    return layout, Area(layout.x + width, layout.y, text_width, min(height, canvas.height))


def _most_relevant(views: Sequence[WellView], count: int) -> Sequence[WellView]:
    """In their own order, so that a well that stays in view mostly stays in place."""
    if len(views) <= count:
        return views
    ranks = [(bool(v.track.well.ended), not v.target, not v.attacker) for v in views]
    return [views[i] for i in sorted(sorted(range(len(views)), key=ranks.__getitem__)[:count])]


def _in_one_row(rows: Sequence[Row], theme: Theme, width: int) -> Row:
    """The last is always there."""
    *parts, last = (
        cells(" ", theme.text) + row[next(x for x, cell in enumerate(row) if cell[0] != " ") :]
        for row in rows
        if any(text != " " for text, _ in row)
    )
    line: Row = []
    for part in parts:
        if len(line) + len(part) + 1 + len(last) <= width:
            line += part + cells(" ", theme.text)
    return line + last
