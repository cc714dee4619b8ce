"""Setting practice up, and taking a position away."""

from collections.abc import Callable

from twinwell_engine import Rules

from ...cells.canvas import Canvas
from ...drawing.page import Area, draw_page, paragraph
from ...drawing.scrolling import draw_scrolled
from ...training.fumen import parse_board
from ...training.position import Position, Setup, parse_queue
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Prompt
from ...ui.intents import Copy, Intents
from ...ui.menu import Item, Menu, shown, stepped
from ...ui.screen import Push, Screen

_RATES = (0, 5, 10, 15, 20, 30, 40, 50, 60, 80, 100, 120, 150, 200, 300)
_BOARD = "Paste a fumen or a link to one. Leave it blank for an empty well."
_QUEUE = "The pieces as letters, such as TILJ. Random ones follow them."


class PracticeMenu(Menu):
    title = "Practice"
    label_width = 10
    enter_means = "set"

    def __init__(
        self,
        context: Context,
        rules: Rules,
        setup: Callable[[], Setup],
        change: Callable[[Setup], Intents],
    ) -> None:
        super().__init__(context)
        self._rules, self._setup, self._change = rules, setup, change

    def items(self) -> list[Item]:
        setup = self._setup()
        rows, queue, _ = position = setup.position

        def asking(title: str, question: str, read: Callable[[str], Position]) -> Intents:
            return Push(
                Prompt(
                    self.context, title, question, lambda text: self._go_to(read(text)), public=True
                )
            )

        def with_queue(text: str) -> Position:
            return Position(rows, parse_queue(text))

        def change_rate(direction: int) -> Intents:
            return self._change(setup._replace(garbage=stepped(_RATES, setup.garbage, direction)))

        return [
            Item(
                "Board",
                f"{len(rows)} high" if rows else "empty",
                _BOARD,
                lambda: asking("Board", _BOARD, lambda text: position.on(parse_board(text))),
            ),
            Item("Queue", queue or "random", _QUEUE, lambda: asking("Queue", _QUEUE, with_queue)),
            Item(
                "Gravity",
                shown(setup.gravity),
                "When it is off, a piece waits until you drop it.",
                change=lambda _: self._change(setup._replace(gravity=not setup.gravity)),
            ),
            Item("Garbage", setup.garbage_in_words, "In attacks of 1 to 4.", change=change_rate),
        ]

    def _go_to(self, position: Position) -> Intents:
        position.check(self._rules)
        return self._change(self._setup()._replace(position=position))


class Copied(Screen):
    """The fumen has whole rows to itself, so that it can be selected where copying is barred."""

    def __init__(self, context: Context, fumen: str) -> None:
        super().__init__(context)
        self._fumen = fumen

    def opened(self) -> Intents:
        return Copy(self._fumen)

    def bindings(self) -> list[Binding]:
        return [on("escape enter", "back", self.back)]

    def draw(self, canvas: Canvas) -> None:
        theme = self.theme
        area = draw_page(canvas, theme, "Fumen", "", self.hints())
        text = self.context.copied + ("" if theme.for_fingers else " Or select it with Shift held.")
        advice = paragraph(text, theme.muted, area.width)
        canvas.block(area.x, area.y + 1, advice)
        top = area.y + len(advice) + 2
        place = Area(0, top, canvas.width, area.bottom - top)
        if len(self._fumen) > place.width * place.height:
            place = place._replace(width=place.width - 1)  # for the marks
        rows = paragraph(self._fumen, theme.bold, place.width)
        draw_scrolled(canvas, theme, place, rows, self.scroll)
