"""Where things go when the window is hardly larger than the main well, as on a phone.

From the left: a column for the hold, the well, a column for the queue, and the rivals. Where the
first is missing the hold stands above the queue, and where the last is, the rivals stand under it.
"""

import math

from ..cells.canvas import Window
from .layout import SLIM_COLUMN, Columns, Layout, Place, Size, headroom, rival_size
from .page import Area
from .well import MINIATURE, overhang, well_height, well_width
from .windows import SNUG_SIZES

_PREVIEWS = 5
_NOWHERE = Area(0, 0, 0, 0)
_KEY_ROWS = 4  # the first spare rows go under the well, for the keys or chat
_LEAST_CHAT_ROWS = 3
_ABOVE_RIVALS = {True: 11, False: 22}  # rows kept, by whether the hold has a column of its own
_FIGURE_ROWS, _MOST_NOTES_WIDTH = 8, 11
_TEXT_ROWS, _TEXT_COLUMNS, _MOST_TEXT_COLUMNS = 11, 26, 56
_TRAY_ROWS = 5

# The widths of the columns for the hold, the queue and the rivals, each with one of space.
# By the main well's scale, the best first.
_Widths = dict[float, list[tuple[int, int, int]]]
_ALONE: _Widths = {
    1: [(12, 12, 0), (9, 9, 0), (0, 10, 0)],
    1.5: [(13, 13, 0), (9, 9, 0), (0, 13, 0)],
    2: [(17, 17, 0), (13, 13, 0), (0, 17, 0), (0, 13, 0)],
}
_WITH_RIVALS: _Widths = {
    1: [(10, 10, 27), (9, 10, 23), (0, 10, 23), (9, 10, 11), (9, 12, 0), (6, 12, 0)],
    1.5: [(13, 14, 23), (9, 10, 23), (0, 10, 23), (9, 12, 0), (0, 13, 0)],
    2: [(13, 14, 33), (13, 14, 23), (13, 24, 0), (0, 24, 0), (0, 13, 0)],
}


def piece_pitch(scale: float) -> int:
    """The rows of a held or coming piece, with one of space."""
    return int(2 * scale) + 1


def lay_out_snug(window: Window, others: int, large: tuple[float, ...]) -> Layout:
    scale = next((each for each in large if _fits(SNUG_SIZES[each], window)), 1)
    width, height = well_width(scale) + overhang(scale), well_height(scale) + 2
    table = (_WITH_RIVALS if others else _ALONE)[scale]
    hold, queue, rivals = next(
        (each for each in table if width + sum(each) <= window.width), table[-1]
    )
    x = (window.width - width - hold - queue - rivals) // 2
    spare = window.height - height
    y = max(headroom(scale, spare), (spare - _KEY_ROWS) // 2)
    shown = min(height, window.height)
    left = Area(x, y, hold, shown)
    right = Area(x + hold + width, y, queue, shown)
    if rivals:
        start = right.x + right.width
        places = _places(Area(start, y, window.width - start, height), others, scale, large)
    else:
        kept = _ABOVE_RIVALS[bool(hold)]
        under = Area(right.x, y + kept, window.width - right.x, shown - kept)
        places = _places(under, others, scale, large)
        right = right._replace(height=min([shown, *(place.y - y for place in places)]))
    below = Area(1, y + height, window.width - 2, max(0, window.height - y - height))
    scales = [each for each in (*large, 1) if each <= scale]
    columns = _columns(left, right, below, scales, 0 if others else _FIGURE_ROWS)
    return _layout(right.x - well_width(scale), y, scale, places, columns)


def lay_out_snug_with_text(window: Window, large: tuple[float, ...]) -> tuple[Layout, Area]:
    """The text is under the well or beside it. Failing that, it has the queue's column."""
    width, height = window
    choices = []
    if height - _TEXT_ROWS >= SNUG_SIZES[1].height:
        layout = lay_out_snug(Window(width, height - _TEXT_ROWS), 0, large)
        top = layout.y + well_height(layout.scale) + 3
        text = Area(1, top, width - 2, height - top).within(_MOST_TEXT_COLUMNS, height)
        choices.append((layout, text))
    if (rest := width - _TEXT_COLUMNS) >= well_width(1) + sum(_ALONE[1][-1]):
        layout = lay_out_snug(Window(rest, height), 0, large)
        choices.append((layout, Area(rest + 1, layout.y, _TEXT_COLUMNS - 1, height - layout.y)))
    if choices:
        layout, text = max(choices, key=lambda choice: choice[0].scale)
        assert layout.columns
        return layout._replace(columns=layout.columns._replace(keys=_NOWHERE)), text
    x, y = well_width(1) + 1, max(0, height - SNUG_SIZES[1].height - _KEY_ROWS) // 2
    hold, queue = Area(x, y, 4, _TRAY_ROWS), Area(x + 5, y, width - x - 5, _TRAY_ROWS)
    columns = Columns(MINIATURE, hold, queue, _NOWHERE, _NOWHERE)
    text = Area(x, y + _TRAY_ROWS, width - x, height - y - _TRAY_ROWS)
    return _layout(0, y, 1, [], columns), text


def _fits(inner: Window, outer: Window) -> bool:
    return inner.width <= outer.width and inner.height <= outer.height


def _layout(well_x: int, y: int, scale: float, places: list[Place], columns: Columns) -> Layout:
    below = columns.keys if columns.keys.height >= _LEAST_CHAT_ROWS else None
    return Layout(well_x, y, scale, well_x, places, _NOWHERE, _NOWHERE, None, below, columns)


def _columns(left: Area, right: Area, keys: Area, scales: list[float], spare_rows: int) -> Columns:
    """Pieces are as large as lets all of them show, and leaves `spare_rows` under them."""

    def rows(scale: float) -> int:
        queue = 1 + _PREVIEWS * piece_pitch(scale)
        return queue if left.width else 1 + piece_pitch(scale) + queue + spare_rows

    pieces = next((s for s in scales if 8 * s < right.width and rows(s) <= right.height), 1)
    width = int(8 * pieces)
    if left.width:
        side = left._replace(width=left.width - (left.width > width))
    else:
        side = right._replace(x=right.x + 1, width=right.width - 1)
    hold = side.within(width, side.height)._replace(height=1 + piece_pitch(pieces))
    top = right.y if left.width else hold.bottom
    height = min(1 + _PREVIEWS * piece_pitch(pieces), right.bottom - top)
    queue = Area(right.x + (right.width + 1 - width) // 2, top, width, height)
    top = hold.bottom if left.width else queue.bottom
    notes = side.within(_MOST_NOTES_WIDTH, side.height)._replace(y=top, height=side.bottom - top)
    return Columns(pieces, hold, queue, notes, keys)


def _places(area: Area, count: int, main: float, large: tuple[float, ...]) -> list[Place]:
    """Standing on the floor of the area: all of them if they fit, and otherwise miniatures."""
    if not count:
        return []
    scales = [*(scale for scale in large if scale < main), 1]
    sizes = [Size(scale, column) for scale in scales for column in (SLIM_COLUMN, 0)]
    for size in (*sizes, Size(MINIATURE)):
        width, height = rival_size(*size)
        across = area.width // width
        if (most := across * (area.height // height)) >= count:
            break
    count = min(count, most)
    across = min(across, count)
    x = area.x + min(1, area.width - across * width)
    y = area.bottom - math.ceil(count / across) * height
    return [Place(x + n % across * width, y + n // across * height, size) for n in range(count)]
