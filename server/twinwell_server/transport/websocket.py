"""WebSocket, inside any other carrier. Its frames are only a way to carry a stream of bytes."""

from collections.abc import Iterator

import h11
from wsproto import ConnectionType, WSConnection, events
from wsproto.connection import ConnectionState
from wsproto.frame_protocol import CloseReason

from .connection import Carrier


class WebSocket:
    def __init__(self, outer: Carrier, request: h11.Request) -> None:
        """Accepts the request, or raises one of wsproto's errors or UnicodeError."""
        self._outer = outer
        self._socket = WSConnection(ConnectionType.SERVER)
        self._socket.initiate_upgrade_connection(list(request.headers), request.target)
        next(self._socket.events())
        outer.write(self._socket.send(events.AcceptConnection()))

    def unwrap(self, data: bytes) -> Iterator[bytes]:
        for framed in self._outer.unwrap(data):
            self._socket.receive_data(framed)
            # Joined, and with one pong for all, so that tiny frames buy a client nothing.
            carried, ping, end = bytearray(), None, None
            for event in self._socket.events():
                if isinstance(event, events.BytesMessage):
                    carried += event.data
                elif isinstance(event, events.Ping):
                    ping = event
                elif isinstance(event, events.TextMessage):
                    end = events.CloseConnection(CloseReason.UNSUPPORTED_DATA, "send binary frames")
                    break
                elif isinstance(event, events.CloseConnection):
                    end = event.response()
                    break
            if ping:
                self._send(ping.response())
            if carried:
                yield bytes(carried)
            if end:
                self._end(end)
                raise ConnectionAbortedError

    def write(self, data: bytes) -> None:
        if data:
            self._send(events.BytesMessage(data))

    def close(self) -> None:
        self._end(events.CloseConnection(CloseReason.NORMAL_CLOSURE))
        self._outer.close()

    def _send(self, event: events.Event) -> None:
        if self._socket.state is ConnectionState.OPEN:
            self._outer.write(self._socket.send(event))

    def _end(self, event: events.CloseConnection) -> None:
        if self._socket.state in (ConnectionState.OPEN, ConnectionState.REMOTE_CLOSING):
            self._outer.write(self._socket.send(event))
