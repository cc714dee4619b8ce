"""Links over TCP, with a plain sentence for each way that connecting can fail."""

import asyncio
import os
import socket
from collections.abc import Callable

from ..address import Address
from ..asyncio_runtime import AsyncioRuntime
from ..runtime import T
from .link import BrokenLinkError, LinkError, Receiver

_CONNECT_SECONDS = 5.5
_NEXT_ADDRESS_SECONDS = 0.25  # before another of the host's addresses is tried alongside


class TcpLink(asyncio.Protocol):
    def __init__(self, runtime: AsyncioRuntime, address: Address, receiver: Receiver) -> None:
        self._loop, self._receiver = runtime.loop, receiver
        self._transport: asyncio.Transport | None = None
        self._lost: asyncio.Future[str] = runtime.loop.create_future()
        self._life = runtime.spawn(self._live(address))

    def send(self, data: bytes) -> None:
        if self._transport and not self._transport.is_closing():
            self._transport.write(data)

    def close(self) -> None:
        self._life.cancel()
        if self._transport:
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self._transport = transport
        self._loop.call_soon(self._tell, self._receiver.opened, "")

    def data_received(self, data: bytes) -> None:
        self._loop.call_soon(self._tell, self._receiver.received, data)

    def connection_lost(self, error: Exception | None) -> None:
        if not self._lost.done():
            why = "the connection broke" if error else "the server closed the connection"
            self._lost.set_result(why)

    def _tell(self, hear: Callable[[T], None], news: T) -> None:
        """Call it by `call_soon`, or asyncio would take a bug of ours for a broken connection."""
        if not self._life.cancelling():
            hear(news)

    async def _live(self, address: Address) -> None:
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                await self._loop.create_connection(
                    lambda: self,
                    address.host,
                    address.port,
                    happy_eyeballs_delay=_NEXT_ADDRESS_SECONDS,
                )
        except (OSError, UnicodeError) as error:
            self._receiver.closed(LinkError(_explain(address, error)))
        else:
            self._receiver.closed(BrokenLinkError(await self._lost))


def _explain(address: Address, error: OSError | UnicodeError) -> str:
    if isinstance(error, TimeoutError):
        return f"{address.server} does not answer; check the host's firewall"
    if isinstance(error, socket.gaierror | UnicodeError):
        return f"cannot find the host {address.host}; check its spelling"
    if isinstance(error, ConnectionRefusedError) or not error.errno:
        # With no number, each of the host's addresses failed at once, and asyncio hides why.
        what = (
            "refused the connection" if error.errno else "is unreachable or refused the connection"
        )
        return f"{address.server} {what}; is tetris-server running there?"
    return f"cannot reach {address.server}: {os.strerror(error.errno)}"
