"""Logging that cannot hold up the game, even when nobody reads standard error."""

import logging
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

_MAX_WAITING_LINES = 10_000
_FLUSH_SECONDS = 1


def write_lines(stream: TextIO, *lines: str) -> None:
    # Unbuffered, so that a stuck write holds no lock that the interpreter needs to exit.
    with suppress(OSError), open(stream.fileno(), "wb", buffering=0, closefd=False) as raw:
        raw.write("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))


class _Handler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.lines: queue.Queue[str | None] = queue.Queue(_MAX_WAITING_LINES)

    def emit(self, record: logging.LogRecord) -> None:
        self.add(self.format(record))

    def add(self, line: str | None) -> None:
        with suppress(queue.Full):
            self.lines.put_nowait(line)

    def write_all(self) -> None:
        while (line := self.lines.get()) is not None:
            write_lines(sys.stderr, line)


@contextmanager
def logging_to_stderr(level: str) -> Iterator[None]:
    handler = _Handler()
    line = "%(asctime)s %(levelname)-7s %(message)s"
    handler.setFormatter(logging.Formatter(line, "%Y-%m-%d %H:%M:%S"))
    logger = logging.getLogger("twinwell_server")
    logger.addHandler(handler)
    logger.setLevel(level.upper())
    writer = threading.Thread(target=handler.write_all, daemon=True)
    writer.start()
    try:
        yield
    finally:
        handler.add(None)
        writer.join(_FLUSH_SECONDS)
