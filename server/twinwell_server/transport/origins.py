"""Whom the limits count a connection against."""

from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network


def _parse(address: str) -> IPv4Address | IPv6Address:
    ip = ip_address(address.strip().partition("%")[0])
    return (isinstance(ip, IPv6Address) and ip.ipv4_mapped) or ip


def origin_of(address: str) -> str:
    """What the limits count by. One IPv6 customer has a whole /64 to pick addresses from."""
    ip = _parse(address)
    if ip.version == 4 or ip.is_loopback:
        return str(ip)
    return str(ip_network((ip, 64), strict=False))


class Proxies:
    """Those whose word the host takes for where a request came from."""

    def __init__(self, networks: Iterable[IPv4Network | IPv6Network] = ()) -> None:
        self._networks = list(networks)

    def trusts(self, address: str) -> bool:
        return any(_parse(address) in network for network in self._networks)

    def guest(self, peer: str, forwarded_for: Sequence[str]) -> str:
        """Each proxy appends who called it, so only the end of the list is not the guest's own."""
        for caller in reversed(forwarded_for):
            if not self.trusts(peer):
                break
            try:
                peer = str(_parse(caller))
            except ValueError:
                break
        return origin_of(peer)
