"""This machine's addresses that a friend could use."""

import ipaddress
import os
import re
from collections.abc import Iterable
from pathlib import Path

import ifaddr

# Linux and macOS give an interface's name, and Windows its description.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|podman|cni|vEthernet|vboxnet|vmnet|bridge1\d\d)"
    r"|Hyper-V Virtual|WSL|VirtualBox|VMware Virtual",
)
_MOST_ADDRESSES = 4


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def in_container(host: str) -> bool:
    """Whether a server that listens at `host` may be behind a container's published port.

    Whoever names an address under Docker is on the host's own network, or only trying it out.
    Podman's ports can lead to loopback, and Podman sets the variable, as our image does.
    """
    marked = any(Path(marker).exists() for marker in ("/.dockerenv", "/run/.containerenv"))
    return "container" in os.environ or (marked and ipaddress.ip_address(host).is_unspecified)


def own_addresses() -> list[str]:
    """Read from the interfaces, so that no packet is sent to find out."""
    return reachable(
        ip.ip if isinstance(ip.ip, str) else ip.ip[0]
        for adapter in ifaddr.get_adapters()
        if not _VIRTUAL.search(adapter.nice_name)
        for ip in adapter.ips
    )


def reachable(addresses: Iterable[str]) -> list[str]:
    """Those that a friend could use, the likeliest first."""
    ips = [ipaddress.ip_address(address) for address in dict.fromkeys(addresses)]
    usable = [ip for ip in ips if not (ip.is_loopback or ip.is_link_local)]
    usable.sort(key=lambda ip: (ip.version, not ip.is_private))
    return [str(ip) for ip in usable[:_MOST_ADDRESSES]]
