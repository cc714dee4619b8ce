"""Messages to bytes and back: a 4-byte length, then one msgpack map."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Generic, TypeVar, get_args

import msgpack
import msgspec

from .limits import MAX_CLIENT_MESSAGE_BYTES, MAX_NESTING, MAX_SERVER_MESSAGE_BYTES
from .messages import FromClient, FromServer, Message
from .rounds import Record

T = TypeVar("T")

_LENGTH_BYTES = 4
_MAX_ITEMS = 4096  # in one array or map
_new_packer = partial(msgpack.Packer, unicode_errors="replace")
_loops_packer = _new_packer()


class ProtocolError(Exception):
    """The peer sent something that no correct peer sends."""


def pack(record: Record, packer: msgpack.Packer | None = None) -> bytes:
    value = msgspec.to_builtins(record, builtin_types=(bytes,))
    data: bytes = (_new_packer() if packer is None else packer).pack(value)
    return data


def unpack(data: bytes | bytearray) -> dict[str, Any]:
    try:
        value = msgpack.unpackb(data, max_array_len=_MAX_ITEMS, max_map_len=_MAX_ITEMS)
    except (ValueError, TypeError, OverflowError, RecursionError, msgpack.UnpackException) as error:
        raise ProtocolError("data that is not valid msgpack") from error
    if not isinstance(value, dict):
        raise ProtocolError("a value that is not a map")
    _check_nesting(value, MAX_NESTING)
    return value


def convert(value: dict[str, Any], to: type[T]) -> T:
    try:
        return msgspec.convert(value, to, builtin_types=(bytes,))
    except msgspec.ValidationError as error:
        raise ProtocolError(f"a malformed {to.__name__}: {error!s:.200}") from error


def _check_nesting(value: dict[str, Any] | list[Any], levels: int) -> None:
    if not levels:
        raise ProtocolError(f"a value nested more than {MAX_NESTING} deep")
    for item in value.values() if isinstance(value, dict) else value:
        if type(item) is dict or type(item) is list:
            _check_nesting(item, levels - 1)


def encode(message: Message) -> bytes:
    """For the loop's thread alone, since it reuses one packer: making one is slow."""
    body = pack(message, _loops_packer)
    return len(body).to_bytes(_LENGTH_BYTES) + body


class Decoder(Generic[T]):
    """Bytes in, messages out. It never holds more than one message and what one read added."""

    def __init__(self, kinds: dict[str, type[T]], max_bytes: int) -> None:
        self._kinds = kinds
        self._max_bytes = max_bytes
        self._buffer = bytearray()

    def feed(self, data: bytes | bytearray) -> Iterator[T | None]:
        """Yields None for a kind it does not know, so that callers can count those too."""
        buffer = self._buffer
        buffer += data
        while len(buffer) >= _LENGTH_BYTES:
            size = int.from_bytes(buffer[:_LENGTH_BYTES])
            if size > self._max_bytes:
                raise ProtocolError(f"a message of {size} bytes; the limit is {self._max_bytes}")
            end = _LENGTH_BYTES + size
            if len(buffer) < end:
                return
            value = unpack(buffer[_LENGTH_BYTES:end])
            del buffer[:end]
            kind = value.get("kind")
            if not isinstance(kind, str):
                raise ProtocolError("a message with no kind")
            yield convert(value, self._kinds[kind]) if kind in self._kinds else None


def _by_kind(union: object) -> dict[str, Any]:
    return {kind.__struct_config__.tag: kind for kind in get_args(union)}


_FROM_CLIENT, _FROM_SERVER = _by_kind(FromClient), _by_kind(FromServer)


def client_decoder() -> Decoder[FromClient]:
    """Reads what a client sends."""
    return Decoder(_FROM_CLIENT, MAX_CLIENT_MESSAGE_BYTES)


def server_decoder() -> Decoder[FromServer]:
    """Reads what a server sends."""
    return Decoder(_FROM_SERVER, MAX_SERVER_MESSAGE_BYTES)
