"""The stack of screens: keys go to the top one, and it is drawn when anything changes."""

import asyncio
from pathlib import Path
from time import perf_counter

import trio

from ..controls.sound import Speaker
from ..drawing.arena import MIN_HEIGHT, MIN_WIDTH
from ..drawing.theme import Theme
from ..drawing.widgets import paragraph
from ..settings.values import Settings
from ..terminal.canvas import Canvas, pad
from ..terminal.colors import detect_depth, locale_is_utf8
from ..terminal.console import Console
from ..terminal.decoder import Event, Report
from ..terminal.keys import Key, Paste, Phase
from .dialogs import Confirm, Help
from .screen import NEVER, Screen

_NOTICE_SECONDS = 6.0
_AFTER_MOVE_SECONDS = 0.004
_TIMER_SLACK = 0.0005  # timers may fire early, and would then find nothing due


class Shell:
    def __init__(
        self, console: Console, tasks: trio.Nursery, settings: Settings, config_path: Path
    ) -> None:
        self.console = console
        self.tasks = tasks
        self.config_path = config_path
        self.speaker = Speaker()
        self.stack: list[Screen] = []
        self.status = ""  # shown for as long as it is set
        self._notice, self._notice_until = "", 0.0
        self._drawn_alone: Screen | None = None  # the top screen, if it is drawn and uncovered
        self._quit_question: Screen | None = None
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = NEVER
        self.configure(settings)
        console.on_event, console.on_redraw = self._on_event, self.refresh

    def configure(self, settings: Settings) -> None:
        self.settings = settings
        depth = detect_depth() if settings.colors == "auto" else settings.colors
        self.theme = Theme(
            settings.theme,
            depth,
            ghost=settings.ghost,
            effects=settings.effects,
            large=settings.large_wells,
        )
        unicode = {"unicode": True, "ascii": False}.get(settings.characters, locale_is_utf8())
        self.console.painter.unicode = unicode
        self.console.painter.forget()
        self.speaker.set_volume(settings.volume)

    def push(self, screen: Screen) -> None:
        if self.stack:
            self.stack[-1].lose_keys()
        self.stack.append(screen)
        self.invalidate()

    def pop(self, screen: Screen, *, on_purpose: bool = True) -> None:
        """Take it off, with any above it. The program ends with the last screen."""
        while screen in self.stack:
            self.stack.pop().close(on_purpose=on_purpose)
        if self.stack:
            self.invalidate()
        else:
            self.console.stop()

    def swap(self, old: Screen, new: Screen) -> None:
        """Those above it stay."""
        self.stack[self.stack.index(old)] = new
        old.close(on_purpose=True)
        self.invalidate()

    def end(self, *, on_purpose: bool) -> None:
        if self.stack:
            self.pop(self.stack[0], on_purpose=on_purpose)

    def notify(self, text: str) -> None:
        """The first letter is made a capital, so do not start with a name or a path."""
        self._notice = text[:1].upper() + text[1:]
        self._notice_until = perf_counter() + _NOTICE_SECONDS
        self.invalidate()

    def invalidate(self) -> None:
        """Draw soon, once for however many changes."""
        self._drawn_alone = None
        self.wake_at(0)

    def wake_at(self, due: float) -> None:
        if due < self._timer_due:
            if self._timer:
                self._timer.cancel()
            delay = due - perf_counter() + _TIMER_SLACK
            self._timer, self._timer_due = self._loop.call_later(delay, self._on_timer), due

    def refresh(self) -> None:
        now, due, index = perf_counter(), NEVER, 0
        while index < len(self.stack):  # a screen may change the stack above it
            due = min(due, self.stack[index].tick(now))
            index += 1
        self._drawn_alone = None
        canvas = Canvas(self.console.width, self.console.height, self.theme.text)
        if canvas.width < MIN_WIDTH or canvas.height < MIN_HEIGHT:
            self._draw_too_small(canvas)
            for screen in self.stack[-1:]:
                screen.lose_keys()
        elif self.stack:
            first = max(i for i, screen in enumerate(self.stack) if not screen.overlay)
            for screen in self.stack[first:]:
                screen.draw(canvas, now)
            if now < self._notice_until:
                due = min(due, self._notice_until)
            if notice := self.status or self._notice * (now < self._notice_until):
                self._draw_notice(canvas, notice)
            else:
                self._drawn_alone = self.stack[-1]
        self.console.show(canvas)
        self.wake_at(due)

    def _on_timer(self) -> None:
        self._timer, self._timer_due = None, NEVER
        self.refresh()

    def _on_event(self, event: Event) -> None:
        if not self.stack:
            return
        if isinstance(event, Key):
            top = self.stack[-1]
            self._on_key(event, top)
            if top is self._drawn_alone and (move := top.draw_move()):
                # The piece first, and the rest of the screen once the terminal has had that.
                self.console.show(*move)
                self.wake_at(perf_counter() + _AFTER_MOVE_SECONDS)
                return
        elif isinstance(event, Paste):
            self.stack[-1].paste(event)
        elif event is Report.FOCUS_LOST:
            self.stack[-1].lose_keys()
        self.refresh()

    def _on_key(self, key: Key, top: Screen) -> None:
        pressed = key.phase is Phase.PRESS
        if pressed and key.name == "ctrl+c":
            self._ask_to_quit(top)
        elif pressed and key.name == "ctrl+z":
            self.console.suspend()
        elif pressed and key.name == "ctrl+l":
            self.console.painter.forget()
        elif pressed and key.text == "?" and not top.takes_text and not top.overlay:
            self.push(Help(self, top))
        else:
            top.key(key, perf_counter())

    def _ask_to_quit(self, top: Screen) -> None:
        warning = " ".join(filter(None, (screen.quit_warning() for screen in self.stack)))
        if warning and top is not self._quit_question:
            question = Confirm(self, "Quit?", warning, "quit", lambda: self.end(on_purpose=True))
            self._quit_question = question
            self.push(question)
        else:
            self.end(on_purpose=True)

    def _draw_too_small(self, canvas: Canvas) -> None:
        size = f"{canvas.width}x{canvas.height}"
        text = f"Window too small: Twinwell needs {MIN_WIDTH}x{MIN_HEIGHT}, and this is {size}."
        rows = paragraph(text, self.theme.warn, max(2, canvas.width))
        for y, row in enumerate(rows, max(0, (canvas.height - len(rows)) // 2)):
            canvas.centre(y, row)

    def _draw_notice(self, canvas: Canvas, text: str) -> None:
        style = self.theme.filled("warn")
        rows = paragraph(f" {text}", style, canvas.width)[:3]
        canvas.block(0, 0, [pad(row, canvas.width, style) for row in rows])
