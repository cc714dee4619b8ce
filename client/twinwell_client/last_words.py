"""What a process that we started said on standard error before it ended."""

import trio

_KEPT_BYTES = 2000


class LastWords:
    def __init__(self, process: trio.Process) -> None:
        assert process.stderr
        self.ended = trio.Event()
        self._stream = process.stderr
        self._tail = b""

    async def read(self) -> None:
        """Run this throughout, or the process blocks once the pipe is full."""
        async for data in self._stream:
            self._tail = (self._tail + data)[-_KEPT_BYTES:]
        self.ended.set()

    @property
    def line(self) -> str:
        return self._tail.decode(errors="replace").strip().rpartition("\n")[2]
