"""A process that we started: its pipes, and what it said on standard error before it ended."""

import asyncio
from asyncio.subprocess import PIPE, Process
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_KEPT_BYTES = 2000
_EXIT_POLL_SECONDS = 0.01


class Child:
    def __init__(self, process: Process) -> None:
        assert process.stdin
        assert process.stdout
        self.process, self.stdin, self.stdout = process, process.stdin, process.stdout
        self._errors = b""
        self._listening = asyncio.create_task(self._listen())

    @staticmethod
    async def start(command: Sequence[str], **options: Any) -> "Child":
        """Raises OSError if it cannot. Whatever happens next, the caller must `end` it."""
        options.update(stdin=PIPE, stdout=PIPE, stderr=PIPE)
        return Child(await asyncio.create_subprocess_exec(*command, **options))

    @property
    def last_error(self) -> str:
        return self._errors.decode(errors="replace").strip().rpartition("\n")[2]

    async def wait(self, seconds: float | None = None) -> int | None:
        """Its exit status, once its errors are read too; or None if it is still running."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await asyncio.shield(self._listening)
                await self._exit()
        return self.process.returncode

    async def end(self, seconds: float) -> None:
        """Close its input, and kill it if it has not exited within `seconds`."""
        self.stdin.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._exit()
        with suppress(ProcessLookupError):
            self.process.kill()
        await self._exit()
        self.process._transport.close()  # type: ignore[attr-defined]  # its own children hold pipes

    async def _exit(self) -> None:
        # asyncio's own wait also waits for the pipes, which may be full or held by others.
        while self.process.returncode is None:
            await asyncio.sleep(_EXIT_POLL_SECONDS)

    async def _listen(self) -> None:
        """Runs throughout, or the process would block once the pipe is full."""
        while self.process.stderr and (data := await self.process.stderr.read(_KEPT_BYTES)):
            self._errors = (self._errors + data)[-_KEPT_BYTES:]
