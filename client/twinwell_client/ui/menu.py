"""A list of things to choose or change."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..cells.canvas import Canvas, Row
from ..drawing.clickable import RowTarget, StepTarget, Target
from ..drawing.lists import MARGINS, draw_list, list_height
from ..drawing.menu_rows import Labelled, menu_entries
from ..drawing.page import Area, draw_rows, draw_split_page, paragraph
from ..drawing.tables import Table
from ..drawing.theme import Theme
from .bindings import Binding, Button, Cursor, either, on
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
    group: "Callable[[], list[Item]] | None" = None  # rows that take the menu's place on Enter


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
        self.apply: Act | None = None  # in a form: what Enter does on a value
        self._group = ""  # the label of the one that is open

    def items(self) -> list[Item]:
        raise NotImplementedError

    def rows(self) -> list[Item]:
        """Those on show: the items, or the rows of one's group."""
        items = self.items()
        for item in items:
            if item.group and item.label == self._group:
                return item.group()
        self._group = ""
        return [
            item._replace(enter=partial(self._open_group, item.label), verb="open")
            if item.group
            else item
            for item in items
        ]

    @property
    def heading(self) -> str:
        return f"{self.title}: {self._group.rstrip('…')}" if self._group else self.title

    def _open_group(self, label: str) -> None:
        self._group, self.cursor.index, self.scroll.at = label, 0, 0

    def _close_group(self) -> None:
        self.cursor.index = [item.label for item in self.items()].index(self._group)
        self._group, self.scroll.at = "", 0

    def bindings(self) -> list[Binding]:
        items = self.rows()
        item = items[self.cursor.within(len(items))] if items else Item("")
        change = item.change or (lambda direction: None)
        if self.apply and self.theme.for_fingers:  # a tap does what Enter would on each row
            item = Item("", enter=self.apply)
        return [
            self.cursor.binding(len(items)),
            either("left", "right", "change" if any(each.change for each in items) else "", change),
            on("enter space", item.verb or self.enter_means, item.enter or (lambda: change(1))),
            *self.more_bindings(),
            on("escape", "back", self._close_group)
            if self._group
            else on("escape", self.escape_means, self.back),
        ]

    def more_bindings(self) -> list[Binding]:
        return []

    def buttons(self) -> list[Button]:
        """Less what the rows themselves offer."""
        on_rows = ("left", "right") if self.apply else ("left", "right", "enter")
        return [each for each in super().buttons() if each.key not in on_rows]

    def click(self, target: Target | None) -> Intents:
        """A row that only leads somewhere is followed at once; a value is first chosen."""
        if not isinstance(target, RowTarget | StepTarget):
            return super().click(target)
        was_chosen = target.row == self.cursor.index
        item, self.cursor.index = self.rows()[target.row], target.row
        if item.change and isinstance(target, StepTarget):
            return item.change(target.direction)
        has_own_arrows = self.theme.for_fingers and item.enter not in (None, self.apply)
        if item.change and not has_own_arrows:
            return item.change(1) if was_chosen else None
        return item.enter() if item.enter else None

    def draw(self, canvas: Canvas) -> None:
        theme, items = self.theme, self.rows()
        item = items[self.cursor.within(len(items))] if items else Item("")
        area, side = draw_split_page(canvas, theme, self.heading, "", self.hints(), item.label)
        self.draw_items(canvas, area, with_note=not side)
        if side:
            shown = item.preview(theme, side.width) if item.preview else []
            notes = [paragraph(item.note, theme.text, side.width)] if item.note else []
            about = [paragraph(self.about, theme.muted, side.width)] if self.about else []
            parts = filter(None, [shown, *notes, *about])
            draw_rows(canvas, side, [row for part in parts for row in [*part, []]])

    def entries(self, width: int) -> list[list[Row]]:
        """For a list of this width."""
        items = [Labelled(x.label, x.value, x.note, bool(x.change)) for x in self.rows()]
        chosen = self.cursor.within(len(items))
        return menu_entries(items, chosen, self.theme, width - MARGINS, self.label_width)

    def draw_items(self, canvas: Canvas, area: Area, *, with_note: bool = True) -> None:
        theme, entries = self.theme, self.entries(area.width)
        chosen, notes = self.cursor.index, []
        if with_note and not theme.for_fingers:
            notes = [paragraph(item.note, theme.muted, area.width - 2) for item in self.rows()]
        for_notes = min(max(_NOTE_ROWS, *map(len, notes)), area.height // 2) if notes else 0
        height = min(list_height(theme, entries), area.height - for_notes)
        listed = Table([], entries)
        draw_list(canvas, theme, area._replace(height=height), listed, chosen, self.scroll)
        if notes:
            note = notes[chosen][: area.height - height]
            canvas.block(area.x + 1, min(area.y + height + 1, area.bottom - len(note)), note)


class Picker(Menu):
    """A menu whose items do not change."""

    label_width = 10

    def __init__(self, context: Context, title: str, items: list[Item]) -> None:
        super().__init__(context)
        self.title, self._items = title, items

    def items(self) -> list[Item]:
        return self._items
