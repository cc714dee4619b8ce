"""What takes bytes to and from a client, and how one is laid inside another."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Protocol

LENGTH_BYTES = 2


class Carrier(Protocol):
    """It never waits."""

    def unwrap(self, data: bytes) -> Iterable[bytes]:
        """What the bytes that arrived were carrying. Raises OSError when nothing more can come.

        It gives a *piece* for each read, record, frame or box, an empty one too, and opens the
        next only when asked. So whoever counts the pieces bounds the work of every layer.
        """

    def write(self, data: bytes) -> None: ...
    def close(self) -> None: ...


class Layer(Carrier):
    """A carrier inside another."""

    def __init__(self, outer: Carrier) -> None:
        self._outer = outer

    @abstractmethod
    def open(self, piece: bytes) -> Iterable[bytes]:
        """The pieces that one of the outer carrier's completes."""

    def unwrap(self, data: bytes) -> Iterator[bytes]:
        """An outer piece that completes none gives an empty one, so that it is counted too."""
        for piece in self._outer.unwrap(data):
            inner = iter(self.open(piece) if piece else ())
            yield next(inner, b"")
            yield from inner

    def close(self) -> None:
        self._outer.close()


def take_records(unread: bytearray, head_bytes: int) -> Iterator[bytes]:
    """Each whole one, with its head, which ends in the length of the rest."""
    while unread:
        end = head_bytes + int.from_bytes(unread[head_bytes - LENGTH_BYTES : head_bytes])
        if len(unread) < end:
            return
        record = bytes(unread[:end])
        del unread[:end]
        yield record
