"""A score that can be read from across a room."""

from collections.abc import Sequence

from ..cells.canvas import Canvas, Row, cells, pad
from .lettering import large
from .page import Area
from .theme import Theme

SIDE_COLOURS = "ILSTOZJ"
_LEAST_COLUMN, _MOST_COLUMN = 18, 44
_ROWS = 8  # of a large number and its name
_NAME_COLUMNS = 18


def draw_scoreboard(
    canvas: Canvas, theme: Theme, area: Area, sides: Sequence[tuple[str, int]]
) -> None:
    """Side by side where they fit, and otherwise as a list with the leaders first."""
    if len(sides) > 2:
        sides = sorted(sides, key=lambda side: -side[1])
    column = min(area.width // len(sides), _MOST_COLUMN)
    if column < _LEAST_COLUMN:
        _draw_list(canvas, theme, area, sides)
        return
    numbers = [
        large(str(wins), SIDE_COLOURS[index % len(SIDE_COLOURS)] * len(str(wins)), theme)
        for index, (_, wins) in enumerate(sides)
    ]
    widest = max(len(rows[0]) for rows in numbers) + 4
    scale = max(1, min(column // widest, area.height // _ROWS, 3))
    left, top = area.within(column * len(sides), 5 * scale + 2)[:2]
    for index, ((name, _), number) in enumerate(zip(sides, numbers, strict=True)):
        rows = [cells(name, theme.bold), [], *_enlarged(number, scale)]
        for y, row in enumerate(rows, top):
            canvas.centre(y, row, left + index * column, column)


def _enlarged(rows: list[Row], scale: int) -> list[Row]:
    return [[cell for cell in row for _ in range(scale)] for row in rows for _ in range(scale)]


def _draw_list(canvas: Canvas, theme: Theme, area: Area, sides: Sequence[tuple[str, int]]) -> None:
    rows = [
        pad(cells(name, theme.bold), _NAME_COLUMNS, theme.text) + cells(f"{wins:4}", theme.accent)
        for name, wins in sides[: area.height]
    ]
    if 2 * len(rows) <= area.height:
        rows = [each for row in rows for each in (row, [])]
    canvas.block(*area.within(len(rows[0]), len(rows))[:2], rows)
