"""Help: the keys of the screen below, and on every screen the keys of the game and its garbage."""

from twinwell_engine import Rules

from ..cells.canvas import Canvas, Row, Window, cells, pad
from ..controls.control import Control
from ..drawing.clickable import HintTarget, Target
from ..drawing.guide import garbage_rows, in_full, move_hints
from ..drawing.lists import columns_row
from ..drawing.overlays import draw_dialog
from ..drawing.page import Area, Hint, hint_rows, paragraph
from .bindings import Binding
from .context import Context
from .intents import Intents
from .screen import Screen

_IN_A_TERMINAL = [("Ctrl-C", "quit"), ("Ctrl-Z", "suspend"), ("Ctrl-L", "redraw")]
_WIDTH = 72
_DIALOG_FRAME_ROWS = 4
_KEY_WIDTH = 7


class Help(Screen):
    overlay = True

    def __init__(self, context: Context, subject: Screen) -> None:
        super().__init__(context)
        self._subject = subject
        self._page, self._pages = 0, 1
        self._beside_play = False

    def bindings(self) -> list[Binding]:
        if self._page + 1 < self._pages:
            return [Binding("?", "more"), Binding("Any other key", "closes")]
        return [Binding("Any key", "closes this")]

    def control(self, control: Control) -> Intents:
        if not control.pressed or not control.in_menus:
            return None
        if "?" in control.in_menus:
            return self._next_page()
        # The piece has gone on falling, so a move is too urgent to be spent on closing this.
        plays = self._beside_play and "escape" not in control.in_menus
        return [self.back(), self._subject.control(control) if plays else None]

    def click(self, target: Target | None) -> Intents:
        more = isinstance(target, HintTarget) and target.label == "?"
        return self._next_page() if more else self.back()

    def draw(self, canvas: Canvas) -> None:
        area = self._subject.beside_live_well(Window(canvas.width, canvas.height))
        self._beside_play = area is not None
        if area:
            self._draw_beside(canvas, area)
        else:
            sections = self._sections(_WIDTH)
            rows = self._this_page(sections, canvas.height - _DIALOG_FRAME_ROWS)
            draw_dialog(canvas, self.theme, "Help", rows, self.hints())

    def _next_page(self) -> Intents:
        self._page += 1
        return self.back() if self._page == self._pages else None

    def _draw_beside(self, canvas: Canvas, area: Area) -> None:
        theme, width, height = self.theme, area.width - 2, area.height - 2
        rows = self._this_page(self._sections(width), height)
        rows += [[]] * (height - len(rows))
        rows = [cells("Help", theme.accent), *rows, *hint_rows(self.hints(), theme, width)[:1]]
        edge = cells("│ ", theme.frame)
        canvas.block(area.x, area.y, [edge + pad(row, width, theme.text) for row in rows])

    def _sections(self, width: int) -> list[list[Row]]:
        """Beside a well there is little room, so what a player needs at once comes first."""
        theme, subject, hints = self.theme, self._subject, self._subject.hints()
        hints = [hint for hint in hints if hint[1] != "help"]
        plays = subject.has_well and any(meaning == "turn" for _, meaning in hints)
        hints = in_full(hints) if plays else hints
        about = paragraph(subject.about, theme.text, width) if subject.about else []
        garbage = garbage_rows(theme, width)
        mode = paragraph(self.context.keyboard_mode, theme.muted, width) if subject.has_well else []
        moves = in_full(move_hints(self.context.shown_keys, Rules()))
        game = [] if plays else [cells("In a game:", theme.bold), *hint_rows(moves, theme, width)]
        everywhere = [] if self.context.page_server else _IN_A_TERMINAL
        if self._beside_play:
            own, others = self._keys(hints, width), self._keys(everywhere, width)
            return [own, game, garbage, mode, about, others]
        return [about, self._keys(hints + everywhere, width), game + garbage, mode]

    def _keys(self, hints: list[Hint], width: int) -> list[Row]:
        """In as many columns as fit."""
        theme, widest = self.theme, max((len(meaning) for _, meaning in hints), default=0)
        keys = [
            columns_row([(key, -_KEY_WIDTH, theme.accent), (text, widest, theme.text)], theme.text)
            for key, text in hints
        ]
        height = -(-len(keys) // max(1, width // (_KEY_WIDTH + widest + 2)))
        return [[cell for key in keys[y::height] for cell in key][:-1] for y in range(height)]

    def _this_page(self, sections: list[list[Row]], height: int) -> list[Row]:
        pages: list[list[Row]] = []
        for section in filter(None, sections):
            if pages and len(pages[-1]) + 1 + len(section) <= height:
                pages[-1] += [[], *section]
            else:
                pages += [section[top : top + height] for top in range(0, len(section), height)]
        self._pages, self._page = len(pages), min(self._page, len(pages) - 1)
        return pages[self._page]
