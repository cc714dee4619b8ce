"""Where this machine's router is, and what any way of asking it for a port must do."""

import re
import socket
import subprocess
import sys
from ipaddress import IPv4Address
from pathlib import Path
from typing import NamedTuple, Protocol

ANSWER_SECONDS = 2.0

# As macOS and the BSDs write a default route, and as Windows does.
_DEFAULT_ROUTE = re.compile(
    r"^\s*(?:default|0\.0\.0\.0\s+0\.0\.0\.0)\s+(\d+(?:\.\d+){3})\s", re.MULTILINE
)


class RouterError(Exception):
    """The message says what the router did, and reads on from "The router"."""


class SilenceError(RouterError):
    """It does not speak this protocol."""


class Route(NamedTuple):
    own: str  # this machine's address, as the router knows it
    router: str


class Lease(NamedTuple):
    port: int  # on the outside
    seconds: float


class Router(Protocol):
    """Every method blocks, and raises RouterError or OSError."""

    def outside_address(self) -> IPv4Address | None: ...

    def forward(self, port: int, wish: int, seconds: int) -> Lease:
        """Also renews. `wish` is the outside port to ask for first."""

    def remove(self, port: int, lease: Lease) -> None: ...


def find_route(host: str) -> Route:
    """For a server that listens on `host`. No packet is sent."""
    if sys.platform == "linux":
        router = gateway_in_proc(Path("/proc/net/route").read_text("ascii", "replace"))
    else:
        listing = subprocess.run(["netstat", "-rn"], capture_output=True, stdin=subprocess.DEVNULL)
        router = gateway_in_netstat(listing.stdout.decode("ascii", "replace"))
    if not router:
        raise RouterError("was not found, as this machine has no default route")
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind((host, 0))
        probe.connect((router, 1))
        return Route(probe.getsockname()[0], router)


def gateway_in_proc(table: str) -> str | None:
    defaults = [
        (int(metric), int(gateway, 16).to_bytes(4, sys.byteorder))
        for _, _, gateway, _, _, _, metric, mask, *_ in map(str.split, table.splitlines()[1:])
        if int(gateway, 16) and not int(mask, 16)
    ]
    return socket.inet_ntoa(min(defaults)[1]) if defaults else None


def gateway_in_netstat(listing: str) -> str | None:
    route = _DEFAULT_ROUTE.search(listing)
    return route[1] if route else None
