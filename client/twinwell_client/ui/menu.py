"""A list of things to choose or change."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..cells.canvas import Canvas, Row, cells
from ..drawing.clickable import KeyTarget, RowTarget, Target, clickable
from ..drawing.lists import columns_row, draw_list
from ..drawing.page import Area, draw_rows, draw_split_page, paragraph
from ..drawing.theme import Theme
from .bindings import Binding, Cursor, either, on
from .context import Context
from .intents import Act, Intents
from .screen import Screen

_NOTE_ROWS = 3


class Item(NamedTuple):
    label: str
    value: str = ""
    note: str = ""  # shown while it is the chosen one
    enter: Act | None = None
    change: Callable[[int], Intents] | None = None  # given -1 or 1
    verb: str = ""  # for Enter, if not the menu's own
    preview: Callable[[Theme, int], list[Row]] | None = None  # for beside the list, given its width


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
    enter_means, escape_means = "choose", "back"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.cursor = Cursor()

    def items(self) -> list[Item]:
        raise NotImplementedError

    def bindings(self) -> list[Binding]:
        items = self.items()
        item = items[self.cursor.within(len(items))] if items else Item("")
        change = item.change or (lambda direction: None)
        return [
            self.cursor.binding(len(items)),
            either("left", "right", "change" if any(each.change for each in items) else "", change),
            on("enter space", item.verb or self.enter_means, item.enter or (lambda: change(1))),
            *self.more_bindings(),
            on("escape", self.escape_means, self.back),
        ]

    def more_bindings(self) -> list[Binding]:
        return []

    def click(self, target: Target | None) -> Intents:
        """A row that only leads somewhere is followed at once; a value is first chosen."""
        if not isinstance(target, RowTarget):
            return super().click(target)
        item, self.cursor.index = self.items()[target.row], target.row
        if item.change:
            return item.change(1) if target.row == target.chosen else None
        return item.enter() if item.enter else None

    def draw(self, canvas: Canvas) -> None:
        theme, items = self.theme, self.items()
        item = items[self.cursor.within(len(items))] if items else Item("")
        area, side = draw_split_page(canvas, theme, self.title, "", self.hints(), item.label)
        self.draw_items(canvas, area, with_note=not side)
        if side:
            shown = item.preview(theme, side.width) if item.preview else []
            notes = [paragraph(item.note, theme.text, side.width)] if item.note else []
            about = [paragraph(self.about, theme.muted, side.width)] if self.about else []
            parts = filter(None, [shown, *notes, *about])
            draw_rows(canvas, side, [row for part in parts for row in [*part, []]])

    def draw_items(self, canvas: Canvas, area: Area, *, with_note: bool = True) -> None:
        theme, items = self.theme, self.items()
        chosen, rows = self.cursor.within(len(items)), []
        for index, item in enumerate(items):
            width = self.label_width if item.value else area.width - 3
            value = cells(f"  {item.value}", theme.muted)
            if item.change and index == chosen:
                less = clickable(cells("◄ ", theme.muted), KeyTarget("left"))
                value = less + cells(f"{item.value} ►", theme.muted)
            rows.append(columns_row([(item.label, width, theme.text)], theme.text) + value)
        height = min(len(rows), area.height - _NOTE_ROWS if with_note else area.height)
        draw_list(canvas, theme, area._replace(height=height), rows, chosen)
        if items and with_note:
            note = paragraph(items[chosen].note, theme.muted, area.width - 2)[:_NOTE_ROWS]
            canvas.block(area.x + 1, min(area.y + height + 1, area.bottom - len(note)), note)


class Picker(Menu):
    """A menu whose items do not change."""

    label_width = 10

    def __init__(self, context: Context, title: str, items: list[Item]) -> None:
        super().__init__(context)
        self.title, self._items = title, items

    def items(self) -> list[Item]:
        return self._items
