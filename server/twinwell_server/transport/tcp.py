"""One client's socket, in one task.

Sending never waits: what the socket will not take goes into a bounded buffer. That serves twice
as many players as trio's SSLStream with a task each way and a channel between them.
"""

import logging
import math
import socket
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from functools import partial

import trio

from .. import limits
from .connection import Connection
from .poller import Poller

log = logging.getLogger(__name__)

_READ_BYTES = 16 * 1024
_LINGER_SECONDS = 1.0
_LINGER_READS = 64


class Tcp:
    def __init__(self, sock: socket.socket, origin: str) -> None:
        self._socket, self._origin = sock, origin
        self._unsent = bytearray()
        self._tasks: trio.Nursery | None = None  # while it is open
        self._drained = trio.Event()
        self._drained.set()
        self._broken = False

    def unwrap(self, data: bytes) -> Iterable[bytes]:
        return (data,)

    def write(self, data: bytes) -> None:
        if not self._tasks:
            return
        if not self._unsent:
            if (sent := self._send_some(data)) == len(data):
                return
            data = data[sent:]
            self._drained = trio.Event()
            self._tasks.start_soon(self._drain)
        self._unsent += data
        if len(self._unsent) > limits.MAX_UNSENT_BYTES:
            log.warning("dropped %s, which does not read what it is sent", self._origin)
            self.close()

    def close(self) -> None:
        if self._tasks:
            self._tasks.cancel_scope.cancel()
            self._tasks = None

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        """The block is cancelled by `close`, and closes the socket if it ends first."""
        try:
            async with trio.open_nursery() as self._tasks:
                yield
                self.close()
        finally:
            self._tasks = None
        with trio.move_on_after(_LINGER_SECONDS), suppress(OSError):
            await self._linger()

    async def feed(self, connection: Connection, poller: Poller) -> None:
        """Until cancelled, or for a refused connection, just long enough to tell it why."""
        with trio.move_on_after(2 * _LINGER_SECONDS if connection.refusal else math.inf):
            await poller.watch(self._socket, partial(self._read, connection))

    async def read(self, flags: int = 0) -> bytes:
        """Raises OSError when nothing more can come."""
        while True:
            await trio.lowlevel.wait_readable(self._socket)
            with suppress(BlockingIOError):
                if data := self._socket.recv(_READ_BYTES, flags):
                    return data
                raise ConnectionAbortedError

    async def flush(self) -> None:
        """Wait until the socket has taken all that was written. Raises OSError if it broke."""
        await self._drained.wait()
        if self._broken:
            raise BrokenPipeError

    def _read(self, connection: Connection) -> None:
        try:
            data = self._socket.recv(_READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            connection.receive(data, trio.current_time())
        else:
            connection.close()

    def _send_some(self, data: bytes | bytearray) -> int:
        try:
            return self._socket.send(data)
        except BlockingIOError:
            return 0
        except OSError:
            # Reading finds the break too, after whatever the client sent before it.
            self._broken = True
            return len(data)

    async def _drain(self) -> None:
        while self._unsent:
            await trio.lowlevel.wait_writable(self._socket)
            del self._unsent[: self._send_some(self._unsent)]
        self._drained.set()

    async def _linger(self) -> None:
        """Closing with unread bytes would reset the connection, and lose our goodbye."""
        await self._drain()
        self._socket.shutdown(socket.SHUT_WR)
        for _ in range(_LINGER_READS):
            await trio.lowlevel.wait_readable(self._socket)
            if not self._socket.recv(_READ_BYTES):
                return
