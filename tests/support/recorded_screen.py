"""The screen of a client in a terminal that is not ours, from a copy of what it wrote."""

import re

import pyte

from tests.support.terminal import Terminal
from tests.support.watched import Watched

_UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[([<>=?]\d*u|\?2026\$p)")
_UNFINISHED = re.compile(rb"\x1b(\[[0-?]*[ -/]*)?\Z")


class RecordedScreen(Watched):
    text, patience, wait_until = Terminal.text, Terminal.patience, Terminal.wait_until

    def __init__(self, path, size=(80, 24)):
        self.path, self._shown = path, 0
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        path.touch()

    @property
    def cells(self):
        data = _UNFINISHED.sub(b"", self.path.read_bytes()[self._shown :])
        self._shown += len(data)
        self._stream.feed(_UNKNOWN_TO_PYTE.sub(b"", data))
        screen = self._screen
        return [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]
