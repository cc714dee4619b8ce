"""A link over the browser's WebSocket. Any TLS is the browser's, so there is no fingerprint."""

from typing import Protocol

from ..address import Address
from ..net.link import BrokenLinkError, LinkError, Receiver

_BY_STATUS = {
    200: "answers, but no WebSocket gets through to it. A proxy on the way must pass on the "
    "Upgrade header; the host's log may say more",
    429: "is busy; try again in a moment",
    503: "is busy; try again in a moment",
}


class Buffer(Protocol):
    """A Uint8Array."""

    def to_bytes(self) -> bytes: ...


class SocketListener:
    """Called by the page, and passes the news on to a link's receiver."""

    def __init__(self, address: Address, receiver: Receiver) -> None:
        self._receiver, self._server = receiver, address.server

    def opened(self) -> None:
        self._receiver.opened("")

    def received(self, data: Buffer) -> None:
        self._receiver.received(data.to_bytes())

    def closed(self) -> None:
        self._receiver.closed(BrokenLinkError("the connection closed"))

    def refused(self, status: int) -> None:
        """It never opened. `status` is the server's answer to a plain request, or 0 for none."""
        why = _BY_STATUS.get(status, "is gone, or cannot be reached")
        self._receiver.closed(LinkError(f"the server at {self._server} {why}"))
