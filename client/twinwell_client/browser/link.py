"""A link over the browser's WebSocket. Any TLS is the browser's, so there is no fingerprint."""

from ..address import Address
from ..net.link import BrokenLinkError, LinkError, Receiver
from .host import Buffer, Host


class WebSocketLink:
    def __init__(self, host: Host, address: Address, receiver: Receiver) -> None:
        self._receiver = receiver
        # A page is never told why a socket failed.
        self._error = LinkError(f"the server at {address.server} is gone, or cannot be reached")
        self._socket = host.dial(self)

    def send(self, data: bytes) -> None:
        self._socket.send(data)

    def close(self) -> None:
        self._socket.close()

    def opened(self) -> None:
        self._error = BrokenLinkError("the connection closed")
        self._receiver.opened("")

    def received(self, data: Buffer) -> None:
        self._receiver.received(data.to_bytes())

    def closed(self) -> None:
        self._receiver.closed(self._error)
