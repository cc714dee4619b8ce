"""The console on Linux and macOS."""

import codecs
import locale
import os
import select
import signal
import sys
import termios
import threading
import tty
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..asyncio_runtime import AsyncioRuntime
from ..cells.keys import Report
from .console import Console
from .poll import KeyState, open_key_state

if TYPE_CHECKING:
    from prompt_toolkit.output import Output

assert sys.platform != "win32"

_READ_BYTES = 4096
_USUAL_COLUMNS, _USUAL_ROWS = 80, 24  # of a terminal that does not say
_BLANK_SCREEN = "\x1b[?1049h\x1b[?7l\x1b[?25l"  # the alternate one, with no wrapping or cursor


class PosixConsole(Console):
    def __init__(self, runtime: AsyncioRuntime, environment: Mapping[str, str]) -> None:
        super().__init__(runtime, environment, codecs.lookup(locale.getencoding()).name)
        self._descriptor = sys.stdin.fileno()
        self._text = codecs.getincrementaldecoder(sys.stdin.encoding)("ignore")
        self._may_poll = self._may_ask_for_records = True
        self._fallen_back = self._sought_key_state = False
        self._key_state: KeyState | None = None
        self._loop.add_signal_handler(signal.SIGWINCH, self._redraw)
        self._loop.add_signal_handler(signal.SIGTSTP, self.suspend)
        self._loop.add_signal_handler(signal.SIGCONT, self._take_back)

    def write(self, text: str) -> None:
        """Straight to the system, which spares a key a tenth of its time."""
        encoding = "utf-8" if self.painter.unicode else self.encoding
        data = text.encode(encoding, "replace") if self._on_screen else b""
        with suppress(OSError):  # the terminal is gone, which reading finds out too
            while data:
                try:
                    data = data[os.write(1, data) :]
                except BlockingIOError:  # another program may have left it non-blocking
                    select.select([], [1], [])

    def allow(self, *, poll: bool, win32_input: bool) -> None:
        if (poll, win32_input) != (self._may_poll, self._may_ask_for_records):
            self._may_poll, self._may_ask_for_records = poll, win32_input
            if self._fallen_back:
                self._fall_back()
                self._loop.call_soon(self._redraw)

    def suspend(self) -> None:
        if self._on_screen:
            self._keyboard.lose_focus()
            self._modes.close()
            self._loop.remove_signal_handler(signal.SIGCONT)
            self._loop.remove_signal_handler(signal.SIGTSTP)
            os.kill(0, signal.SIGTSTP)  # the whole job, as the terminal itself would
            self._loop.add_signal_handler(signal.SIGTSTP, self.suspend)
            self._loop.add_signal_handler(signal.SIGCONT, self._take_back)
            self._take()

    @cached_property
    def _output(self) -> "Output":
        from prompt_toolkit.data_structures import Size
        from prompt_toolkit.output.vt100 import Vt100_Output

        term = self._environment.get("TERM")
        return Vt100_Output(sys.stdout, lambda: Size(self.height, self.width), term)

    def _start(self) -> None:
        """The first screen comes before prompt_toolkit, whose import is a quarter of the start."""
        self._modes.callback(self._set_modes, termios.tcgetattr(self._descriptor))
        tty.setraw(self._descriptor, termios.TCSANOW)  # so that an early key waits, as it was typed
        self._modes.callback(self._leave_screen)
        self._on_screen = True
        self.write(_BLANK_SCREEN)
        self._greet()
        self._redraw()
        try:
            self._take_input()
            self._set_output_modes()
        except OSError:
            if os.isatty(self._descriptor):
                raise
            self._hang_up()  # the window closed meanwhile

    def _set_modes(self, modes: list[Any]) -> None:
        with suppress(termios.error):  # the terminal is gone
            termios.tcsetattr(self._descriptor, termios.TCSANOW, modes)

    def _take_back(self) -> None:
        """After a stop that we could not see coming, the shell has reset modes and written."""
        if self._on_screen:
            self._input.raw_mode().__enter__()  # our own exit restores the first modes
            self._enter_screen()
            self._keyboard.lose_focus()
            self._redraw()

    def _fall_back(self) -> None:
        self._fallen_back = True
        self._keyboard.ask_for_records(self._may_ask_for_records)
        self._keyboard.poll_with(self._key_state if self._may_poll else None)
        if self._may_poll and not self._sought_key_state:
            self._sought_key_state = True
            # A display that has stopped never answers, and must not keep us from ending.
            threading.Thread(target=self._seek_key_state, daemon=True).start()

    def _seek_key_state(self) -> None:
        def adopt() -> None:
            self._key_state = state
            self._keyboard.poll_with(state if self._may_poll else None)
            if state or "DISPLAY" in self._environment:  # libxcb prints why it was refused
                self._redraw()

        state = open_key_state(self._environment)
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(adopt)

    def _size(self) -> tuple[int, int]:
        with suppress(OSError):  # the terminal is gone
            columns, rows = os.get_terminal_size(1)
            return columns or _USUAL_COLUMNS, rows or _USUAL_ROWS
        return _USUAL_COLUMNS, _USUAL_ROWS

    def _wait(self, seconds: float) -> bool:
        return bool(select.select([self._descriptor], [], [], seconds)[0])

    def _read(self) -> None:
        try:
            data = os.read(self._descriptor, _READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            self._keyboard.feed(self._text.decode(data))
        else:
            self._hang_up()

    def _hang_up(self) -> None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # so that we can end in good order
        self._unanswered = 0
        self._hear(Report.HUNG_UP)
