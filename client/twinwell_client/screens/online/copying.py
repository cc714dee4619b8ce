"""A result as text with its link, for a chat. It is shown too, as a terminal may not copy it."""

from collections.abc import Iterator

from ...cells.canvas import Canvas, cells, wrap
from ...drawing.page import draw_page
from ...drawing.scrolling import draw_scrolled
from ...ui.bindings import Binding, on, scrolling
from ...ui.context import Context
from ...ui.intents import Copy, Intents, Share
from ...ui.screen import Screen


class Copied(Screen):
    def __init__(
        self, context: Context, title: str, text: str, key: str, kind: str, id: int
    ) -> None:
        """The last three are as for `results_link`."""
        super().__init__(context)
        self._title, self._text = title, text
        self._link = context.connection.results_link(key, kind, id) if context.connection else ""

    def opened(self) -> Iterator[Intents]:
        yield Copy(f"{self._text}\n{self._link}".rstrip())
        yield Share(self._text, self._link) if self._link else None

    def bindings(self) -> list[Binding]:
        return [scrolling(self.scroll), on("escape enter", "back", self.back)]

    def draw(self, canvas: Canvas) -> None:
        theme, note = self.theme, self.context.copied
        note += "" if theme.for_fingers else " Or select it here."
        area = draw_page(canvas, theme, self._title, note, self.hints())
        area = area._replace(x=area.x + 1, width=area.width - 2)
        rows = [
            x for line in self._text.splitlines() for x in wrap(cells(line, theme.text), area.width)
        ]
        if not self.context.settings.hide_secrets:
            rows += wrap(cells(self._link, theme.good), area.width, break_words=True)
        draw_scrolled(canvas, theme, area, rows, self.scroll)
