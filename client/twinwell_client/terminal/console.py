"""The terminal that this process runs in.

prompt_toolkit looks after raw mode, the alternate screen and waiting for input. Keys and frames go
round its key processor and renderer, which would cost several milliseconds a key.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from ..asyncio_runtime import AsyncioRuntime
from ..cells.keys import Event, Key, Report
from . import mouse
from .abilities import detect_depth
from .base import Terminal
from .decoder import MEASURE
from .keyboard import Keyboard

if TYPE_CHECKING:
    from prompt_toolkit.input import Input
    from prompt_toolkit.output import Output

_ASK_IDENTITY = "\x1b[c"  # every terminal answers this, after any earlier question
_ASK_SYNCHRONIZED = "\x1b[?2026$p"
_FOCUS_ON, _FOCUS_OFF = "\x1b[?1004h", "\x1b[?1004l"
_ANSWER_SECONDS = 0.25


class Console(Terminal):
    def __init__(
        self, runtime: AsyncioRuntime, environment: Mapping[str, str], encoding: str
    ) -> None:
        super().__init__(*self._size(), detect_depth(environment), unicode=encoding == "utf-8")
        self.encoding = encoding
        self._loop, self._environment = runtime.loop, environment
        self._keyboard = Keyboard(runtime, environment.get("TERM", ""), self.write, self._hear)
        self._listen: Callable[[Event], None] = lambda event: None
        self._modes = ExitStack()  # undoes `_take`
        self._unanswered = 0  # questions whose replies would otherwise land in the shell
        self._on_screen = False

    @contextmanager
    def opened(self, listen: Callable[[Event], None]) -> Iterator[None]:
        """However the block ends, the terminal is left as it was found."""
        self._listen = listen
        try:
            self._start()
            yield
        finally:
            self._listen = lambda event: None
            self._modes.close()

    def set_typing(self, typing: bool) -> None:
        self._keyboard.set_typing(typing)

    def watch(self, key: Key) -> None:
        self._keyboard.watch(key)

    def replace_title(self) -> None:
        self.write("\x1b]0;Twinwell\a")

    @cached_property
    def _input(self) -> "Input":
        from prompt_toolkit.input import create_input

        return create_input()

    @cached_property
    def _output(self) -> "Output":
        raise NotImplementedError

    def _size(self) -> tuple[int, int]:
        raise NotImplementedError

    def _read(self) -> None:
        """Give the keyboard whatever has come."""
        raise NotImplementedError

    def _wait(self, seconds: float) -> bool:
        """Whether there is something to read by then."""
        raise NotImplementedError

    def _fall_back(self) -> None:
        """The terminal has answered, and has not granted the kitty protocol."""
        raise NotImplementedError

    def _start(self) -> None:
        self._take()

    def _take(self) -> None:
        self._take_input()
        self._modes.callback(self._leave_screen)
        self._enter_screen()
        self._redraw()

    def _take_input(self) -> None:
        self._modes.enter_context(self._input.raw_mode())
        self._modes.enter_context(self._input.attach(self._read))

    def _enter_screen(self) -> None:
        self._output.enter_alternate_screen()
        self._set_output_modes()
        self._greet()

    def _set_output_modes(self) -> None:
        output = self._output
        output.enable_bracketed_paste()
        output.disable_autowrap()
        output.write_raw(mouse.ON)
        output.write_raw("\x1b[?25l")  # `hide_cursor` does nothing the second time
        output.flush()

    def _greet(self) -> None:
        self._on_screen = True
        self._keyboard.enter()  # its flags belong to the alternate screen
        # Apple's terminal would print the last letter of that question.
        is_apples = self._environment.get("TERM_PROGRAM") == "Apple_Terminal"
        measure = MEASURE if self.unicode else ""
        self._ask(_FOCUS_ON + measure + ("" if is_apples else _ASK_SYNCHRONIZED))

    def _leave_screen(self) -> None:
        self._keyboard.leave()
        self._ask(_FOCUS_OFF)
        self._on_screen = False
        # Late key releases arrive before the last reply, so they are swallowed too.
        deadline = time.monotonic() + _ANSWER_SECONDS
        while self._unanswered > 0 and (left := deadline - time.monotonic()) > 0:
            if self._wait(left):
                self._read()
        self._unanswered = 0
        output = self._output
        output.reset_attributes()
        output.disable_bracketed_paste()
        output.enable_autowrap()
        output.write_raw(mouse.OFF + "\x1b[?25h")
        output.quit_alternate_screen()
        output.flush()

    def _ask(self, questions: str) -> None:
        self._unanswered += 1
        self.write(questions + _ASK_IDENTITY)

    def _redraw(self) -> None:
        self.width, self.height = self._size()
        self.painter.forget()
        self._hear(Report.REDRAW)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Report) and self._unanswered:
            self._take_answer(event)
        self.held_keys, self.source = self._keyboard.held_keys, self._keyboard.source
        if self._on_screen:
            self._listen(event)

    def _take_answer(self, report: Report) -> None:
        if report is Report.SYNCHRONIZED_OUTPUT:
            self.painter.synchronized = True
        elif report is Report.WIDE_SYMBOLS:
            self.unicode = False
        elif report is Report.ANSWERED:
            self._unanswered -= 1
            if self._on_screen and not self._keyboard.has_kitty:
                self._fall_back()
