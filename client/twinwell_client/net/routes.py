"""How a terminal or a bot reaches each kind of address. Our pinned TLS is always innermost."""

from functools import partial

from ..address import Address
from ..asyncio_runtime import AsyncioRuntime
from .link import Connect, Link, Receiver
from .tcp import TcpLink
from .tls import over_tls


def connector(runtime: AsyncioRuntime) -> Connect:
    return partial(_connect, runtime)


def _connect(runtime: AsyncioRuntime, address: Address, receiver: Receiver) -> Link:
    carrier: Connect = partial(TcpLink, runtime)
    if address.scheme == "https":
        carrier = over_tls(carrier, outer=True)
    if address.scheme:
        from .websocket import over_websocket  # slow to import, and most never need it

        carrier = over_websocket(carrier)
    return over_tls(carrier)(address, receiver)
