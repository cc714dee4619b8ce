"""How a process of our own reaches each kind of address. Our pinned TLS is always innermost."""

from functools import partial

from twinwell_protocol.limits import DEFAULT_PORT

from ..address import WEB_PORTS, Address
from ..asyncio_runtime import AsyncioRuntime
from .link import Connect, Link, LinkError, Receiver
from .tcp import Tcp
from .tls import over_tls

_SECOND_TRY_SECONDS = 2.0


def connector(runtime: AsyncioRuntime) -> Connect:
    return partial(_connect, runtime)


def _connect(runtime: AsyncioRuntime, address: Address, receiver: Receiver) -> Link:
    if not address.scheme:
        return over_tls(Tcp(runtime))(address, receiver)
    from .websocket import over_websocket  # slow to import, and most never need it

    carrier = over_tls(Tcp(runtime), outer=True) if address.scheme == "https" else Tcp(runtime)
    direct = over_tls(Tcp(runtime, _SECOND_TRY_SECONDS))
    return _WebOrDirect(over_tls(over_websocket(carrier)), direct, address, receiver)


class _WebOrDirect:
    """A link is tried as a plain address too, since a released server speaks no WebSocket."""

    def __init__(self, web: Connect, direct: Connect, address: Address, receiver: Receiver) -> None:
        named = address.port != WEB_PORTS[address.scheme]
        plain = address._replace(scheme="", port=address.port if named else DEFAULT_PORT)
        self._untried: partial[Link] | None = partial(direct, plain, self)
        self._first_error: LinkError | None = None
        self._receiver = receiver
        self._link = web(address, self)

    def send(self, data: bytes) -> None:
        self._link.send(data)

    def close(self) -> None:
        self._link.close()

    def opened(self, fingerprint: str, certificate: bytes = b"") -> None:
        self._untried = self._first_error = None
        self._receiver.opened(fingerprint, certificate)

    def received(self, data: bytes) -> None:
        self._receiver.received(data)

    def closed(self, error: LinkError) -> None:
        if self._untried:
            self._first_error, self._link, self._untried = error, self._untried(), None
        else:
            self._receiver.closed(self._first_error or error)
