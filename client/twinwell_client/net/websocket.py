"""A link as a WebSocket, which passes through tunnels and proxies that carry only HTTP."""

from contextlib import suppress

from wsproto import ConnectionType, WSConnection, events
from wsproto.utilities import LocalProtocolError, RemoteProtocolError

from ..address import Address
from .link import BrokenLinkError, Connect, LinkError, Receiver, not_our_server

_TOO_MANY_REQUESTS = 429
_GATEWAY_STATUSES = range(502, 600)


class WebSocketLink:
    def __init__(self, connect: Connect, address: Address, receiver: Receiver) -> None:
        self._socket = WSConnection(ConnectionType.CLIENT)
        self._address, self._receiver = address, receiver
        self._closed = False
        self._carrier = connect(address, self)

    def send(self, data: bytes) -> None:
        self._send(events.BytesMessage(data))

    def close(self) -> None:
        self._closed = True
        self._carrier.close()

    def opened(self, fingerprint: str, certificate: bytes = b"") -> None:
        self._send(events.Request(self._address.web_host, "/"))

    def received(self, data: bytes) -> None:
        try:
            self._socket.receive_data(data)
            news = list(self._socket.events())
        except RemoteProtocolError:
            self._fail(not_our_server(self._address))
            return
        for event in news:
            match event:
                case _ if self._closed:
                    return
                case events.AcceptConnection():
                    self._receiver.opened("")
                case events.BytesMessage():
                    self._receiver.received(bytes(event.data))
                case events.Ping():
                    self._send(event.response())
                case events.RejectConnection():
                    self._fail(_explain(self._address, event.status_code))
                case events.CloseConnection():
                    self._fail(BrokenLinkError("the server closed the connection"))

    def closed(self, error: LinkError) -> None:
        self._receiver.closed(error)

    def _send(self, event: events.Event) -> None:
        with suppress(LocalProtocolError):  # it is closing, and we are about to hear so
            self._carrier.send(self._socket.send(event))

    def _fail(self, error: LinkError) -> None:
        self.close()
        self.closed(error)


def _explain(address: Address, status: int) -> LinkError:
    advice = "check the link, and that the host's proxy passes WebSockets on"
    if status in _GATEWAY_STATUSES:
        advice = "the host should check that tetris-server is running behind their tunnel or proxy"
    elif status == _TOO_MANY_REQUESTS:
        advice = "it is busy, so try again in a moment"
    return LinkError(f"{address.web_host} answers with HTTP status {status}; {advice}")
