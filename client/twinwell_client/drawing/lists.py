"""Lists that scroll. Each entry is one line or several."""

from collections.abc import Sequence
from itertools import accumulate

from ..cells.canvas import Canvas, Row, cells, pad
from .clickable import RowTarget, clickable, full_height, restyled
from .page import Area, flowed
from .scrolling import Scroll, draw_scrolled
from .tables import Table
from .theme import Theme

MARGINS = 2  # columns of a list's area that its entries cannot use


def list_height(theme: Theme, entries: Sequence[Sequence[Row]]) -> int:
    return sum(max(theme.finger_rows, len(entry)) for entry in entries)


def draw_list(
    canvas: Canvas,
    theme: Theme,
    area: Area,
    listed: Table,
    chosen: int,
    scroll: Scroll,
    *,
    bar: bool = True,
) -> None:
    """One to choose from. Without a bar, the chosen entry keeps its colours."""
    area, entries = _below_heading(canvas, area, listed), listed.entries
    tops = [0, *accumulate(list_height(theme, [entry]) for entry in entries)]
    if chosen < len(entries):
        scroll.follow(theme, chosen, range(tops[chosen], tops[chosen + 1]), area.height)
    first = scroll.first(tops[-1], area.height)
    rows: list[Row] = [[]] * tops[-1]
    for index, entry in enumerate(entries):
        if tops[index + 1] > first and tops[index] < first + area.height:
            place = RowTarget(index, chosen)
            rows[tops[index] : tops[index + 1]] = list_entry(theme, area.width, entry, place, bar)
    draw_scrolled(canvas, theme, area, rows, scroll)


def draw_long_table(
    canvas: Canvas, theme: Theme, area: Area, listed: Table, cursor: int, scroll: Scroll
) -> None:
    """One that is only read. If it does not fit, keys move a cursor through it."""
    if len(listed.rows) > area.height and not theme.for_fingers:
        draw_list(canvas, theme, area, listed, cursor, scroll, bar=False)
    else:
        rows = [cells(" ", theme.text) + row for row in listed.rows[len(listed.heading) :]]
        draw_scrolled(canvas, theme, _below_heading(canvas, area, listed), rows, scroll)


def list_entry(
    theme: Theme, width: int, entry: Sequence[Row], place: RowTarget, bar: bool = True
) -> list[Row]:
    """As a band that can be clicked, a finger high at least."""
    spare = max(0, theme.finger_rows - len(entry))
    padded = [*[[]] * (spare // 2), *entry, *[[]] * (spare - spare // 2)]
    lines = [pad(cells(" ", theme.text) + line, width, theme.text) for line in padded]
    if place.row == place.chosen and bar:
        lines = [restyled(line, lambda _: theme.selected) for line in lines]
    elif theme.for_fingers:
        band = theme.bands[place.row % 2]
        lines = [restyled(line, lambda style: style._replace(background=band)) for line in lines]
    elif place.row == place.chosen:
        lines[0][0] = ("►", theme.accent)
    return [clickable(line, place) for line in (full_height(lines) if theme.for_fingers else lines)]


def plain_list(rows: Sequence[Row], area: Area) -> Table:
    return Table([], [flowed([row], area.width - MARGINS) for row in rows])


def _below_heading(canvas: Canvas, area: Area, listed: Table) -> Area:
    canvas.block(area.x + 1, area.y, listed.heading)
    rows = len(listed.heading)
    return Area(area.x, area.y + rows, area.width - 1, area.height - rows)
