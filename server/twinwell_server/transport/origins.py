"""Where a connection comes from: whom the limits count it against, and whether that is outside."""

import logging
import re
import socket
from collections.abc import Iterable, Mapping, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from .connection import Caller

log = logging.getLogger(__name__)

# Spelt out, since what `ipaddress` calls private includes ranges for documentation and tunnels.
_INSIDE = [
    *map(ip_network, ("127.0.0.0/8", "::1", "169.254.0.0/16", "fe80::/10")),
    *map(ip_network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")),
    *map(ip_network, ("100.64.0.0/10", "fc00::/7")),
]
_LOCAL_DOMAINS = ("", ".local", ".lan", ".home.arpa", ".internal")  # nobody can register these
_FORWARDED_FOR = "x-forwarded-for"
_FORWARDING = ("forwarded", "x-forwarded-", "via", "x-real-ip", "cf-connecting-", "true-client-ip")
_HOST = re.compile(r"([a-z0-9_.-]{1,253}|\[[0-9a-f:.]{2,45}\])(:[0-9]{1,5})?")

Headers = Mapping[str, Sequence[str]]  # names and comma-separated items, in lower case


def _parse(address: str) -> IPv4Address | IPv6Address:
    ip = ip_address(address.strip().partition("%")[0])
    return (isinstance(ip, IPv6Address) and ip.ipv4_mapped) or ip


def origin_of(address: str) -> str:
    """What the limits count by. One IPv6 customer has a whole /64 to pick addresses from."""
    ip = _parse(address)
    if ip.version == 4 or ip.is_loopback:
        return str(ip)
    return str(ip_network((ip, 64), strict=False))


def is_inside(address: str) -> bool:
    """On this machine, a private or link-local network, or a VPN."""
    ip = _parse(address)
    return any(ip in network for network in _INSIDE)


def caller_at(address: str, own_address: str = "") -> Caller:
    return Caller(origin_of(address), not is_inside(address) and address != own_address)


def is_our_name(host_header: str) -> bool:
    """Guards against DNS rebinding, where a site points its own name at our address."""
    try:
        host = (urlsplit(f"//{host_header}").hostname or "").removesuffix(".")
        machine = socket.gethostname().lower()
        names = [machine.partition(".")[0] + domain for domain in _LOCAL_DOMAINS]
        return host in ("localhost", machine, *names) or is_inside(host)
    except ValueError:
        return False


class Proxies:
    """The proxies that are trusted to say where a request came from."""

    def __init__(self, networks: Iterable[IPv4Network | IPv6Network] = ()) -> None:
        self._networks = list(networks)
        self._has_warned = False

    def trusts(self, address: str) -> bool:
        return any(_parse(address) in network for network in self._networks)

    def guest(self, peer: str, headers: Headers) -> Caller:
        """Read X-Forwarded-For backwards: proxies append to it, and a guest can forge the rest."""
        hops, address, reported = list(headers.get(_FORWARDED_FOR, ())), peer, False
        while hops and self.trusts(address):
            try:
                address, reported = str(_parse(hops[-1])), True
            except ValueError:
                break
            hops.pop()
        forwarded = any(name.startswith(_FORWARDING) for name in headers)
        # Hops that are left over were written by a proxy that we were not told of, or made up.
        hidden = bool(hops) or (forwarded and not reported)
        if hidden and not self.trusts(peer):
            self._warn_of(peer)
        inside = is_inside(address) and all(map(is_our_name, headers.get("host", [""])))
        return Caller(origin_of(address), hidden or not inside)

    def asked_at(self, peer: str, headers: Headers, *, secure: bool) -> str:
        """The scheme and host in the guest's address bar. Empty unless Host is a plain one."""
        if not _HOST.fullmatch(host := ",".join(headers.get("host", ()))):
            return ""
        if self.trusts(peer) and (schemes := headers.get("x-forwarded-proto")):
            secure = schemes[0] == "https"
        return f"{'https' if secure else 'http'}://{host}"

    def _warn_of(self, peer: str) -> None:
        # A stranger who sends such a header must not get themselves recommended.
        if is_inside(peer) and not self._has_warned:
            self._has_warned = True
            log.warning(
                "guests come through a proxy at %s, so they share one address's limits and bans."
                " If it is yours, add --trusted-proxy %s",
                *(peer, peer),
            )
