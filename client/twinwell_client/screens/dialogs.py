"""Small screens that stand over another: help, a question, a line of text."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..drawing.guide import IN_FULL, keyboard_mode
from ..drawing.widgets import Hint, columns_row, draw_dialog, entry_row, paragraph
from ..terminal.canvas import Canvas, Row
from ..terminal.keys import Key, Paste, Phase
from .screen import Screen

if TYPE_CHECKING:
    from .shell import Shell

_EVERYWHERE = [("Ctrl-C", "quit"), ("Ctrl-Z", "suspend"), ("Ctrl-L", "redraw")]


class Help(Screen):
    overlay = True

    def __init__(self, shell: "Shell", subject: Screen) -> None:
        super().__init__(shell)
        self._subject = subject

    def draw(self, canvas: Canvas, now: float) -> None:
        theme = self.theme
        keys = [
            columns_row(
                [
                    (key.replace("Sh←", "Shift←"), -7, theme.accent),
                    (
                        IN_FULL.get(meaning, meaning) if self._subject.has_well else meaning,
                        21,
                        theme.text,
                    ),
                ],
                theme.text,
            )
            for key, meaning in self._subject.hints() + _EVERYWHERE
        ]
        half = (len(keys) + 1) // 2
        rows = [left + right for left, right in zip(keys[:half], [*keys[half:], []], strict=False)]
        about = [*paragraph(self._subject.about, theme.text), []] if self._subject.about else []
        if self._subject.has_well:
            rows += [[], *paragraph(keyboard_mode(self.shell.console.key_release), theme.muted)]
        draw_dialog(canvas, theme, "Help", about + rows, [("Any key", "closes this")])

    def press(self, name: str, now: float) -> None:
        if name != "shift":
            self.back()


class Confirm(Screen):
    overlay = True

    def __init__(
        self, shell: "Shell", title: str, text: str, verb: str, act: Callable[[], None]
    ) -> None:
        super().__init__(shell)
        self._title, self._text, self._verb, self._act = title, text, verb, act

    def hints(self) -> list[Hint]:
        return [("Enter", self._verb), ("Esc", "cancel")]

    def draw(self, canvas: Canvas, now: float) -> None:
        rows = paragraph(self._text, self.theme.text)
        draw_dialog(canvas, self.theme, self._title, rows, self.hints())

    def press(self, name: str, now: float) -> None:
        if name in ("enter", "y", "n"):
            self.back()
        if name in ("enter", "y"):
            self._act()


class Message(Screen):
    overlay = True

    def __init__(self, shell: "Shell", title: str, text: str) -> None:
        super().__init__(shell)
        self._title, self._text = title, text

    def draw(self, canvas: Canvas, now: float) -> None:
        rows = paragraph(self._text, self.theme.text)
        draw_dialog(canvas, self.theme, self._title, rows, self.hints())

    def press(self, name: str, now: float) -> None:
        if name == "enter":
            self.back()


class Typing(Screen):
    """A screen with a line being edited."""

    overlay = True
    takes_text = True

    def __init__(self, shell: "Shell", text: str = "") -> None:
        super().__init__(shell)
        shell.console.set_typing(text)

    def key(self, key: Key, now: float) -> None:
        if key.phase is not Phase.RELEASE:
            self.shell.console.edit(key)
        super().key(key, now)

    def paste(self, paste: Paste) -> None:
        self.shell.console.edit(paste)

    def close(self, *, on_purpose: bool) -> None:
        self.shell.console.set_typing(None)

    def entry(self, width: int, *, secret: bool = False) -> Row:
        line = self.shell.console.line
        text = "*" * len(line.text) if secret else line.text
        return entry_row(text, line.cursor_position, self.theme, width)


class Prompt(Typing):
    """`accept` may raise ValueError, which is shown so that the player can try again."""

    def __init__(
        self,
        shell: "Shell",
        title: str,
        question: str,
        accept: Callable[[str], None],
        text: str = "",
        *,
        secret: bool = False,
    ) -> None:
        super().__init__(shell, text)
        self._title, self._question, self._accept, self._secret = title, question, accept, secret
        self._error = ""

    def draw(self, canvas: Canvas, now: float) -> None:
        theme = self.theme
        rows = [*paragraph(self._question, theme.muted), [], self.entry(60, secret=self._secret)]
        rows += paragraph(self._error, theme.bad) if self._error else []
        draw_dialog(canvas, theme, self._title, rows, [("Enter", "accept"), ("Esc", "cancel")])

    def press(self, name: str, now: float) -> None:
        if name == "enter":
            text = self.shell.console.line.text
            self.back()
            try:
                self._accept(text)
            except ValueError as error:
                self._error = str(error)
                self.shell.console.set_typing(text)
                self.shell.push(self)
