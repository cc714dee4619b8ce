"""Tables. One that is too wide gives each record several lines, and loses nothing."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..cells.canvas import Row, Style, cells, fit
from .page import flowed
from .theme import Theme

Column = tuple[str, int]  # a title and a width; a negative one aligns right
Field = tuple[str, Style] | Row

_INDENT = 2  # of a record's later lines


class Table(NamedTuple):
    heading: list[Row]
    entries: list[list[Row]]  # the lines of each record

    @property
    def rows(self) -> list[Row]:
        return [*self.heading, *(line for entry in self.entries for line in entry)]


def columns_row(parts: Iterable[tuple[str, int, Style]], blank: Style) -> Row:
    """Each part is text, a width and a style."""
    sized = ((fit(cells(text, style), abs(width)), width) for text, width, style in parts)
    return _line(sized, blank, 1)


def table(
    columns: Sequence[Column], records: Iterable[Sequence[Field]], theme: Theme, width: int
) -> Table:
    """The columns have their own widths if all fits so, and else those of what is in them."""
    titles = [(title, theme.muted) for title, _ in columns]
    grid = [[cells(*x) if isinstance(x, tuple) else x for x in row] for row in (titles, *records)]
    needed = [max(map(len, column)) for column in zip(*grid, strict=True)]
    sizes = [abs(size) for _, size in columns]
    lines, gap = [list(range(len(columns)))], 1
    if sum(sizes) + len(sizes) - 1 > width or any(map(int.__gt__, needed, sizes)):
        sizes = needed
        gap = min((2, 1), key=lambda gap: len(_break_up(sizes, gap, width)))
        lines = _break_up(sizes, gap, width)
    sizes = [-size if own < 0 else size for size, (_, own) in zip(sizes, columns, strict=True)]

    def entry(fields: list[Row]) -> list[Row]:
        rows = []
        for line in lines:
            if any(fields[n] for n in line):
                indent = cells("" if line is lines[0] else " " * _indent(sizes, gap), theme.text)
                row = _line(((fields[n], sizes[n]) for n in line), theme.text, gap)
                rows += [indent + part for part in flowed([row], width - len(indent))]
        return rows

    return Table(entry(grid[0]), [entry(fields) for fields in grid[1:]])


def _break_up(sizes: Sequence[int], gap: int, width: int) -> list[list[int]]:
    """Which columns go on each line. Empty ones are left out."""
    lines: list[list[int]] = [[]]
    used = 0
    for index, size in enumerate(sizes):
        if size:
            if lines[-1] and used + size > width:
                lines.append([])
                used = _indent(sizes, gap)
            lines[-1].append(index)
            used += size + gap
    return lines


def _indent(sizes: Sequence[int], gap: int) -> int:
    """Past a first column that is only a mark or a number."""
    return abs(sizes[0]) + gap if 0 < abs(sizes[0]) <= _INDENT else _INDENT


def _line(fields: Iterable[tuple[Row, int]], blank: Style, gap: int) -> Row:
    row: Row = []
    for content, width in fields:
        space = [(" ", blank)] * (abs(width) - len(content))
        row += (space + content if width < 0 else content + space) + [(" ", blank)] * gap
    return row
