"""Where this machine's router is, and what any way of asking it for a port must do."""

import re
import socket
import subprocess
import sys
from ipaddress import IPv4Address
from pathlib import Path
from typing import NamedTuple, Protocol

ALLOW_IT = ": in its settings, allow this machine to open ports"

_IP = r"\d+(?:\.\d+){3}"
# macOS and the BSDs list the best first. Windows gives each route in use an interface and a metric.
_DEFAULT_ROUTE = re.compile(
    rf"^ *(?:default +({_IP}) |0\.0\.0\.0 +0\.0\.0\.0 +({_IP}) +{_IP} +(\d+))", re.MULTILINE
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
    """One way to have one port forwarded. Every method raises RouterError or OSError."""

    async def outside_address(self) -> IPv4Address | None: ...

    async def forward(self, seconds: int) -> Lease:
        """Also renews."""

    async def remove(self) -> None:
        """Undoes any `forward` that was not refused: one with no answer may yet have worked."""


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
    routes = _DEFAULT_ROUTE.finditer(listing)
    best = min(routes, key=lambda route: int(route[3] or 0), default=None)
    return best[1] or best[2] if best else None
