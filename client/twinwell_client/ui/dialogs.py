"""Small screens that stand over another: a message, a question, a line of text."""

import re
from collections.abc import Callable, Sequence

from ..cells.canvas import Canvas, Row
from ..cells.keys import Paste, Phase
from ..cells.veil import veil
from ..controls.control import Control
from ..drawing.chat import entry_row
from ..drawing.overlays import draw_dialog
from ..drawing.page import TEXT_WIDTH, Flowing, prose
from .bindings import Binding, on
from .context import Context
from .intents import Act, Intents, Notify
from .line_editor import LineEditor
from .screen import Pop, Screen

_QUOTED = re.compile(r"""(?<!\w)['"].*(?= is not )""")  # as an error repeats what was typed


class Dialog(Screen):
    overlay = True
    title = ""

    def rows(self, width: int) -> Sequence[Flowing]:
        """`width` is the most that fits."""
        raise NotImplementedError

    def draw(self, canvas: Canvas) -> None:
        rows = self.rows(canvas.width - 4)
        draw_dialog(canvas, self.theme, self.title, rows, self.hints(), scroll=self.scroll)


class Message(Dialog):
    def __init__(self, context: Context, title: str, text: str, then: Act = lambda: None) -> None:
        super().__init__(context)
        self.title, self.text, self._then = title, text, then

    def back(self) -> Intents:
        return [Pop(self), self._then()]

    def bindings(self) -> list[Binding]:
        return [on("escape enter", "back", self.back)]

    def rows(self, width: int) -> Sequence[Flowing]:
        return [prose(self.text, self.theme.text)]


class Confirm(Message):
    def __init__(self, context: Context, title: str, text: str, verb: str, act: Act) -> None:
        super().__init__(context, title, text)
        self._verb, self._act = verb, act

    def bindings(self) -> list[Binding]:
        return [
            on("enter y", self._verb, lambda: [self.back(), self._act()]),
            on("escape n", "cancel", self.back),
        ]


class Typing(Dialog):
    """A dialog with a line being edited."""

    takes_text = True
    secret = False
    public = True  # whether it is meant for text that a stream may show

    def __init__(self, context: Context, line: LineEditor) -> None:
        super().__init__(context)
        self.line = line

    @property
    def is_masked(self) -> bool:
        """Half a secret has no shape yet, so under the veil only `public` lines are shown."""
        return self.secret or (bool(veil) and (not self.public or veil.covers(self.line.text)))

    def control(self, control: Control) -> Intents:
        if not (key := control.key) or key.phase is Phase.RELEASE:
            return super().control(control)
        if key.text:
            return self._edit(self.line.insert, key.text)
        return [self._edit(self.line.press, key.name), super().control(control)]

    def paste(self, paste: Paste) -> Intents:
        if paste.whole_line:
            self.line.clear()
        return self._edit(self.line.insert, paste.text)

    def _edit(self, edit: Callable[[str], None], text: str) -> Intents:
        try:
            edit(text)
        except ValueError as error:
            return Notify(str(error))
        return None

    def entry(self, width: int) -> Row:
        before, after = self.line.before, self.line.after
        if self.is_masked:
            before, after = "*" * len(before), "*" * len(after)
        return entry_row(before, after, self.theme, width)


class Prompt(Typing):
    """`accept` may raise ValueError, which is shown so that the player can try again."""

    def __init__(
        self,
        context: Context,
        title: str,
        question: str,
        accept: Callable[[str], Intents],
        text: str = "",
        *,
        secret: bool = False,
        public: bool = False,
        cancelled: Act = lambda: None,
    ) -> None:
        super().__init__(context, LineEditor(text))
        self.title, self._question, self._accept, self.secret = title, question, accept, secret
        self.public, self._cancelled, self._error = public, cancelled, ""

    def back(self) -> Intents:
        return [Pop(self), self._cancelled()]

    def bindings(self) -> list[Binding]:
        return [on("enter", "accept", self._submit), on("escape", "cancel", self.back)]

    def rows(self, width: int) -> Sequence[Flowing]:
        theme = self.theme
        rows = [prose(self._question, theme.muted), [], self.entry(min(width, TEXT_WIDTH))]
        return [*rows, prose(self._error, theme.bad)] if self._error else rows

    def _submit(self) -> Intents:
        try:
            return [Pop(self), self._accept(self.line.text)]
        except ValueError as error:
            self._error = _QUOTED.sub("that", str(error)) if self.is_masked else str(error)
            return None
