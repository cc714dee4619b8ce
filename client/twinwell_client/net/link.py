"""A connection to a server as bytes, whatever carries them."""

from collections.abc import Callable
from typing import Protocol

from ..address import Address
from ..errors import ClientError


class LinkError(ClientError):
    """The network failed, so trying again may help."""


class BrokenLinkError(LinkError):
    """It was up, and is no longer."""


class Link(Protocol):
    def send(self, data: bytes) -> None: ...

    def close(self) -> None:
        """Its receiver hears nothing more."""


class Receiver(Protocol):
    """Told what happens on a link, though never from inside a call to it."""

    def opened(self, fingerprint: str, certificate: bytes = b"") -> None:
        """The fingerprint and certificate are the server's, or empty on a link with no TLS."""

    def received(self, data: bytes) -> None:
        """It may be empty, as a sign that more is on its way."""

    def closed(self, error: LinkError) -> None: ...


Connect = Callable[[Address, Receiver], Link]


def not_our_server(address: Address) -> LinkError:
    stranger = f"{address.server} does not answer like a Twinwell server"
    return LinkError(f"{stranger}; check the address and port")
