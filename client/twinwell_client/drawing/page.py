"""What a screen is laid out with: panels, and the key hints under them."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ..cells.canvas import Canvas, Row, Style, cells, fit, wrap
from .clickable import hint_cells
from .theme import Theme

Hint = tuple[str, str]  # a key, and what it does
Flowing = Row | Callable[[int], list[Row]]  # a row, or what makes rows for a width

TEXT_WIDTH = 60  # of a paragraph that is easy to read
_SIDE_FROM_WIDTH = 118
_AIRY_FROM_HEIGHT = 28  # a page this high can spare a row under its title
_SIDE_SHARE = 0.4


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def within(self, most_width: int, most_height: int) -> "Area":
        """The centre of the area, cut down to at most that size."""
        width, height = min(self.width, most_width), min(self.height, most_height)
        x, y = self.x + (self.width - width) // 2, self.y + (self.height - height) // 2
        return Area(x, y, width, height)


def hint_rows(hints: Iterable[Hint], theme: Theme, width: int) -> list[Row]:
    rows: list[Row] = []
    for key, meaning in hints:
        hint = hint_cells(key, meaning, theme.accent, theme.muted)
        if not rows or len(rows[-1]) + 2 + len(hint) > width:
            rows.append([])
        rows[-1] = rows[-1] + cells("  " if rows[-1] else "", theme.text) + hint
    return rows


def draw_box(
    canvas: Canvas, theme: Theme, outer: Area, title: str, note: str = "", *, airy: bool = True
) -> Area:
    """A border with the title and a note in it, or under it if it is too long for that.

    Returns the inside, less a margin.
    """
    x, y, width, height = outer
    heading = fit(cells(f" {title} " if title else "", theme.accent), width - 4)
    remark, below = cells(f" {note} " if note else "", theme.muted), []
    if note and len(remark) > width - len(heading) - 5:
        remark, below = [], paragraph(note, theme.muted, width - 4)
    rule = cells("─" * (width - 4 - len(heading) - len(remark)), theme.frame)
    top = cells("╭─", theme.frame) + heading + rule + remark + cells("─╮", theme.frame)
    side = cells("│", theme.frame)
    middle = side + cells(" " * (width - 2), theme.text) + side
    canvas.block(
        x, y, [top, *[middle] * (height - 2), cells(f"╰{'─' * (width - 2)}╯", theme.frame)]
    )
    canvas.block(x + 2, y + 1, below)
    above = 1 + len(below) + (airy and height > _AIRY_FROM_HEIGHT)
    return Area(x + 2, y + above, width - 4, height - 1 - above)


def draw_footer(canvas: Canvas, theme: Theme, hints: Sequence[Hint], spare: int = 0) -> Area:
    """The keys, along the bottom. Returns the rest of the window, less `spare` columns."""
    footer = hint_rows(hints, theme, canvas.width - spare - 4)
    canvas.block(2, canvas.height - len(footer), footer)
    return Area(0, 0, canvas.width - spare, canvas.height - len(footer))


def draw_page(
    canvas: Canvas, theme: Theme, title: str, note: str, hints: Sequence[Hint], spare: int = 0
) -> Area:
    """One panel over the keys. Returns its inside. `spare` columns on the right are left alone."""
    outer = draw_footer(canvas, theme, hints, spare)
    if len(cells(title, theme.accent)) > outer.width - 6:
        title, note = "", f"{title} {note}".strip()
    return draw_box(canvas, theme, outer, title, note)


def draw_split_page(
    canvas: Canvas, theme: Theme, title: str, note: str, hints: Sequence[Hint], side_title: str
) -> tuple[Area, Area | None]:
    """The same, with a second panel beside it if the window is wide enough."""
    if canvas.width < _SIDE_FROM_WIDTH:
        return draw_page(canvas, theme, title, note, hints), None
    outer = draw_footer(canvas, theme, hints)
    left = max(80, round(outer.width * (1 - _SIDE_SHARE)))
    side = draw_box(canvas, theme, Area(left, 0, outer.width - left, outer.height), side_title)
    return draw_box(canvas, theme, outer._replace(width=left), title, note), side


def draw_rows(canvas: Canvas, area: Area, rows: Sequence[Row]) -> None:
    canvas.block(area.x, area.y, [fit(row, area.width) for row in rows[: area.height]])


def draw_centred(canvas: Canvas, area: Area, y: int, rows: Iterable[Flowing]) -> int:
    """Returns the row below them."""
    for row in flowed(rows, area.width):
        canvas.centre(y, row, area.x, area.width)
        y += 1
    return y


def paragraph(text: str, style: Style, width: int = TEXT_WIDTH) -> list[Row]:
    return wrap(cells(text, style), width)


def prose(text: str, style: Style) -> Flowing:
    """A paragraph, for a place whose width is not known yet."""
    return lambda width: paragraph(text, style, min(width, TEXT_WIDTH))


def flowed(rows: Iterable[Flowing], width: int) -> list[Row]:
    """With none wider than that."""
    lines = []
    for each in rows:
        for row in each(width) if callable(each) else [each]:
            end = len(row)
            while end > width and row[end - 1][0] == " ":
                end -= 1
            lines += wrap(row[:end], width)
    return lines
