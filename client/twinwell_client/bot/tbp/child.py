"""A TBP bot's process: JSON lines in and out, and a clear error for each way it can fail."""

import json
import subprocess
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress

import psutil
import trio

from twinwell_protocol.text import cut, tidy

from ...errors import ClientError
from ...last_words import LastWords
from .frontend import Message

LONGEST_LINE = 1024 * 1024
QUIT_SECONDS = 0.5  # from being told to quit to being killed
_QUOTED_COLUMNS = 100


class Child:
    def __init__(self, process: trio.Process) -> None:
        assert process.stdin
        assert process.stdout
        self._process, self._stdin, self._stdout = process, process.stdin, process.stdout
        self._unread = b""
        self.errors = LastWords(process)

    async def send(self, *messages: Message) -> None:
        lines = "".join(json.dumps(message, separators=(",", ":")) + "\n" for message in messages)
        try:
            await self._stdin.send_all(lines.encode())
        except trio.BrokenResourceError:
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
        # The command may be a script that starts the real bot. Once it exits, the link is lost.
        descendants = []
        with suppress(psutil.Error):
            if self._process.returncode is None:  # else its id may be another's by now
                descendants = psutil.Process(self._process.pid).children(recursive=True)
        with trio.move_on_after(QUIT_SECONDS, shield=True), suppress(trio.BrokenResourceError):
            await self._stdin.send_all(b'{"type":"quit"}\n')
            await self._stdin.aclose()
            await self._process.wait()
        for descendant in descendants:
            with suppress(psutil.Error):
                descendant.kill()
        with trio.CancelScope(shield=True):
            self._process.kill()
            await self._process.wait()

    async def _read_line(self) -> bytes:
        while b"\n" not in self._unread:
            if len(self._unread) > LONGEST_LINE:
                raise ClientError("the TBP bot printed a megabyte with no line end")
            data = await self._stdout.receive_some()
            if not data:
                raise await self._death()
            self._unread += data
        line, _, self._unread = self._unread.partition(b"\n")
        return line

    async def _death(self) -> ClientError:
        with trio.move_on_after(QUIT_SECONDS):
            await self._process.wait()
            await self.errors.ended.wait()
        status = self._process.returncode
        what = "closed its input or output" if status is None else f"exited with status {status}"
        said = self.errors.line
        return ClientError(f"the TBP bot {what}" + (f", saying {quoted(said)}" if said else ""))


@asynccontextmanager
async def running(command: Sequence[str]) -> AsyncIterator[Child]:
    """However the block ends, the process is gone afterwards."""
    pipe = subprocess.PIPE
    try:
        process = await trio.lowlevel.open_process(command, stdin=pipe, stdout=pipe, stderr=pipe)
    except OSError as error:
        raise ClientError(
            f"cannot start the TBP bot {quoted(command[0])}: {error.strerror}"
        ) from None
    child = Child(process)
    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(child.errors.read)
            yield child
            nursery.cancel_scope.cancel()
    finally:
        await child.end()


@contextmanager
def deadline(seconds: float, what: str) -> Iterator[None]:
    with trio.move_on_after(seconds) as scope:
        yield
    if scope.cancelled_caught:
        raise ClientError(f"the TBP bot did not {what} within {seconds:g} seconds")


def quoted(text: str) -> str:
    return f'"{cut(tidy(text[: 4 * _QUOTED_COLUMNS]), _QUOTED_COLUMNS)}"'
