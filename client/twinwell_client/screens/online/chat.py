"""Chat, with its line being edited and what has been said."""

from twinwell_protocol.limits import MAX_CHAT_CHARACTERS
from twinwell_protocol.messages import Chat, Say
from twinwell_protocol.text import tidy

from ...cells.canvas import Canvas, cells
from ...drawing.chat import chat_rows, whole_chat
from ...drawing.overlays import draw_dialog
from ...drawing.page import Area
from ...drawing.scrolling import Scroll, draw_scrolled
from ...ui.bindings import Binding, Button, either, on
from ...ui.dialogs import Typing
from ...ui.intents import Intents, Notify, Send
from .shared import Shared

_ROWS = 7
_MOST_COLUMNS = 96


class ChatBox(Typing):
    """Over a round it stands at the top, where it hides the least of the wells."""

    def __init__(self, shared: Shared, *, on_top: bool = False) -> None:
        super().__init__(shared.context, shared.draft)
        self._session = shared.connection.session
        self._on_top = on_top
        self._scrolled = 0  # in lines of chat, by keys
        self.scroll = Scroll(from_end=True)

    def bindings(self) -> list[Binding]:
        return [
            on("enter", "send", self._send),
            either("up", "down", "scroll", self._scroll),
            either("pageup", "pagedown", "", lambda direction: self._scroll(direction * _ROWS)),
            on("escape tab", "close", self.back),
        ]

    def buttons(self) -> list[Button]:
        return [each for each in super().buttons() if each.key not in ("up", "down")]

    def draw(self, canvas: Canvas) -> None:
        theme, width = self.theme, min(canvas.width - 4, _MOST_COLUMNS)
        chat = self._session.chat
        waiting = () if self._session.online else chat.unsent
        lines = [*chat, *(Chat(f"Not sent yet: {line.text}") for line in waiting)]
        entry = cells("> ", theme.accent) + self.entry(width - 2)
        title = f"Chat, {self._scrolled} newer" if self._scrolled else "Chat"
        height = canvas.height - 3 if theme.for_fingers and not self._on_top else _ROWS
        rows = [] if theme.for_fingers else chat_rows(lines, theme, width, height, self._scrolled)
        rows = [[]] * (height - len(rows)) + rows + [entry]
        draw_dialog(canvas, theme, title, rows, self.hints(), height=0 if self._on_top else 1)
        if theme.for_fingers:
            said = whole_chat(lines, theme, width)
            shown = min(height, len(said))
            area = Area((canvas.width - width) // 2, 1 + height - shown, width, shown)
            draw_scrolled(canvas, theme, area, said, self.scroll)

    def _send(self) -> Intents:
        if not (text := tidy(self.line.text)):
            return self.back()
        if len(text) > MAX_CHAT_CHARACTERS:
            return Notify(f"a line is at most {MAX_CHAT_CHARACTERS} characters, not {len(text)}")
        self._scrolled, self.scroll = 0, Scroll(from_end=True)
        self.line.clear()
        return Send(Say(text))

    def _scroll(self, lines: int) -> None:
        self._scrolled = max(0, min(self._scrolled - lines, len(self._session.chat) - 1))
