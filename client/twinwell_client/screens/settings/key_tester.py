"""Where held keys come from, and each press and release as the game sees it."""

from collections import deque

from ...cells.canvas import Canvas, cells
from ...cells.keys import Paste, Phase, label
from ...controls.control import Control
from ...drawing.page import draw_page, flowed, paragraph
from ...drawing.tables import Field, table
from ...profile.keys import CONTROLS
from ...profile.settings import time_text
from ...ui.context import Context
from ...ui.intents import Intents, WakeAt, Watch
from ...ui.screen import Screen

_KEPT = 30
_COLUMNS = (("", 8), ("", 16), ("", 40))


class KeyTester(Screen):
    about = "Hold a key and let it go. With held keys, each press is followed by its release."

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._down: dict[str, float] = {}
        self._events: deque[list[Field]] = deque(maxlen=_KEPT)

    @property
    def is_playing(self) -> bool:
        return True

    def draw(self, canvas: Canvas) -> None:
        context, theme = self.context, self.theme
        source = context.key_source.name if context.held_keys else "taps only"
        area = draw_page(canvas, theme, "Key tester", "", self.hints())
        rows = [
            cells("Source: ", theme.muted) + cells(source, theme.bold),
            *paragraph(context.keyboard_mode, theme.muted, area.width - 2),
            [],
            cells("Down: ", theme.muted) + cells(" ".join(map(label, self._down)), theme.good),
            [],
        ]
        events = table(_COLUMNS, self._events, theme, area.width - 1).rows
        rows += events or [cells("Press any key.", theme.text)]
        canvas.block(area.x + 1, area.y, flowed(rows, area.width - 1)[: area.height])

    def control(self, control: Control) -> Intents:
        if not (key := control.key):
            return super().control(control)
        name, now = control.source, self.context.now
        shown = "".join(part.title() + "+" for part in key.modifiers.split("+")[:-1]) + label(name)
        if key.phase is Phase.PRESS:
            if key.name == "escape":
                return self.back()
            if self.context.held_keys:
                self._down[name] = now
            self._note("press", shown, CONTROLS.get(control.name, ""))
            return Watch(key)
        if key.phase is Phase.RELEASE and (since := self._down.pop(name, None)) is not None:
            held = f"held for {time_text(round((now - since) * 1000))}"
            self._note("release", shown, "a tap: it was not seen held" if key.tapped else held)
            return WakeAt(now)
        return None

    def paste(self, paste: Paste) -> None:
        self._note("paste", "", "never a move")

    def lose_keys(self) -> None:
        self._down.clear()

    def _note(self, what: str, name: str, remark: str) -> None:
        theme = self.theme
        self._events.appendleft([(what, theme.text), (name, theme.accent), (remark, theme.muted)])
