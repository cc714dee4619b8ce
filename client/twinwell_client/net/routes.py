"""How a terminal or a bot reaches each kind of address. Our pinned TLS is always innermost."""

from functools import partial

from ..address import Address
from ..asyncio_runtime import AsyncioRuntime
from .link import Connect, Link, Receiver
from .tcp import TcpLink
from .tls import TlsLink


def dial(runtime: AsyncioRuntime, address: Address, receiver: Receiver) -> Link:
    carrier: Connect = partial(TcpLink, runtime)
    if address.scheme == "https":
        carrier = partial(TlsLink, carrier, outer=True)
    if address.scheme:
        from .websocket import WebSocketLink  # slow to import, and most never need it

        carrier = partial(WebSocketLink, carrier)
    return TlsLink(carrier, address, receiver)
