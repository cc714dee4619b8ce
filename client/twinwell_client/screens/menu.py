"""A list of things to choose or change."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..drawing.widgets import Area, Hint, columns_row, draw_list, draw_page, paragraph
from ..terminal.canvas import Canvas
from .screen import Screen, moved

_NOTE_ROWS = 3


class Item(NamedTuple):
    label: str
    value: str = ""
    note: str = ""  # shown while it is the chosen one
    enter: Callable[[], None] | None = None
    change: Callable[[int], None] | None = None  # given -1 or 1


def stepped(values: Sequence[Any], value: Any, direction: int) -> Any:
    """The neighbour of `value`: numbers stop at the ends, and anything else goes round."""
    if type(value) is int:
        beyond = [v for v in values if (v - value) * direction > 0]
        return beyond[0 if direction > 0 else -1] if beyond else value
    return values[(values.index(value) + direction) % len(values)]


def shown(value: object) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


class Menu(Screen):
    title = ""
    label_width = 20
    chosen = 0

    def items(self) -> list[Item]:
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        items = self.items()
        changing = [("← →", "change")] if any(item.change for item in items) else []
        return [("↑ ↓", "move"), *changing, ("Enter", "choose"), ("Esc", "back")]

    def draw(self, canvas: Canvas, now: float) -> None:
        self.draw_items(canvas, draw_page(canvas, self.theme, self.title, "", self.hints()))

    def draw_items(self, canvas: Canvas, area: Area) -> None:
        theme, items = self.theme, self.items()
        self.chosen = moved(self.chosen, "", len(items))
        rows = []
        for index, item in enumerate(items):
            value = (
                f"◄ {item.value} ►" if item.change and index == self.chosen else f"  {item.value}"
            )
            width = self.label_width if item.value else area.width - 3
            parts = [(item.label, width, theme.text), (value, len(value) * 2, theme.muted)]
            rows.append(columns_row(parts, theme.text))
        height = min(len(rows), area.height - _NOTE_ROWS)
        draw_list(canvas, theme, area._replace(height=height), rows, self.chosen)
        if items:
            note = paragraph(items[self.chosen].note, theme.muted, area.width - 2)[:_NOTE_ROWS]
            canvas.block(area.x + 1, min(area.y + height + 1, area.bottom - len(note)), note)

    def press(self, name: str, now: float) -> None:
        items = self.items()
        self.chosen = moved(self.chosen, name, len(items))
        if not items:
            return
        item = items[self.chosen]
        if name in ("left", "right") and item.change:
            item.change(1 if name == "right" else -1)
        elif name in ("enter", "space") and item.enter:
            item.enter()
        elif name in ("enter", "space") and item.change:
            item.change(1)
