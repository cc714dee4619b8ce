"""What is drawn over a screen: dialogs and notices."""

from collections.abc import Sequence

from ..cells.canvas import Canvas, Row, pad
from .page import TEXT_WIDTH, Area, Hint, draw_box, draw_rows, hint_rows, paragraph
from .theme import Theme


def draw_dialog(
    canvas: Canvas,
    theme: Theme,
    title: str,
    rows: Sequence[Row],
    hints: Sequence[Hint],
    height: float = 0.5,
) -> None:
    """`height` places it: 0 at the top, 1 at the bottom."""
    width = min(canvas.width - 4, max(TEXT_WIDTH, *map(len, rows)))
    body = [*rows, [], *hint_rows(hints, theme, width)] if hints else rows
    x, y = (canvas.width - width - 4) // 2, int(max(0, canvas.height - len(body) - 2) * height)
    draw_rows(
        canvas,
        draw_box(canvas, theme, Area(x, y, width + 4, len(body) + 2), title, airy=False),
        body,
    )


def draw_notice(canvas: Canvas, theme: Theme, text: str, most_rows: int) -> None:
    style = theme.filled("warn")
    rows = paragraph(f" {text}", style, canvas.width)[:most_rows]
    canvas.block(0, 0, [pad(row, canvas.width, style) for row in rows])


def draw_too_small(canvas: Canvas, theme: Theme, needed: str) -> None:
    text = f"Window too small: Twinwell needs {needed}, and this is {canvas.width}x{canvas.height}."
    rows = paragraph(text, theme.warn, max(2, canvas.width))
    for y, row in enumerate(rows, max(0, (canvas.height - len(rows)) // 2)):
        canvas.centre(y, row)
