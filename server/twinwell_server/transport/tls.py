"""TLS, inside any other carrier."""

import ssl
from collections.abc import Iterator
from contextlib import suppress

from .carrier import Carrier, Layer, take_records

HANDSHAKE = b"\x16"  # TLS's first byte, which starts neither a message nor a request
_HEAD_BYTES = 5
_RECORD_BYTES = 16 * 1024


class Tls(Layer):
    def __init__(self, context: ssl.SSLContext, outer: Carrier) -> None:
        super().__init__(outer)
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        self._unread = bytearray()
        self._secure = False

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

    def open(self, encrypted: bytes) -> Iterator[bytes]:
        """A record at a time, or OpenSSL would work through any number that carry nothing."""
        self._unread += encrypted
        for record in take_records(self._unread, _HEAD_BYTES):
            self._incoming.write(record)
            plain = b""
            try:  # not `suppress`, which would slow every batch
                if not self._secure:
                    self._shake_hands()
                elif not (plain := self._tls.read(_RECORD_BYTES)):
                    raise ConnectionAbortedError
            except ssl.SSLWantReadError:
                pass
            yield plain

    def _shake_hands(self) -> None:
        try:
            self._tls.do_handshake()
            self._secure = True
        finally:
            self._outer.write(self._outgoing.read())  # on failure, the alert that says why
