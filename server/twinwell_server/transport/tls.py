"""TLS, inside any other carrier."""

import ssl
from collections.abc import Iterator
from contextlib import suppress

from .connection import Carrier

HANDSHAKE = b"\x16"  # TLS's first byte, which starts neither a message nor a request
_RECORD_BYTES = 16 * 1024


class Tls:
    def __init__(self, context: ssl.SSLContext, outer: Carrier) -> None:
        self._outer = outer
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        self._secure = False

    def unwrap(self, data: bytes) -> Iterator[bytes]:
        for encrypted in self._outer.unwrap(data):
            self._incoming.write(encrypted)
            try:
                if not self._secure:
                    self._shake_hands()
                while self._incoming.pending or self._tls.pending():
                    if not (plain := self._tls.read(_RECORD_BYTES)):
                        raise ConnectionAbortedError
                    yield plain
            except ssl.SSLWantReadError:
                pass

    def write(self, data: bytes) -> None:
        if self._secure:
            try:
                self._tls.write(data)
            except ssl.SSLError:
                self.close()
            else:
                self._outer.write(self._outgoing.read())

    def close(self) -> None:
        if self._secure:
            self._secure = False
            with suppress(ssl.SSLError):  # we do not wait for the client's own close_notify
                self._tls.unwrap()
            self._outer.write(self._outgoing.read())
        self._outer.close()

    def _shake_hands(self) -> None:
        try:
            self._tls.do_handshake()
            self._secure = True
        finally:
            self._outer.write(self._outgoing.read())  # on failure, the alert that says why


class OptionalTls:
    """TLS if the client starts it, and otherwise the outer carrier as it is."""

    def __init__(self, context: ssl.SSLContext, outer: Carrier) -> None:
        self._context, self._outer = context, outer
        self._tls: Tls | None = None
        self._heard = False

    @property
    def secure(self) -> bool:
        return self._tls is not None

    def unwrap(self, data: bytes) -> Iterator[bytes]:
        for chunk in self._outer.unwrap(data):
            if not self._heard and chunk.startswith(HANDSHAKE):
                self._tls = Tls(self._context, _Unwrapped(self._outer))
            self._heard = True
            yield from self._tls.unwrap(chunk) if self._tls else (chunk,)

    def write(self, data: bytes) -> None:
        if self._heard:
            (self._tls or self._outer).write(data)

    def close(self) -> None:
        (self._tls or self._outer).close()


class _Unwrapped:
    """A carrier whose incoming bytes someone else has already unwrapped."""

    def __init__(self, carrier: Carrier) -> None:
        self._carrier = carrier

    def unwrap(self, data: bytes) -> Iterator[bytes]:
        yield data

    def write(self, data: bytes) -> None:
        self._carrier.write(data)

    def close(self) -> None:
        self._carrier.close()
