"""The console on Windows. It passes on the terminal's text while we ask for the kitty protocol,
and gives its own records of keys if that is refused."""

import ctypes
import msvcrt
import os
import struct
import sys
from collections.abc import Mapping
from ctypes import byref
from ctypes.wintypes import DWORD, HANDLE
from functools import cached_property

from prompt_toolkit.output import Output, create_output

from ..asyncio_runtime import AsyncioRuntime
from ..cells.keys import Mouse
from .console import Console
from .mouse import console_gesture
from .records import Record

assert sys.platform == "win32"

_SIZE_POLL_SECONDS = 0.5
_ANSWER_SECONDS = 0.5
_VIRTUAL_TERMINAL_INPUT = 0x200
_MOUSE_INPUT, _QUICK_EDIT, _SETS_QUICK_EDIT = 0x10, 0x40, 0x80
_KEY_EVENT, _MOUSE_EVENT, _FOCUS_EVENT = 1, 2, 0x10
# The kind; whether the key is down or the focus is ours; count, key, scan code, character, state.
INPUT_RECORD = struct.Struct("<H2xiHHHHI")
MOUSE_RECORD = struct.Struct("<H2xhhiII")  # the kind, column, row, buttons, state, what happened

_kernel = ctypes.WinDLL("kernel32")


class WindowsConsole(Console):
    def __init__(self, runtime: AsyncioRuntime, environment: Mapping[str, str]) -> None:
        super().__init__(runtime, environment, "utf-8")
        self._handle = HANDLE(msvcrt.get_osfhandle(0))
        self._fallen_back = False
        self._watch_size()

    def write(self, text: str) -> None:
        if self._on_screen:
            self._output.write_raw(text)
            self._output.flush()

    @cached_property
    def _output(self) -> Output:
        return create_output()

    def _enter_screen(self) -> None:
        super()._enter_screen()
        self._loop.call_later(_ANSWER_SECONDS, self._fall_back)

    def _fall_back(self) -> None:
        if self._on_screen and not self._fallen_back and not self._keyboard.has_kitty:
            self._fallen_back, mode = True, DWORD()
            self._keyboard.use_console()
            _kernel.GetConsoleMode(self._handle, byref(mode))
            kept = mode.value & ~(_VIRTUAL_TERMINAL_INPUT | _QUICK_EDIT)
            _kernel.SetConsoleMode(self._handle, kept | _MOUSE_INPUT | _SETS_QUICK_EDIT)
            self._redraw()

    def _watch_size(self) -> None:
        if self._size() != (self.width, self.height):
            self._redraw()
        self._loop.call_later(_SIZE_POLL_SECONDS, self._watch_size)

    def _size(self) -> tuple[int, int]:
        # prompt_toolkit's own figure is a column short.
        return os.get_terminal_size().columns, self._output.get_size().rows

    def _wait(self, seconds: float) -> bool:
        return not _kernel.WaitForSingleObject(self._handle, round(seconds * 1000))

    def _read(self) -> None:
        count, records = DWORD(), list[Record]()
        _kernel.GetNumberOfConsoleInputEvents(self._handle, byref(count))
        buffer = ctypes.create_string_buffer(INPUT_RECORD.size * count.value)
        if count.value:  # or reading would wait
            _kernel.ReadConsoleInputW(self._handle, buffer, count.value, byref(count))
        for at in range(0, count.value * INPUT_RECORD.size, INPUT_RECORD.size):
            kind, on, _, key, scan, character, state = INPUT_RECORD.unpack_from(buffer, at)
            if kind == _KEY_EVENT:
                records.append(Record(key, scan, character, bool(on), state))
            elif kind == _MOUSE_EVENT:
                _, x, y, buttons, _, what = MOUSE_RECORD.unpack_from(buffer, at)
                if gesture := console_gesture(buttons, what):
                    self._hear(Mouse(gesture, x, y))
            elif kind == _FOCUS_EVENT and not on:
                self._keyboard.feed_console(records)
                self._keyboard.lose_focus()
                records = []
        self._keyboard.feed_console(records)
