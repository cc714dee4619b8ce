"""A carrier that the client chooses by its first byte."""

from collections.abc import Callable, Iterator, Mapping

from .connection import Carrier

Offers = Mapping[bytes, Callable[[Carrier], Carrier]]


class OptionalLayer:
    """One of `offers` if the client starts it, and otherwise the outer carrier as it is."""

    def __init__(self, offers: Offers, outer: Carrier) -> None:
        self._offers, self._outer = offers, outer
        self._inner: Carrier | None = None
        self._heard = False

    @property
    def secure(self) -> bool:
        return self._inner is not None

    def unwrap(self, data: bytes) -> Iterator[bytes]:
        for chunk in self._outer.unwrap(data):
            if not self._heard and (chosen := self._offers.get(chunk[:1])):
                self._inner = chosen(_Unwrapped(self._outer))
            self._heard = True
            yield from self._inner.unwrap(chunk) if self._inner else (chunk,)

    def write(self, data: bytes) -> None:
        if self._heard:
            (self._inner or self._outer).write(data)

    def close(self) -> None:
        (self._inner or self._outer).close()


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
