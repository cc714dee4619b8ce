"""WebSocket, inside any other carrier. Its frames are only a way to carry a stream of bytes."""

from collections.abc import Iterator

import h11
from wsproto import ConnectionType, WSConnection, events
from wsproto.connection import ConnectionState
from wsproto.frame_protocol import CloseReason

from .carrier import Carrier, Layer

_TEXT = events.CloseConnection(CloseReason.UNSUPPORTED_DATA, "send binary frames")


class WebSocket(Layer):
    def __init__(self, outer: Carrier, request: h11.Request) -> None:
        """Accepts the request, or raises one of wsproto's errors or UnicodeError."""
        super().__init__(outer)
        self._socket = WSConnection(ConnectionType.SERVER)
        self._socket.initiate_upgrade_connection(list(request.headers), request.target)
        next(self._socket.events())
        outer.write(self._socket.send(events.AcceptConnection()))

    def write(self, data: bytes) -> None:
        if data:
            self._send(events.BytesMessage(data))

    def close(self) -> None:
        self._end(events.CloseConnection(CloseReason.NORMAL_CLOSURE))
        self._outer.close()

    def open(self, framed: bytes) -> Iterator[bytes]:
        self._socket.receive_data(framed)
        for event in self._socket.events():
            if isinstance(event, events.Ping):
                self._send(event.response())
            elif isinstance(event, events.TextMessage | events.CloseConnection):
                self._end(event.response() if isinstance(event, events.CloseConnection) else _TEXT)
                raise ConnectionAbortedError
            yield bytes(event.data) if isinstance(event, events.BytesMessage) else b""

    def _send(self, event: events.Event) -> None:
        if self._socket.state is ConnectionState.OPEN:
            self._outer.write(self._socket.send(event))

    def _end(self, event: events.CloseConnection) -> None:
        if self._socket.state in (ConnectionState.OPEN, ConnectionState.REMOTE_CLOSING):
            self._outer.write(self._socket.send(event))
