"""All that differs between operating systems. Nothing else in the client may be POSIX-only."""

import asyncio
import codecs
import os
import select
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import Output, create_output
from prompt_toolkit.output.vt100 import Vt100_Output

from .decoder import ESCAPE_SECONDS, Event, KeyDecoder, Report
from .keys import Key, Paste, typed

IS_POSIX = sys.platform != "win32"
_NEW_PROCESS_GROUP = 0x200
# For starting a process that Ctrl-Z and Ctrl-C in this terminal do not reach.
DETACHED: dict[str, Any] = (
    {"start_new_session": True} if IS_POSIX else {"creationflags": _NEW_PROCESS_GROUP}
)

_KITTY_FLAGS = 31
_ASK_IDENTITY = "\x1b[c"
# Push the keyboard flags and ask for focus reports; then ask what was granted.
_ENTER = f"\x1b[>{_KITTY_FLAGS}u\x1b[?1004h\x1b[?u\x1b[?2026$p{_ASK_IDENTITY}"
_LEAVE = f"\x1b[<u\x1b[?1004l{_ASK_IDENTITY}"
_ANSWER_SECONDS = 0.25
_READ_BYTES = 4096


class Keyboard:
    """Reads events from standard input. On Windows, prompt_toolkit's console input does that."""

    def __init__(self, source: Input) -> None:
        self._decoder = KeyDecoder()
        self.unanswered = 0  # questions whose replies would otherwise land in the shell
        self._source = source
        self._descriptor = source.fileno()
        self._utf8 = codecs.getincrementaldecoder("utf-8")("ignore")

    def read(self) -> list[Event]:
        """Call when there is something to read. Raises EOFError when the terminal is gone."""
        if not IS_POSIX:
            return [from_key_press(press) for press in self._source.read_keys()]
        try:
            data = os.read(self._descriptor, _READ_BYTES)
        except BlockingIOError:
            return []
        except OSError as error:
            raise EOFError from error
        if not data:
            raise EOFError
        events = self._decoder.feed(self._utf8.decode(data))
        if self.unanswered:
            self.unanswered -= events.count(Report.ANSWERED)
        return events

    @property
    def patience(self) -> float | None:
        """How long to wait for more before calling `flush`, if at all."""
        return self._decoder.patience if IS_POSIX else ESCAPE_SECONDS

    def flush(self) -> list[Event]:
        if IS_POSIX:
            return self._decoder.flush()
        return [from_key_press(press) for press in self._source.flush_keys()]

    def swallow_replies(self) -> None:
        """Late key releases arrive before the last reply, so they go too."""
        deadline = time.monotonic() + _ANSWER_SECONDS
        while self.unanswered > 0 and (left := deadline - time.monotonic()) > 0:
            if select.select([self._descriptor], [], [], left)[0]:
                try:
                    self.read()
                except EOFError:
                    break
        self.unanswered = 0


class _Vt100Output(Vt100_Output):
    """Keyboard flags belong to the alternate screen, so they come and go with it, on every path."""

    keyboard: Keyboard

    def enter_alternate_screen(self) -> None:
        super().enter_alternate_screen()
        self.write_raw(_ENTER)
        self.keyboard.unanswered += 1

    def quit_alternate_screen(self) -> None:
        self.write_raw(_LEAVE)
        self.flush()
        self.keyboard.unanswered += 1
        self.keyboard.swallow_replies()
        super().quit_alternate_screen()

    def flush(self) -> None:
        try:
            super().flush()
        except OSError:
            # The terminal is gone. Reading finds that out too, and ends the program in good order.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())


def open_output(keyboard: Keyboard) -> Output:
    if not IS_POSIX:
        return create_output()
    output = _Vt100Output.from_pty(sys.stdout, term=os.environ.get("TERM"))
    assert isinstance(output, _Vt100Output)
    output.keyboard = keyboard
    return output


def window_size(output: Output) -> tuple[int, int]:
    """Columns and rows. On Windows, prompt_toolkit's own figure is a column short."""
    size = output.get_size()
    return (size.columns if IS_POSIX else os.get_terminal_size().columns), size.rows


def write_now(output: Output, text: str) -> None:
    """For frames. One system call, where that does it, spares a key a tenth of its time."""
    if IS_POSIX:
        data = text.encode()
        try:
            if (written := os.write(1, data)) == len(data):
                return
        except OSError:
            written = 0
        with suppress(OSError):
            _write_rest(data[written:])
    else:
        output.write_raw(text)
        output.flush()


def _write_rest(data: bytes) -> None:
    while data:
        select.select([], [1], [])  # another program may have left the terminal non-blocking
        with suppress(BlockingIOError):
            data = data[os.write(1, data) :]


def typing_mode(on: bool) -> str:
    """Input methods and dead keys work everywhere only while the keyboard flags are off."""
    return f"\x1b[={0 if on else _KITTY_FLAGS}u"


def on_stop_signals(handle: Callable[[int], None]) -> None:
    if sys.platform != "win32":
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, handle, number)


def on_continue(handle: Callable[[], None]) -> None:
    if sys.platform != "win32":
        asyncio.get_running_loop().add_signal_handler(signal.SIGCONT, handle)


def from_key_press(press: KeyPress) -> Event:
    if press.key == Keys.BracketedPaste:
        return Paste(press.data)
    if not isinstance(press.key, Keys):
        return typed(press.key)
    controls = {"c-m": "enter", "c-j": "enter", "c-i": "tab", "c-h": "backspace"}
    *held, base = controls.get(press.key.value, press.key.value).split("-")
    return Key(base, "ctrl+" * ("c" in held) + "shift+" * ("s" in held))
