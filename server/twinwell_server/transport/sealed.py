"""NaCl's `crypto_box` inside a WebSocket, for a tab, which has no TLS over plain http.

Both keys are made for this one connection, so a recording stays unreadable for good. Neither end
is authenticated: whoever could pose as the server could as well rewrite the page.
"""

from collections.abc import Iterator

from nacl.exceptions import CryptoError
from nacl.public import Box, PrivateKey, PublicKey

from .connection import Carrier

OPENING = b"\x01"  # which starts neither TLS nor a message
_OPENING_BYTES = len(OPENING) + PublicKey.SIZE
_LENGTH_BYTES = 2
_FROM_CLIENT, _FROM_SERVER = b"\x00", b"\x01"


class Sealed:
    def __init__(self, outer: Carrier) -> None:
        self._outer = outer
        self._box: Box | None = None
        self._unread = bytearray()
        self._received = self._sent = 0

    def unwrap(self, data: bytes) -> Iterator[bytes]:
        for sealed in self._outer.unwrap(data):
            self._unread += sealed
            try:
                if not self._box and len(self._unread) >= _OPENING_BYTES:
                    self._box = self._agree()
                plain = b"".join(self._open_boxes(self._box)) if self._box else b""
            except CryptoError as error:
                raise ConnectionAbortedError from error
            if plain:
                yield plain

    def write(self, data: bytes) -> None:
        if self._box:
            self._outer.write(self._box.encrypt(data, _nonce(_FROM_SERVER, self._sent)).ciphertext)
            self._sent += 1

    def close(self) -> None:
        self._outer.close()

    def _agree(self) -> Box:
        ours, theirs = PrivateKey.generate(), self._take(len(OPENING), _OPENING_BYTES)
        self._outer.write(bytes(ours.public_key))
        return Box(ours, PublicKey(theirs))

    def _open_boxes(self, box: Box) -> Iterator[bytes]:
        unread = self._unread
        while len(unread) >= (end := _LENGTH_BYTES + int.from_bytes(unread[:_LENGTH_BYTES])):
            yield box.decrypt(self._take(_LENGTH_BYTES, end), _nonce(_FROM_CLIENT, self._received))
            self._received += 1

    def _take(self, start: int, end: int) -> bytes:
        taken = bytes(self._unread[start:end])
        del self._unread[:end]
        return taken


def _nonce(sender: bytes, count: int) -> bytes:
    return sender + count.to_bytes(Box.NONCE_SIZE - 1)
