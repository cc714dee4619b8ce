"""Lists that scroll, and tables."""

from collections.abc import Iterable, Sequence

from ..cells.canvas import Canvas, Row, Style, cells, fit, pad
from .clickable import RowTarget, clickable, restyled
from .page import Area
from .theme import Theme

Column = tuple[str, int]  # a title and a width


def columns_row(parts: Iterable[tuple[str, int, Style]], blank: Style) -> Row:
    """Each part is text, a width and a style. A negative width aligns right."""
    row: Row = []
    for text, width, style in parts:
        content = fit(cells(text, style), abs(width))
        space = [(" ", blank)] * (abs(width) - len(content))
        row += (space + content if width < 0 else content + space) + [(" ", blank)]
    return row


def table_row(columns: Sequence[Column], parts: Iterable[tuple[str, Style]], theme: Theme) -> Row:
    sized = ((text, width, style) for (text, style), (_, width) in zip(parts, columns, strict=True))
    return columns_row(sized, theme.text)


def table_heading(columns: Sequence[Column], theme: Theme) -> Row:
    return table_row(columns, [(title, theme.muted) for title, _ in columns], theme)


def draw_list(
    canvas: Canvas,
    theme: Theme,
    area: Area,
    rows: Sequence[Row],
    chosen: int | None,
    *,
    bar: bool = True,
) -> None:
    """Scrolls so that the chosen row is in view. Without a bar, that row keeps its colours."""
    first = max(0, min((chosen or 0) - area.height // 2, len(rows) - area.height))
    for index, row in enumerate(rows[first : first + area.height], first):
        line = pad(
            fit(cells(" ", theme.text) + row, area.width - 1, ""), area.width - 1, theme.text
        )
        if index == chosen and bar:
            line = restyled(line, theme.selected)
        elif index == chosen:
            line[0] = ("►", theme.accent)
        line = line if chosen is None else clickable(line, RowTarget(index, chosen))
        canvas.put(area.x, area.y + index - first, line)
    if first:
        canvas.text(area.x + area.width - 1, area.y, "▲", theme.muted)
    if first + area.height < len(rows):
        canvas.text(area.x + area.width - 1, area.bottom - 1, "▼", theme.muted)
