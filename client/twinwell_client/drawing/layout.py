"""Where the wells of a round go in a wide window. `snug_layout` is for the others.

The two wells of a duel stand either side of the middle. In a crowd the main well is near it, and
never moves as rivals go out. They get what is left on each side, as large as they can all be.
"""

import math
from typing import NamedTuple

from .page import Area
from .well import MINIATURE, overhang, well_height, well_width
from .windows import USUAL_SIZE

ASIDE_WIDTH = 14
SLIM_COLUMN = 4  # beside a rival: pieces in miniature, and each figure under its label
_MOST_NOTES_WIDTH = 44
_LEAST_BOARD_WIDTH = 24
_LEAST_LEFT_OF_DUEL = {1: 22, 1.5: 18, 2: 18}  # by scale: columns for the keys, call-outs and chat
_MOST_GAP = 2  # between rivals
_LEAST_ROWS_BELOW = 5
_RIVALS_ALWAYS_SHOWN = 7


class Size(NamedTuple):
    scale: float
    column: int = 0  # the width of the hold, previews and figures beside it


class Place(NamedTuple):
    x: int
    y: int
    size: Size


class Columns(NamedTuple):
    """Round the main well of a snug layout."""

    pieces: float  # the scale of those held and coming
    hold: Area
    queue: Area
    notes: Area  # for call-outs and figures
    keys: Area  # under it all; it may have no rows


class Layout(NamedTuple):
    x: int  # of the main panel, with its aside
    y: int
    scale: float
    well_x: int
    places: list[Place]  # for the rivals, from the left; there may be fewer than they are
    upper: Area  # free on the left of the main well, for the clock, hold and call-outs
    lower: Area  # and below that, for the keys
    board: Area | None  # for the score and chat, when nobody is on the left
    below: Area | None  # for chat, under the main panel
    columns: Columns | None = None  # in place of `upper` and `lower`, if it is snug

    @property
    def has_aside(self) -> bool:
        return self.lower.width >= ASIDE_WIDTH


def side_width(scale: float) -> int:
    return int(8 * scale) + 2


def aside_width(scale: float) -> int:
    return max(ASIDE_WIDTH + overhang(scale), side_width(scale))


def panel_size(scale: float, *, with_aside: bool) -> tuple[int, int]:
    width = well_width(scale) + side_width(scale) + (aside_width(scale) if with_aside else 1)
    return width, well_height(scale) + 2


def rival_size(scale: float, column: int) -> tuple[int, int]:
    """With its name above, and its floor or badge below."""
    return (scale != MINIATURE) + well_width(scale) + column, well_height(scale) + 2


def headroom(scale: float, spare: int) -> int:
    """Of the lines that a panel leaves spare, those kept above it for a piece that starts high."""
    return 1 if scale > 1 and spare > 0 else 0


def lay_out_wide(
    width: int, height: int, others: int, large: tuple[float, ...], *, crowd: bool = False
) -> Layout:
    height = max(height, USUAL_SIZE.height)
    scale, well_x = next(
        (scale, x)
        for scale in (*large, 1)
        if (x := _main_x(width, height, scale, rivals=others > 0)) is not None
    )
    if others == 1 and not crowd:
        well_x = min(well_x, _duel_x(width, scale))
    panel_width, panel_height = panel_size(scale, with_aside=True)
    x, spare = well_x - aside_width(scale), height - panel_height
    y = spare // 2 if not others or spare < _LEAST_ROWS_BELOW else min(spare // 2, spare // 4 + 1)
    y = max(y, headroom(scale, spare))
    bottom, right = y + panel_height, x + panel_width - 1 + overhang(scale)
    middle, (mini_width, mini_height) = y + panel_height // 2, rival_size(MINIATURE, 0)
    right_side = Area(right, 0, width - right, height)
    room = sum(_capacity(side, Size(MINIATURE)) for side in (Area(0, 0, x, height), right_side))
    # The aside gives up all but the hold's columns when rivals need them.
    cramped = x <= mini_width or room < min(others, _RIVALS_ALWAYS_SHOWN)
    inner = well_x - max(0 if cramped else ASIDE_WIDTH, side_width(scale))
    sides = Area(0, 0, inner, height), right_side
    places = _places(sides, others, scale, large, y, panel_height)
    # Where that makes no second column, one more goes under the hold.
    if len(places) < others and scale == 1 and cramped and inner < 2 * mini_width:
        places.insert(2, Place(well_x - mini_width, bottom - mini_height, Size(MINIATURE)))

    def free(top: int, end: int) -> Area:
        edge = well_x - _MOST_NOTES_WIDTH
        for place in places:
            its_width, its_height = rival_size(*place.size)
            if place.x < well_x and place.y < end and place.y + its_height > top:
                edge = max(edge, place.x + its_width)
        return Area(max(0, edge), top, well_x - max(0, edge), end - top)

    board = below = None
    if others == 1 and x - 3 >= _LEAST_BOARD_WIDTH:
        board_width = min(x - 3, _MOST_NOTES_WIDTH)
        board = Area(x - 1 - board_width, y + 1, board_width, panel_height - 1)
    elif height - bottom >= _LEAST_ROWS_BELOW - 2:
        below = Area(x + 1, bottom, panel_width - 2, height - bottom)
    upper, lower = free(y, middle), free(middle, bottom)
    if board:
        upper, lower = (each._replace(x=x, width=well_x - x) for each in (upper, lower))
    return Layout(x, y, scale, well_x, places, upper, lower, board, below)


def _main_x(width: int, height: int, scale: float, *, rivals: bool) -> int | None:
    """The column of the main well, if it can be near the centre.

    A rival of its own size must fit on its right, and a miniature on its left.
    """
    panel_width, panel_height = panel_size(scale, with_aside=True)
    if scale > 1 and (panel_height > height or panel_width > width):
        return None
    if not rivals:
        return (width - panel_width + 1) // 2 + aside_width(scale)
    centred = (width - well_width(scale)) // 2
    own = well_width(scale) + side_width(scale) - 1 + overhang(scale)
    for column, leeway in ((side_width(scale), width / 16), (SLIM_COLUMN, width / 8)):
        x = min(centred, width - own - rival_size(scale, column)[0])
        if centred - x <= leeway and x - side_width(scale) >= rival_size(MINIATURE, 0)[0]:
            return x
    return x if scale == 1 else None


def _duel_x(width: int, scale: float) -> int:
    both = 2 * well_width(scale) + side_width(scale) + overhang(scale) + _MOST_GAP
    return max(_LEAST_LEFT_OF_DUEL[scale], (width - both) // 2)


def _places(
    sides: tuple[Area, Area], count: int, main: float, large: tuple[float, ...], y: int, height: int
) -> list[Place]:
    """Beside a main panel that starts at `y` and is so high."""
    if not count:
        return []
    # Only a duel's rival is as large as the main well, unless that is as small as it gets.
    scales = [scale for scale in large if scale < main or (scale == main and count == 1)]
    sizes = [Size(s, column) for s in (*scales, 1) for column in (side_width(s), SLIM_COLUMN, 0)]
    sizes.append(Size(MINIATURE))
    on_left = 0
    for size in sizes if count > 1 else ():
        left, right = (_capacity(side, size) for side in sides)
        on_left = min(left, max(1, count - right, count * left // max(1, left + right)))
        if left and left + right >= count:
            break
    places = []
    for side, share in zip(sides, (on_left, count - on_left), strict=True):
        size = next((each for each in sizes if _capacity(side, each) >= share), sizes[-1])
        places += _grid(side, size, min(share, _capacity(side, size)), y, height)
    return places


def _room(side: Area, size: Size) -> tuple[int, int]:
    """How many wells fit across and down. The lowest may lose its floor."""
    width, height = rival_size(*size)
    return max(0, side.width) // width, (side.height + 1) // height


def _capacity(side: Area, size: Size) -> int:
    columns, rows = _room(side, size)
    return columns * rows


def _grid(side: Area, size: Size, count: int, main_y: int, main_height: int) -> list[Place]:
    """As nearly square as fits, close to the main well."""
    if not count:
        return []
    (width, height), (most_columns, most_rows) = rival_size(*size), _room(side, size)
    columns = min(most_columns, max(-(-count // most_rows), math.isqrt(count - 1) + 1))
    rows = -(-count // columns)
    gap = min(_MOST_GAP, (side.width - columns * width) // columns)
    x = side.x + gap if side.x else side.width - columns * (width + gap)
    spare = main_height - rows * height
    if size.scale == MINIATURE and spare >= 0:
        top = main_y  # which leaves the keys their corner
    else:
        top = max(0, min(main_y + spare // 2, side.height - rows * height))
    return [
        Place(x + index % columns * (width + gap), top + index // columns * height, size)
        for index in range(count)
    ]
