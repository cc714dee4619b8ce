"""Drawing a round: one well large, its rivals on both sides, and notes where there is room."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from twinwell_engine import Well
from twinwell_engine.pieces import Cell

from ..cells.canvas import Canvas, Row, Window, cells, fit, pad
from ..cells.scene import Part, part
from .effects import Effects
from .guide import packed_guide
from .layout import Layout, lay_out_wide, panel_size, side_width
from .page import Area
from .panel import WellView, main_panel, panel_of, side_panel
from .shots import Shots
from .snug_layout import lay_out_snug, lay_out_snug_with_text
from .snug_panel import draw_snug
from .theme import Theme
from .well import MINIATURE, inside, well_area, well_width
from .windows import USUAL_SIZE

LINGER_SECONDS = 1.5  # before a well that is out gives up its room
CROWD_FRAME_SECONDS = 1 / 20  # many small wells are not worth 60 frames a second
_LEAST_TEXT_WIDTH, _MOST_TEXT_WIDTH = 34, 48
_LEAST_HELP_WIDTH, _LEAST_HELP_ROWS = 28, 8
_WIDE_ALONE_FROM = 52  # columns, for a well with its aside and its longest figures
_TABLET = Window(110, 46)  # held sideways


@lru_cache(maxsize=32)
def lay_out(
    width: int, height: int, others: int, large: tuple[float, ...], *, crowd: bool = False
) -> Layout:
    """`large` are the scales above 1 that may be used, largest first.

    The last rival of a `crowd` leaves the main well where it has been all round.
    """
    snug = lay_out_snug(window := Window(width, height), others, large)
    if width < (USUAL_SIZE.width if others else _WIDE_ALONE_FROM):
        return snug
    wide = lay_out_wide(width, height, others, large, crowd=crowd)
    return snug if _is_better(snug, wide, window) else wide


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
    for view, (x, y, (scale, column)) in reversed(shown):  # a floor covers the sky below it
        yield from side_panel(x, y, view, theme, scale, column)
    if len(shown) < len(others):
        main.figures = [(f"+{len(others) - len(shown)} more", ""), *main.figures]
    if layout.columns:
        labels = [label for label in (corner.strip(), count) if label]
        yield part(draw_snug, layout, panel_of(main, theme, flashes=True), theme, aside, labels)
    else:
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
    """Room for text clear of the main well and its previews; or else clear of a low stack."""
    layout = lay_out(*window, others, theme.large)
    width, height = panel_size(layout.scale, with_aside=True)
    x = layout.well_x + well_width(layout.scale) if layout.columns else layout.x + width - 1
    if layout.columns and window.width - x < _LEAST_HELP_WIDTH:
        if layout.columns.keys.height >= _LEAST_HELP_ROWS:
            return layout.columns.keys
        return Area(0, 0, window.width, layout.y + height // 2)
    return Area(x, layout.y, min(window.width - x, _MOST_TEXT_WIDTH), min(height, window.height))


@lru_cache(maxsize=8)
def lay_out_with_text(window: Window, theme: Theme) -> tuple[Layout, Area]:
    """One well, and room for text that does not cover it."""
    snug = lay_out_snug_with_text(window, theme.large)
    if window.width < USUAL_SIZE.width:
        return snug
    text_width = max(_LEAST_TEXT_WIDTH, min(window.width // 3, _MOST_TEXT_WIDTH))
    layout = lay_out_wide(window.width - text_width, window.height, 0, theme.large)
    if _is_better(snug[0], layout, window):
        return snug
    width, height = panel_size(layout.scale, with_aside=True)
    height = min(height, window.height)
    return layout, Area(layout.x + width + 2, layout.y + 1, text_width - 3, height - 1)


def _is_better(snug: Layout, wide: Layout, window: Window) -> bool:
    """In a window as wide as a desk's, rivals and notes are worth more than a larger well."""
    width, height = window
    is_tablet = width <= _TABLET.width and height >= _TABLET.height
    is_narrow = width < USUAL_SIZE.width or width <= 2 * height
    return snug.scale > wide.scale and (is_tablet or is_narrow)


def _draw_labels(
    canvas: Canvas, layout: Layout, theme: Theme, corner: str, count: str, strip: Sequence[Row]
) -> None:
    side = side_width(layout.scale)
    words = fit(cells(corner.strip(), theme.muted), layout.upper.width)
    canvas.put(layout.well_x - max(len(words), (side + len(words) + 1) // 2), layout.y, words)
    right = layout.x + panel_size(layout.scale, with_aside=True)[0]
    style = theme.warn if count.isupper() else theme.muted
    canvas.centre(layout.y, cells(count, style), right - side + 1, side - 2)
    for row in packed_guide(strip, theme, canvas.width - 1, 1):
        draw_strip(canvas, theme, cells(" ", theme.text) + row)


def _most_relevant(views: Sequence[WellView], count: int) -> Sequence[WellView]:
    """In their own order, so that a well that stays in view mostly stays in place."""
    if len(views) <= count:
        return views
    ranks = [(bool(v.track.well.ended), not v.target, not v.attacker) for v in views]
    return [views[i] for i in sorted(sorted(range(len(views)), key=ranks.__getitem__)[:count])]
