"""What every screen is made of: the page, key hints, lists, dialogs and chat."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from twinwell_protocol.messages import Chat

from ..terminal.canvas import Canvas, Row, Style, cells, fit, pad, wrap
from .theme import Theme

Hint = tuple[str, str]  # a key, and what it does
Column = tuple[str, int]  # a title and a width

_PAGE_WIDTH, _PAGE_HEIGHT = 100, 36
_DIALOG_WIDTH = 60


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def bottom(self) -> int:
        return self.y + self.height


def hint_rows(hints: Iterable[Hint], theme: Theme, width: int) -> list[Row]:
    rows: list[Row] = [[]]
    for key, meaning in hints:
        hint = cells(key, theme.accent) + cells(f" {meaning}", theme.muted)
        if rows[-1] and len(rows[-1]) + 2 + len(hint) > width:
            rows.append([])
        rows[-1] = rows[-1] + cells("  " if rows[-1] else "", theme.text) + hint
    return rows


def draw_page(
    canvas: Canvas, theme: Theme, title: str, note: str, hints: Sequence[Hint], spare: int = 0
) -> Area:
    """The title at the top and the keys at the bottom. Returns what is left between them.

    `spare` columns on the right are left alone.
    """
    width, height = min(canvas.width - 4, _PAGE_WIDTH), min(canvas.height, _PAGE_HEIGHT)
    x, y = (canvas.width - width) // 2, (canvas.height - height) // 2
    width -= spare
    end = canvas.text(x, y, title, theme.accent, width)
    remark = fit(cells(note, theme.muted), x + width - end - 2)
    canvas.put(x + width - len(remark), y, remark)
    footer = hint_rows([*hints, ("?", "help")], theme, width)
    rule = cells("─" * width, theme.frame)
    canvas.put(x, y + 1, rule)
    canvas.block(x, y + height - len(footer) - 1, [rule, *footer])
    return Area(x, y + 2, width, height - len(footer) - 3)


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
            line = [(text, theme.selected) for text, _ in line]
        elif index == chosen:
            line[0] = ("►", theme.accent)
        canvas.put(area.x, area.y + index - first, line)
    if first:
        canvas.text(area.x + area.width - 1, area.y, "▲", theme.muted)
    if first + area.height < len(rows):
        canvas.text(area.x + area.width - 1, area.bottom - 1, "▼", theme.muted)


def paragraph(text: str, style: Style, width: int = _DIALOG_WIDTH) -> list[Row]:
    return wrap(cells(text, style), width)


def draw_dialog(
    canvas: Canvas,
    theme: Theme,
    title: str,
    rows: Sequence[Row],
    hints: Sequence[Hint],
    *,
    height: float = 0.5,
) -> None:
    """`height` places it: 0 at the top, 1 at the bottom."""
    width = min(canvas.width - 4, max(_DIALOG_WIDTH, *map(len, rows)))
    body = [*rows, [], *hint_rows(hints, theme, width)]
    heading = fit(cells(f" {title} ", theme.accent), width)
    top = (
        cells("╭─", theme.frame)
        + heading
        + cells("─" * (width + 1 - len(heading)) + "╮", theme.frame)
    )
    left, right = cells("│ ", theme.frame), cells(" │", theme.frame)
    lines = [top, *(left + pad(row, width, theme.text) + right for row in body)]
    lines.append(cells("╰" + "─" * (width + 2) + "╯", theme.frame))
    canvas.block(
        (canvas.width - width - 4) // 2, int(max(0, canvas.height - len(lines)) * height), lines
    )


def entry_row(text: str, cursor: int, theme: Theme, width: int) -> Row:
    """A line being edited, scrolled so that the cursor shows."""
    before = cells(text[:cursor], theme.bold)
    under = cells(text[cursor : cursor + 1] or " ", theme.selected)
    row = before + under + cells(text[cursor + 1 :], theme.bold)
    return pad(row[max(0, len(before) + 3 - width) :], width, theme.text)


def chat_rows(
    chat: Sequence[Chat], theme: Theme, width: int, height: int, scrolled: int = 0
) -> list[Row]:
    """The last rows that fit, leaving out the newest `scrolled` lines."""
    rows: list[Row] = []
    for line in islice(reversed(chat), scrolled, scrolled + max(0, height)):
        if line.name:
            colour = theme.pieces["IOTSL"[sum(map(ord, line.name)) % 5]]
            row = cells(f"{line.name}: ", colour) + cells(line.text, theme.text)
        else:
            row = cells(line.text, theme.muted)
        rows = wrap(row, width) + rows
    return rows[max(0, len(rows) - height) :]
