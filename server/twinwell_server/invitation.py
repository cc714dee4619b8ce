"""What the server prints once it is ready."""

import ipaddress
import os
from collections.abc import Iterable
from pathlib import Path

import ifaddr

_VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "podman", "cni")
_MOST_ADDRESSES = 4


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def in_container() -> bool:
    markers = (Path("/.dockerenv"), Path("/run/.containerenv"))
    return "container" in os.environ or any(marker.exists() for marker in markers)


def own_addresses() -> list[str]:
    """Read from the interfaces, so that no packet is sent to find out."""
    return reachable(
        ip.ip if isinstance(ip.ip, str) else ip.ip[0]
        for adapter in ifaddr.get_adapters()
        if not adapter.nice_name.startswith(_VIRTUAL_INTERFACES)
        for ip in adapter.ips
    )


def reachable(addresses: Iterable[str]) -> list[str]:
    """Those that a friend could use, the likeliest first."""
    ips = [ipaddress.ip_address(address) for address in dict.fromkeys(addresses)]
    usable = [ip for ip in ips if not (ip.is_loopback or ip.is_link_local)]
    usable.sort(key=lambda ip: (ip.version, not ip.is_private))
    return [str(ip) for ip in usable[:_MOST_ADDRESSES]]


def invitation(host: str, port: int, fingerprint: str, has_password: bool) -> list[str]:
    """The lines to print. `tetris-client --serve` reads them, up to the last."""
    everywhere = ipaddress.ip_address(host).is_unspecified
    if everywhere and in_container():
        hosts = ["HOST"]
        notes = [
            "HOST is the address of the machine that runs this container: `hostname -I` there.",
            "Use the port that it publishes, if that is another.",
        ]
    else:
        hosts = (own_addresses() or ["127.0.0.1"]) if everywhere else [host]
        local = ipaddress.ip_address(hosts[0]).is_loopback
        notes = ["That address works on this machine only."] if local else []
    password = " --password PASSWORD" if has_password else ""
    return [
        f"listening on {host_and_port(host, port)}",
        *(f"friends type: tetris-client {host_and_port(each, port)}{password}" for each in hosts),
        *(f"note: {note}" for note in notes),
        f"fingerprint: {fingerprint}",
    ]
