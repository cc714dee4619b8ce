"""A carrier that the client chooses by its first byte."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from .carrier import Carrier, within

Offers = Mapping[bytes, Callable[[Carrier], Carrier]]


class FirstByteSwitch:
    """One of `offers` if the client starts it, and otherwise the outer carrier as it is."""

    def __init__(self, offers: Offers, outer: Carrier) -> None:
        self._offers, self._outer = offers, outer
        self._inner: Carrier | None = None
        self._heard = False

    @property
    def secure(self) -> bool:
        return self._inner is not None

    def unwrap(self, data: bytes) -> Iterator[bytes]:
        return within(self._outer.unwrap(data), self._open)

    def write(self, data: bytes) -> None:
        if self._heard:
            (self._inner or self._outer).write(data)

    def close(self) -> None:
        (self._inner or self._outer).close()

    def _open(self, piece: bytes) -> Iterable[bytes]:
        if not self._heard and (chosen := self._offers.get(piece[:1])):
            self._inner = chosen(_Unwrapped(self._outer))
        self._heard = True
        return self._inner.unwrap(piece) if self._inner else (piece,)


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
