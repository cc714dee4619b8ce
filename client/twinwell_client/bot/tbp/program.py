"""A TBP bot's process: JSON lines in and out, and a clear error for each way it can fail."""

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

import psutil

from twinwell_protocol.text import cut, tidy

from ...errors import ClientError
from ...hosting.child import Child
from .frontend import Message

LONGEST_LINE = 1024 * 1024
QUIT_SECONDS = 0.5  # from being told to quit to being killed
_QUOTED_COLUMNS = 100


class Program:
    def __init__(self, child: Child) -> None:
        self._child = child

    @staticmethod
    async def start(command: Sequence[str]) -> "Program":
        try:
            return Program(await Child.start(command, limit=LONGEST_LINE))
        except OSError as error:
            name = quoted(command[0])
            raise ClientError(f"cannot start the TBP bot {name}: {error.strerror}") from None

    async def send(self, *messages: Message) -> None:
        lines = "".join(json.dumps(message, separators=(",", ":")) + "\n" for message in messages)
        try:
            self._child.stdin.write(lines.encode())
            await self._child.stdin.drain()
        except ConnectionError:
            raise await self._death() from None

    async def receive(self, *types: str) -> Message:
        """The next message of one of these types. The protocol says to ignore the rest."""
        while True:
            line = await self._read_line()
            if not line.strip():
                continue
            try:
                message = json.loads(line)
            except (ValueError, RecursionError):
                message = None
            if not isinstance(message, dict) or "type" not in message:
                text = quoted(line.decode(errors="replace"))
                raise ClientError(
                    f"the TBP bot printed something that is not a TBP message: {text}"
                )
            if message["type"] in types:
                return message

    async def end(self) -> None:
        # The command may be a script that starts the real bot, which is untraceable once it exits.
        process, descendants = self._child.process, []
        with suppress(psutil.Error):
            if process.returncode is None:  # else its id may be another's by now
                descendants = psutil.Process(process.pid).children(recursive=True)
                self._child.stdin.write(b'{"type":"quit"}\n')
        try:
            await self._child.end(QUIT_SECONDS)
        finally:
            await self._child.end(0)  # in case that wait was cancelled
        for descendant in descendants:
            with suppress(psutil.Error):
                descendant.kill()

    async def _read_line(self) -> bytes:
        try:
            return await self._child.stdout.readuntil()
        except asyncio.LimitOverrunError:
            raise ClientError("the TBP bot printed a megabyte with no line end") from None
        except asyncio.IncompleteReadError:
            raise await self._death() from None

    async def _death(self) -> ClientError:
        status, said = await self._child.wait(QUIT_SECONDS), self._child.last_error
        what = "closed its input or output" if status is None else f"exited with status {status}"
        return ClientError(f"the TBP bot {what}" + (f", saying {quoted(said)}" if said else ""))


@asynccontextmanager
async def deadline(seconds: float, what: str) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise ClientError(f"the TBP bot did not {what} within {seconds:g} seconds") from None


def quoted(text: str) -> str:
    return f'"{cut(tidy(text[: 4 * _QUOTED_COLUMNS]), _QUOTED_COLUMNS)}"'
