"""The real client on a real pty, with pyte as its terminal."""

import os
import select
import signal
import struct
import subprocess
import sys
import threading

import pyte

from tests.support.processes import PATIENCE, command, wait_until
from tests.support.watched import Watched

if sys.platform != "win32":  # the names of keys are of use there too
    import fcntl
    import pty
    import termios

LEFT, RIGHT, DOWN, UP = "\x1b[D", "\x1b[C", "\x1b[B", "\x1b[A"
WALL_LEFT, WALL_RIGHT, FLOOR = "\x1b[1;2D", "\x1b[1;2C", "\x1b[1;2B"
ENTER, TAB, ESCAPE, CTRL_C = "\r", "\t", "\x1b[27u", "\x03"
DROP = " \x1b[24~"  # F12 does nothing, and shows that Space is not being held
_KITTY_SEQUENCES = (
    b"\x1b[>31u",
    b"\x1b[<u",
    b"\x1b[?u",
    b"\x1b[=0u",
    b"\x1b[=31u",
    b"\x1b[?2026$p",
)


class Terminal(Watched):
    """With `kitty`, it answers as a terminal that reports key releases does."""

    patience = PATIENCE

    def __init__(
        self,
        *arguments,
        size=(80, 24),
        kitty=False,
        env=None,
        program=None,
        encoding="utf-8",
        wide_symbols=False,
    ):
        self.output = bytearray()
        self._kitty, self._encoding, self._wide_symbols = kitty, encoding, wide_symbols
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self._lock = threading.Lock()
        self._closing = False
        self._master, self._slave = pty.openpty()
        self._set_size(*size)
        self.modes_at_start = self.modes
        settings = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "COLORTERM": "", "NO_COLOR": ""}
        self.process = subprocess.Popen(
            [*(program or [command("tetris-client")]), *map(str, arguments)],
            stdin=self._slave,
            stdout=self._slave,
            stderr=self._slave,
            env={**os.environ, **settings, **(env or {})},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        self._stop_reading()
        if self._master is not None:
            os.close(self._master)
        os.close(self._slave)

    @property
    def modes(self):
        return termios.tcgetattr(self._slave)

    @property
    def text(self):
        return "\n".join("".join(cell.data for cell in row).rstrip() for row in self.cells)

    @property
    def cells(self):
        with self._lock:
            screen = self._screen
            return [
                [screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)
            ]

    def send(self, *keys):
        os.write(self._master, "".join(keys).encode(self._encoding))

    def wait_until(self, condition, what="the condition", seconds=PATIENCE):
        try:
            return wait_until(condition, what, seconds)
        except AssertionError as error:
            raise AssertionError(f"{error}; the screen shows:\n{self.text}") from None

    def resize(self, columns, rows):
        with self._lock:
            self._screen.resize(rows, columns)
        self._set_size(columns, rows)
        self.process.send_signal(signal.SIGWINCH)

    def hang_up(self):
        """Close the window."""
        self._stop_reading()
        os.close(self._master)
        self._master = None

    def finish(self):
        """Wait for the exit. Returns the status, and what was printed after the full screen."""
        self.wait_until(lambda: self.process.poll() is not None, "the exit")
        self._stop_reading()
        after = bytes(self.output).rpartition(b"\x1b[?1049l")[2]
        screen = pyte.Screen(1000, 100)
        pyte.ByteStream(screen).feed(after)
        return self.process.returncode, "\n".join(map(str.rstrip, screen.display)).strip()

    def _set_size(self, columns, rows):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def _stop_reading(self):
        self._closing = True
        self._reader.join()

    def _read(self):
        unshown = b""
        while (ready := select.select([self._master], [], [], 0.02)[0]) or not self._closing:
            data = os.read(self._master, 65536) if ready else b""
            self.output += data
            if self._kitty and b"\x1b[?u" in data:
                self.send("\x1b[?31u")
            self.send(f"\x1b[2;{2 + self._wide_symbols}R" * data.count(b"\x1b[6n"))
            self.send("\x1b[?2026;2$y" * data.count(b"\x1b[?2026$p"))
            self.send("\x1b[?62c" * data.count(b"\x1b[c"))
            # Synchronized output, so that a test never sees half a frame.
            unshown += data
            if unshown.count(b"\x1b[?2026h") > unshown.count(b"\x1b[?2026l"):
                begins = unshown.rindex(b"\x1b[?2026h")
                data, unshown = unshown[:begins], unshown[begins:]
            else:
                data, unshown = unshown, b""
            for sequence in _KITTY_SEQUENCES:  # pyte would print their ends
                data = data.replace(sequence, b"")
            if self._encoding != "utf-8":
                data = data.decode(self._encoding).encode()
            with self._lock:
                self._stream.feed(data)
