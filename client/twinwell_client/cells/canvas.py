"""Rows of cells, and a canvas for them. Text is cleaned here, so it cannot steer a terminal."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from twinwell_protocol.text import clean, clusters

from .veil import veil


class Style(NamedTuple):
    """Each field is a parameter of the terminal's SGR sequence."""

    foreground: str = "39"
    background: str = "49"
    attributes: str = ""


class Caret(Style):
    """Marks the cell where typed text will go."""


# A cell holds a grapheme cluster. Those that a wide one covers, to its right, have no text.
Cell = tuple[str, Style]
Row = list[Cell]


class Window(NamedTuple):
    width: int
    height: int


class Block(NamedTuple):
    x: int
    y: int
    rows: Sequence[Row]
    only_on: set[Cell] | None  # a row is left out if it would cover any other cell


@lru_cache(maxsize=4096)
def cells(text: str, style: Style) -> Row:
    """The row is shared between callers: never change it."""
    row: Row = []
    for cluster, width in clusters(veil(clean(text)) if veil else clean(text)):
        row += [(cluster, style), *[("", style)] * (width - 1)]
    return row


def hide(secrets: Iterable[str] | None) -> None:
    """Keep these, and all that look like a secret, out of new cells. None hides nothing."""
    if veil.lift() if secrets is None else veil.lower(secrets):
        cells.cache_clear()


class Canvas:
    """It notes what is put where. Anything off the edge is cut, and nothing put may change."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.blocks: list[Block] = []

    def block(self, x: int, y: int, rows: Sequence[Row], only_on: set[Cell] | None = None) -> None:
        self.blocks.append(Block(x, y, rows, only_on))

    def extend(self, blocks: Iterable[Block]) -> None:
        self.blocks += blocks

    def put(self, x: int, y: int, row: Row) -> None:
        self.block(x, y, [row])

    def text(self, x: int, y: int, text: str, style: Style) -> None:
        self.put(x, y, cells(text, style))

    def centre(self, y: int, row: Row, left: int = 0, width: int | None = None) -> None:
        width = self.width if width is None else width
        row = fit(row, width)
        self.put(left + (width - len(row)) // 2, y, row)

    def rows(self, blank: Style) -> list[Row]:
        return [line_of(self.blocks, y, [(" ", blank)] * self.width) for y in range(self.height)]


def line_of(blocks: Iterable[Block], y: int, ground: Row) -> Row:
    """Each block over those before it."""
    line, width = ground[:], len(ground)
    for x, top, rows, only_on in blocks:
        if not (0 <= y - top < len(rows) and (row := rows[y - top])):
            continue
        end = x + len(row)
        if x < 0 or end > width:
            if end <= 0 or x >= width:
                continue
            row, x, end = row[max(-x, 0) :], max(x, 0), min(end, width)
            row = fit(row, end - x, "")
        if only_on:
            if not only_on.issuperset(line[x:end]):
                continue
            row = list(map(_on_background, row, line[x:end]))
        # Part of a wide character cannot be shown.
        if not line[x][0]:
            _blank_cluster(line, x)
        if end < width and not line[end][0]:
            _blank_cluster(line, end)
        line[x:end] = row
    return line


def fit(row: Row, width: int, mark: str = "…") -> Row:
    """The row, cut to `width` if it is longer, and never through a wide character."""
    if row and not row[0][0]:
        _blank_cluster(row := row[:], 0)
    if len(row) <= width:
        return row
    if width < 1:
        return []
    end = width - len(mark)
    if not row[end][0]:
        _blank_cluster(row := row[:], end)
    return [*row[:end], (mark, row[end][1])] if mark else row[:end]


def pad(row: Row, width: int, style: Style) -> Row:
    """Exactly `width` cells."""
    return fit(row, width) + [(" ", style)] * (width - len(row))


def wrap(row: Row, width: int, *, break_words: bool = False) -> list[Row]:
    """Break at spaces where there are any. With `break_words`, a full line has broken a word."""
    lines, width = [], max(1, width)
    while len(row) > width:
        spaces = [x for x in range(1, width + (not break_words)) if row[x][0] == " "]
        if break_words and spaces and spaces[-1] < width // 2 and row[width][0] != " ":
            spaces = []  # a link would have to be broken on the next line anyway
        end = spaces[-1] if spaces else _start_of(row, width) or width
        lines.append(row[:end])
        row = row[end + bool(spaces) :]
    return [*lines, row]


def _on_background(cell: Cell, under: Cell) -> Cell:
    (text, style), background = cell, under[1].background
    return cell if style.background == background else (text, style._replace(background=background))


def _start_of(row: Row, x: int) -> int:
    while x and not row[x][0]:
        x -= 1
    return x


def _blank_cluster(row: Row, inside: int) -> None:
    x = _start_of(row, inside)
    while x <= inside or (x < len(row) and not row[x][0]):
        row[x] = (" ", row[x][1])
        x += 1
