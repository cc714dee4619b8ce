"""NaCl's `crypto_box` inside a WebSocket, for a tab, which has no TLS over plain http.

Both keys are made for this one connection, so a recording stays unreadable for good. Neither end
is authenticated: whoever could pose as the server could as well rewrite the page.
"""

from collections.abc import Iterator

from nacl.exceptions import CryptoError
from nacl.public import Box, PrivateKey, PublicKey

from .carrier import LENGTH_BYTES, Carrier, Layer, take_records

OPENING = b"\x01"  # which starts neither TLS nor a message
_OPENING_BYTES = len(OPENING) + PublicKey.SIZE
_FROM_CLIENT, _FROM_SERVER = b"\x00", b"\x01"


class Sealed(Layer):
    def __init__(self, outer: Carrier) -> None:
        super().__init__(outer)
        self._box: Box | None = None
        self._unread = bytearray()
        self._received = self._sent = 0

    def write(self, data: bytes) -> None:
        if self._box:
            self._outer.write(self._box.encrypt(data, _nonce(_FROM_SERVER, self._sent)).ciphertext)
            self._sent += 1

    def open(self, sealed: bytes) -> Iterator[bytes]:
        self._unread += sealed
        try:
            if not self._box:
                if len(self._unread) < _OPENING_BYTES:
                    return
                self._box = self._agree()
            for record in take_records(self._unread, LENGTH_BYTES):
                nonce = _nonce(_FROM_CLIENT, self._received)
                self._received += 1
                yield self._box.decrypt(record[LENGTH_BYTES:], nonce)
        except CryptoError as error:
            raise ConnectionAbortedError from error

    def _agree(self) -> Box:
        ours, theirs = PrivateKey.generate(), bytes(self._unread[len(OPENING) : _OPENING_BYTES])
        del self._unread[:_OPENING_BYTES]
        self._outer.write(bytes(ours.public_key))
        return Box(ours, PublicKey(theirs))


def _nonce(sender: bytes, count: int) -> bytes:
    return sender + count.to_bytes(Box.NONCE_SIZE - 1)
