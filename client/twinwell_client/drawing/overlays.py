"""What is drawn over a screen: dialogs and notices."""

from collections.abc import Sequence

from ..cells.canvas import Canvas, pad
from .page import TEXT_WIDTH, Area, Flowing, Hint, draw_box, flowed, hint_rows, paragraph
from .scrolling import Scroll, draw_scrolled
from .theme import Theme
from .windows import USUAL_SIZE


def draw_dialog(
    canvas: Canvas,
    theme: Theme,
    title: str,
    content: Sequence[Flowing],
    hints: Sequence[Hint],
    height: float = 0.5,
    scroll: Scroll | None = None,
) -> None:
    """`height` places it: 0 at the top, 1 at the bottom. What is too high scrolls."""
    rows = flowed(content, canvas.width - 4)
    width = min(canvas.width - 4, max([TEXT_WIDTH, *map(len, rows)]))
    keys = [[], *hint_rows(hints, theme, width)] if hints else []
    shown = min(len(rows), canvas.height - len(keys) - 2)
    high = shown + len(keys) + 2
    x, y = (canvas.width - width - 4) // 2, int((canvas.height - high) * height)
    inside = draw_box(canvas, theme, Area(x, y, width + 4, high), title, airy=False)
    draw_scrolled(canvas, theme, inside._replace(height=shown), rows, scroll or Scroll())
    canvas.block(inside.x, inside.y + shown, keys)


def draw_notice(canvas: Canvas, theme: Theme, text: str, most_rows: int) -> None:
    """A narrow window gives it more rows, to say as much."""
    style = theme.filled("warn")
    most_rows = max(most_rows, most_rows * USUAL_SIZE.width // canvas.width)
    rows = paragraph(f" {text}", style, canvas.width)[:most_rows]
    canvas.block(0, 0, [pad(row, canvas.width, style) for row in rows])


def draw_too_small(canvas: Canvas, theme: Theme, needed: str) -> None:
    text = f"Window too small: Twinwell needs {needed}, and this is {canvas.width}x{canvas.height}."
    rows = paragraph(text, theme.warn, max(2, canvas.width))
    for y, row in enumerate(rows, max(0, (canvas.height - len(rows)) // 2)):
        canvas.centre(y, row)
