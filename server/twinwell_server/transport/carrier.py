"""What takes bytes to and from a client, and how one is laid inside another."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

_LENGTH_BYTES = 2


class Carrier(Protocol):
    """It never waits."""

    def unwrap(self, data: bytes) -> Iterable[bytes]:
        """What the bytes that arrived were carrying. Raises OSError when nothing more can come.

        It gives a *piece* for each read, record, frame or box, an empty one too, and opens the
        next only when asked. So whoever counts the pieces bounds the work of every layer.
        """

    def write(self, data: bytes) -> None: ...
    def close(self) -> None: ...


def within(outer: Iterable[bytes], unwrap: Callable[[bytes], Iterable[bytes]]) -> Iterator[bytes]:
    """The pieces inside the outer ones, and an empty one for each that completes none."""
    for piece in outer:
        inner = iter(unwrap(piece) if piece else ())
        yield next(inner, b"")
        yield from inner


def take_records(unread: bytearray, head_bytes: int) -> Iterator[bytes]:
    """Each whole one, with its head, which ends in the length of the rest."""
    length = slice(head_bytes - _LENGTH_BYTES, head_bytes)
    while len(unread) >= (end := head_bytes + int.from_bytes(unread[length])):
        record = bytes(unread[:end])
        del unread[:end]
        yield record
