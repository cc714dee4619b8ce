"""Waiting for all connections at once.

Waking a trio task for each message costs a fifth of the server's time when it is full. Instead one
task waits on a selector that holds every socket, and calls whoever has something to read. When
there are many, it lets messages gather for a moment, so that one waking serves a dozen.
"""

import selectors
import socket
from collections.abc import Callable

import trio

from .. import limits


class Poller:
    def __init__(self) -> None:
        self._selector = selectors.DefaultSelector()
        # Windows has no selector that can itself be waited for.
        self._fileno: Callable[[], int] | None = getattr(self._selector, "fileno", None)

    async def run(self) -> None:
        watched = self._selector.get_map()
        while self._fileno:
            ready = self._selector.select(0)
            for key, _ in ready:
                key.data()
            if ready and len(watched) >= limits.BUSY_CONNECTIONS:
                await trio.sleep(limits.BUSY_POLL_SECONDS)
            else:
                await trio.lowlevel.wait_readable(self._fileno())

    async def watch(self, sock: socket.socket, on_readable: Callable[[], None]) -> None:
        """Until cancelled. `on_readable` must not raise."""
        while not self._fileno:
            await trio.lowlevel.wait_readable(sock)
            on_readable()
        self._selector.register(sock, selectors.EVENT_READ, on_readable)
        try:
            await trio.sleep_forever()
        finally:
            self._selector.unregister(sock)
