"""Help: the keys of the screen below, and on every screen the keys of the game and its garbage."""

from twinwell_engine import Rules

from ..cells.canvas import Canvas, Row, Window, cells, pad
from ..controls.control import Control, Device
from ..drawing.clickable import HintTarget, Target
from ..drawing.guide import garbage_rows, in_full, move_hints
from ..drawing.overlays import draw_dialog
from ..drawing.page import Area, Hint, flowed, hint_rows, paragraph
from ..drawing.scrolling import draw_scrolled
from ..drawing.tables import columns_row
from ..drawing.windows import USUAL_SIZE
from .bindings import Binding, on, scrolling
from .context import Context
from .intents import Intents
from .screen import Screen

_IN_A_TERMINAL = [("Ctrl-C", "quit"), ("Ctrl-Z", "suspend"), ("Ctrl-L", "redraw")]
_WIDTH = 72
_DIALOG_FRAME_ROWS = 4
_KEY_WIDTH = 7


class Help(Screen):
    """Keys turn its pages, and any key closes it. For a finger or a gamepad it scrolls."""

    overlay = True

    def __init__(self, context: Context, subject: Screen) -> None:
        super().__init__(context)
        self._subject = subject
        self._page, self._pages = 0, 1
        self._beside_play = False

    @property
    def _by_keys(self) -> bool:
        return self.context.device is Device.KEYS

    def bindings(self) -> list[Binding]:
        if not self._by_keys:
            return [scrolling(self.scroll), on("escape enter ?", "close", self.back)]
        if self._page + 1 < self._pages:
            return [Binding("?", "more"), Binding("Any other key", "closes")]
        return [Binding("Any key", "closes this")]

    def control(self, control: Control) -> Intents:
        # The piece has gone on falling, so a move is too urgent to be spent on closing this.
        plays = self._beside_play and "escape" not in control.in_menus
        if not self._by_keys:
            steers = plays and control.name and control.pressed
            if not steers or (self.scroll.most and {"up", "down"} & {*control.in_menus}):
                return super().control(control)
        elif not control.pressed or not control.in_menus:
            return None
        elif "?" in control.in_menus:
            return self._next_page()
        return [self.back(), self._subject.control(control) if plays else None]

    def click(self, target: Target | None) -> Intents:
        more = self._by_keys and isinstance(target, HintTarget) and target.label == "?"
        return self._next_page() if more else self.back()

    def draw(self, canvas: Canvas) -> None:
        area = self._subject.beside_live_well(Window(canvas.width, canvas.height))
        self._beside_play = area is not None
        if area:
            self._draw_beside(canvas, area)
        else:
            narrow = canvas.width < USUAL_SIZE.width
            sections = self._sections(min(_WIDTH, canvas.width - 4), with_mode=narrow)
            rows = self._this_page(sections, canvas.height - _DIALOG_FRAME_ROWS)
            draw_dialog(canvas, self.theme, "Help", rows, self.hints(), scroll=self.scroll)

    def _next_page(self) -> Intents:
        self._page += 1
        return self.back() if self._page == self._pages else None

    def _draw_beside(self, canvas: Canvas, area: Area) -> None:
        theme, width, height = self.theme, area.width - 2, area.height - 2
        text = Area(area.x + 2, area.y + 1, width - (not self._by_keys), height)
        rows = self._this_page(self._sections(text.width), height)
        frame = [cells("Help", theme.accent), *[[]] * height]
        frame += hint_rows(self.hints(), theme, width)[:1] or [[]]
        edge = cells("│ ", theme.frame)
        canvas.block(area.x, area.y, [edge + pad(row, width, theme.text) for row in frame])
        draw_scrolled(canvas, theme, text, rows, self.scroll)

    def _sections(self, width: int, *, with_mode: bool = False) -> list[list[Row]]:
        """Beside a well there is little room, so what a player needs at once comes first."""
        theme, subject, hints = self.theme, self._subject, self._subject.hints()
        hints = [hint for hint in hints if hint[1] != "help"]
        plays = subject.has_well and any(meaning == "turn" for _, meaning in hints)
        hints = in_full(hints) if plays else hints
        about = paragraph(subject.about, theme.text, width) if subject.about else []
        garbage = garbage_rows(theme, width)
        mode = paragraph(self.context.keyboard_mode, theme.muted, width)
        in_a_game = cells("In a game:", theme.bold)
        if self.context.device is Device.TOUCH:
            steering = [in_a_game, *paragraph(self.context.keyboard_mode, theme.text, width)]
            return [steering, garbage, about] if self._beside_play else [about, steering, garbage]
        mode = mode if subject.has_well or with_mode or not self._by_keys else []
        moves = in_full(move_hints(self.context.shown_keys, Rules()))
        game = [] if plays else [in_a_game, *hint_rows(moves, theme, width)]
        everywhere = _IN_A_TERMINAL if self._by_keys and not self.context.page_server else []
        if self._beside_play:
            own, others = self._keys(hints, width), self._keys(everywhere, width)
            return [own, game, garbage, mode, about, others]
        return [about, self._keys(hints + everywhere, width), game + garbage, mode]

    def _keys(self, hints: list[Hint], width: int) -> list[Row]:
        """In as many columns as fit."""
        theme, widest = self.theme, max((len(meaning) for _, meaning in hints), default=0)
        longest = max([_KEY_WIDTH, *(len(key) for key, _ in hints)])
        keys = [
            columns_row([(key, -longest, theme.accent), (text, widest, theme.text)], theme.text)
            for key, text in hints
        ]
        height = -(-len(keys) // max(1, width // (longest + widest + 2)))
        rows = ([cell for key in keys[y::height] for cell in key][:-1] for y in range(height))
        return flowed(rows, width)

    def _this_page(self, sections: list[list[Row]], height: int) -> list[Row]:
        if not self._by_keys:
            return [row for section in filter(None, sections) for row in ([], *section)][1:]
        pages: list[list[Row]] = []
        for section in filter(None, sections):
            if pages and len(pages[-1]) + 1 + len(section) <= height:
                pages[-1] += [[], *section]
            else:
                pages += [section[top : top + height] for top in range(0, len(section), height)]
        self._pages, self._page = len(pages), min(self._page, len(pages) - 1)
        return pages[self._page]
