"""A carrier that the client chooses by its first byte."""

from collections.abc import Callable, Iterable, Mapping

from .carrier import Carrier, Layer

Offers = Mapping[bytes, Callable[[Carrier], Layer]]


class FirstByteSwitch(Layer):
    """One of `offers` if the client starts it, and otherwise the outer carrier as it is."""

    def __init__(self, offers: Offers, outer: Carrier) -> None:
        super().__init__(outer)
        self._offers = offers
        self._inner: Layer | None = None
        self._heard = False

    @property
    def secure(self) -> bool:
        return self._inner is not None

    def write(self, data: bytes) -> None:
        if self._heard:
            (self._inner or self._outer).write(data)

    def close(self) -> None:
        (self._inner or self._outer).close()

    def open(self, piece: bytes) -> Iterable[bytes]:
        if not self._heard and (chosen := self._offers.get(piece[:1])):
            self._inner = chosen(self._outer)
        self._heard = True
        return self._inner.open(piece) if self._inner else (piece,)
