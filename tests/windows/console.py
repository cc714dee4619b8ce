"""The real client in a Windows console of its own, into which we put real key records."""

import ctypes
import os
import subprocess
import sys
from contextlib import contextmanager
from ctypes.wintypes import DWORD, HANDLE

from tests.support.key_scenarios import PASTED, assert_rests_at
from tests.support.keyboards import record
from tests.support.processes import PATIENCE
from tests.support.recorded_screen import RecordedScreen
from tests.support.typist import PLAIN, wait_for_play
from twinwell_client.terminal.windows import INPUT_RECORD, MOUSE_RECORD

# Wine's console cannot draw our frames, so they are copied to a file.
RECORDING = """
import sys
from twinwell_client.cli.client import main
from twinwell_client.terminal.windows import WindowsConsole
copy, sys.stderr = open(sys.argv.pop(1), "ab", 0), open(sys.argv.pop(1), "w")
write = WindowsConsole.write
WindowsConsole.write = lambda self, text: (copy.write(text.encode()), write(self, text))
WindowsConsole._size = lambda self: (80, 24)
main()
"""
KEY, MOUSE, FOCUS = 1, 2, 0x10
VIRTUAL_TERMINAL_INPUT = 0x200
kernel = ctypes.WinDLL("kernel32", use_last_error=True)
kernel.CreateFileW.restype = HANDLE


class Console(RecordedScreen):
    def __init__(self, folder, *arguments, env=None):
        super().__init__(folder / "screen")
        self._errors = folder / "errors"
        self.process = subprocess.Popen(
            [sys.executable, "-c", RECORDING, self.path, self._errors, *arguments],
            creationflags=subprocess.CREATE_NO_WINDOW,
            env={**os.environ, **PLAIN, **(env or {})},
        )

    def __enter__(self):
        try:
            self.wait_until(lambda: self.text.strip(), "the first frame", 4 * PATIENCE)
            self.wait_until(lambda: not self.mode & VIRTUAL_TERMINAL_INPUT, "records")
        except AssertionError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        assert self._errors.read_text() == ""

    @property
    def mode(self):
        with self._input() as handle:
            kernel.GetConsoleMode(handle, ctypes.byref(mode := DWORD()))
        return mode.value

    def put(self, *records):
        self._write(b"".join(INPUT_RECORD.pack(KEY, r.down, 1, *r[:3], r.state) for r in records))

    def down(self, key):
        self.put(record(key, True))

    def up(self, key):
        self.put(record(key, False))

    def tap(self, key):
        self.put(record(key, True), record(key, False))

    def click(self, text):
        [(y, row)] = [(y, row) for y, row in enumerate(self.text.split("\n")) if text in row]
        self._write(MOUSE_RECORD.pack(MOUSE, row.index(text), y, 1, 0, 0))

    def blur(self):
        self._write(INPUT_RECORD.pack(FOCUS, False, 0, 0, 0, 0, 0))
        self.wait_for("Paused")

    def focus(self):
        self.tap("enter")
        self.wait_for("Paused", gone=True)
        wait_for_play(self)

    def paste(self):
        self.put(*(record(key, down) for key in PASTED for down in (True, False)))
        self.rests_at(3)

    def rests_at(self, column):
        assert_rests_at(self, column)

    def finish(self):
        return self.process.wait(PATIENCE)

    def _write(self, data):
        with self._input() as handle:
            count = len(data) // INPUT_RECORD.size
            assert kernel.WriteConsoleInputW(handle, data, count, ctypes.byref(DWORD()))

    @contextmanager
    def _input(self):
        kernel.FreeConsole()
        assert kernel.AttachConsole(self.process.pid), self._errors.read_text()
        handle = HANDLE(kernel.CreateFileW("CONIN$", DWORD(0xC0000000), 3, None, 3, 0, None))
        try:
            yield handle
        finally:
            kernel.CloseHandle(handle)
            kernel.FreeConsole()
