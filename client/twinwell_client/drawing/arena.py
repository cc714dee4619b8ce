"""Drawing a round: one well large, its rivals on both sides, and notes where there is room."""

from collections.abc import Iterator, Sequence

from twinwell_engine import Well
from twinwell_engine.pieces import Cell

from ..cells.canvas import Canvas, Row, Window, cells, fit, pad
from ..cells.scene import Part, part
from .effects import Effects
from .layout import USUAL_SIZE, Layout, lay_out, panel_size, side_width
from .page import Area
from .panel import WellView, main_panel, side_panel
from .shots import Shots
from .theme import Theme
from .well import MINIATURE, inside, well_area

LINGER_SECONDS = 1.5  # before a well that is out gives up its room
_LEAST_TEXT_WIDTH, _MOST_TEXT_WIDTH = 34, 48


def main_well(
    layout: Layout, well: Well, effects: Effects, theme: Theme, marks: Sequence[Cell] = ()
) -> Part:
    """The large well's inside. It is not in `arena`, so that a move need not wait for the rest."""
    return inside(layout.well_x, layout.y + 1, well, theme, layout.scale, effects, marks)


def arena(
    layout: Layout,
    theme: Theme,
    main: WellView,
    others: Sequence[WellView],
    aside: Sequence[Row],
    corner: str = "",
    count: str = "",
    shots: Shots | None = None,
) -> Iterator[Part]:
    """`aside` goes left of the main well, `corner` above its hold and `count` above its previews.

    Where rivals have taken the aside's place, as much of it as fits goes along the bottom.
    """
    shown = list(zip(_most_relevant(others, len(layout.places)), layout.places, strict=True))
    for view, (x, y, (scale, column)) in shown:
        yield from side_panel(x, y, view, theme, scale, column)
    if len(shown) < len(others):
        main.figures = [(f"+{len(others) - len(shown)} more", ""), *main.figures]
    beside = aside if layout.has_aside else ()
    yield main_panel(layout, main, theme, beside, layout.upper.width)
    yield part(_draw_labels, layout, theme, corner, count, () if beside else aside)
    if shots and shots.flying and theme.effects:
        areas = {main.seat: well_area(layout.well_x, layout.y + 1, layout.scale)}
        for view, (x, y, (scale, _)) in shown:
            areas[view.seat] = well_area(x + (scale != MINIATURE), y + 1, scale)
        yield shots.between(areas, theme)


def draw_strip(canvas: Canvas, theme: Theme, row: Row) -> None:
    """Right across, over the wells' floors; or over their names, in a window too low for floors."""
    y = canvas.height - 1 if canvas.height >= USUAL_SIZE.height else 0
    canvas.put(0, y, pad(row, canvas.width, theme.text))


def beside_main(window: Window, theme: Theme, others: int) -> Area:
    """Room for text on the right of the main well and its previews."""
    layout = lay_out(*window, others, theme.large)
    width, height = panel_size(layout.scale, with_aside=True)
    x = layout.x + width - 1
    return Area(x, layout.y, min(window.width - x, _MOST_TEXT_WIDTH), min(height, window.height))


def lay_out_with_text(window: Window, theme: Theme) -> tuple[Layout, Area]:
    """One well, and room for text on the right of its previews."""
    text_width = max(_LEAST_TEXT_WIDTH, min(window.width // 3, _MOST_TEXT_WIDTH))
    layout = lay_out(window.width - text_width, window.height, 0, theme.large)
    width, height = panel_size(layout.scale, with_aside=True)
    return layout, Area(layout.x + width, layout.y, text_width, min(height, window.height))


def _draw_labels(
    canvas: Canvas, layout: Layout, theme: Theme, corner: str, count: str, strip: Sequence[Row]
) -> None:
    side = side_width(layout.scale)
    words = fit(cells(corner.strip(), theme.muted), layout.upper.width)
    canvas.put(layout.well_x - max(len(words), (side + len(words) + 1) // 2), layout.y, words)
    right = layout.x + panel_size(layout.scale, with_aside=True)[0]
    canvas.centre(layout.y, cells(count, theme.muted), right - side + 1, side - 2)
    if strip:
        draw_strip(canvas, theme, _in_one_row(strip, theme, canvas.width))


def _most_relevant(views: Sequence[WellView], count: int) -> Sequence[WellView]:
    """In their own order, so that a well that stays in view mostly stays in place."""
    if len(views) <= count:
        return views
    ranks = [(bool(v.track.well.ended), not v.target, not v.attacker) for v in views]
    return [views[i] for i in sorted(sorted(range(len(views)), key=ranks.__getitem__)[:count])]


def _in_one_row(rows: Sequence[Row], theme: Theme, width: int) -> Row:
    """The last is always there."""
    *hints, last = (
        cells(" ", theme.text) + row[next(x for x, cell in enumerate(row) if cell[0] != " ") :]
        for row in rows
        if any(text != " " for text, _ in row)
    )
    line: Row = []
    for hint in hints:
        if len(line) + len(hint) + 1 + len(last) <= width:
            line += hint + cells(" ", theme.text)
    return line + last
