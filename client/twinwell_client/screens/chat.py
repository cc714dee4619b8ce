"""Chat, with its line being edited and what has been said."""

from twinwell_protocol.limits import MAX_CHAT_CHARACTERS
from twinwell_protocol.messages import Say
from twinwell_protocol.text import tidy

from ..drawing.widgets import chat_rows, draw_dialog
from ..net.session import Session
from ..terminal.canvas import Canvas, cells
from .dialogs import Typing
from .shell import Shell

_ROWS = 7
_MOST_COLUMNS = 96
_SCROLL = {"up": 1, "down": -1, "pageup": _ROWS, "pagedown": -_ROWS}


class ChatBox(Typing):
    """Over a round it stands at the top, where it hides the least of the wells."""

    def __init__(self, shell: Shell, session: Session, *, on_top: bool = False) -> None:
        super().__init__(shell, session.unsent_chat)
        self._session = session
        self._on_top = on_top
        self._scrolled = 0

    def draw(self, canvas: Canvas, now: float) -> None:
        theme, width = self.theme, min(canvas.width - 4, _MOST_COLUMNS)
        rows = chat_rows(self._session.chat, theme, width, _ROWS, self._scrolled)
        rows = (
            [[]] * (_ROWS - len(rows)) + rows + [cells("> ", theme.accent) + self.entry(width - 2)]
        )
        hints = [("Enter", "send"), ("↑ ↓", "scroll"), ("Esc", "close")]
        title = f"Chat, {self._scrolled} newer" if self._scrolled else "Chat"
        draw_dialog(canvas, theme, title, rows, hints, height=0 if self._on_top else 1)

    def close(self, *, on_purpose: bool) -> None:
        self._session.unsent_chat = self.shell.console.line.text
        super().close(on_purpose=on_purpose)

    def press(self, name: str, now: float) -> None:
        text = tidy(self.shell.console.line.text)
        if name == "tab" or (name == "enter" and not text):
            self.back()
        elif name == "enter" and len(text) > MAX_CHAT_CHARACTERS:
            self.shell.notify(
                f"a line is at most {MAX_CHAT_CHARACTERS} characters, not {len(text)}"
            )
        elif name == "enter" and self._session.online:
            self._session.send(Say(text))
            self._scrolled = 0
            self.shell.console.set_typing("")
        elif name in _SCROLL:
            oldest = len(self._session.chat) - 1
            self._scrolled = max(0, min(self._scrolled + _SCROLL[name], oldest))
