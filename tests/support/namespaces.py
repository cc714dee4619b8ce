"""A home, its router and the outside: three network namespaces, with no route out of them."""

import os
import secrets
import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from tests.support.processes import PATIENCE, command, wait_until

HOME, ROUTER, FRIEND = "192.168.77.2", "192.168.77.1", "11.0.0.2"
PUBLIC = "11.0.0.1"  # it must look public to miniupnpd and to the server

_RULES = """
table inet filter {
    chain miniupnpd {}
    chain prerouting_miniupnpd {}
    chain postrouting_miniupnpd {}
    chain input { type filter hook input priority 0; iifname lan udp dport {1900, 5351} counter; }
    chain forward { type filter hook forward priority 0; jump miniupnpd; }
    chain prerouting { type nat hook prerouting priority -100; jump prerouting_miniupnpd; }
    chain postrouting {
        type nat hook postrouting priority 100; jump postrouting_miniupnpd; oifname wan masquerade;
    }
}
"""
_SETTINGS = {
    "ext_ifname": "wan",
    "listening_ip": "lan",
    "enable_natpmp": "yes",
    "enable_upnp": "yes",
    "secure_mode": "yes",
    "uuid": "00000000-0000-0000-0000-000000000001",
}


class Network:
    def __init__(self, folder):
        self._folder, self._name = folder, f"twinwell-{secrets.token_hex(4)}"

    def inside(self, place, *program):
        """The command line that runs a program in "home", "router" or "outside"."""
        return ["ip", "netns", "exec", f"{self._name}-{place}", *map(str, program)]

    def run(self, place, *program, **options):
        return subprocess.check_output(
            self.inside(place, *program), text=True, timeout=PATIENCE, **options
        )

    def ip(self, place, *lines):
        self.run(place, "ip", "-batch", "-", input="\n".join(lines) + "\n")

    def set_outside_address(self, address):
        self.ip("router", "address flush dev wan", f"address add {address}/24 dev wan")

    @property
    def mappings(self):
        return self.run("router", "nft", "list chain inet filter prerouting_miniupnpd")

    @property
    def router_was_asked(self):
        return "packets 0 " not in self.run("router", "nft", "list chain inet filter input")

    def friend_reaches(self, address):
        host, port = address.split(":")
        check = command("tetris-server"), "--check", "--host", host, "--port", port
        return subprocess.run(self.inside("outside", *check), capture_output=True).returncode == 0

    @contextmanager
    def made(self):
        if missing := [each for each in ("ip", "nft", "miniupnpd") if not shutil.which(each)]:
            pytest.skip(f"needs {', '.join(missing)}: see .ci/install-packages")
        with ExitStack() as stack:
            for place in ("home", "router", "outside"):
                name = f"{self._name}-{place}"
                if subprocess.run(["ip", "netns", "add", name], capture_output=True).returncode:
                    pytest.skip("needs the right to make network namespaces")
                stack.callback(subprocess.run, ["ip", "netns", "delete", name], check=True)
            self._wire()
            yield self

    def _wire(self):
        for link, address, place in (("lan", ROUTER, "home"), ("wan", PUBLIC, "outside")):
            pair = f"link add {link} type veth peer name eth0 netns {self._name}-{place}"
            self.ip("router", pair, f"address add {address}/24 dev {link}", f"link set {link} up")
        for place, address in (("home", HOME), ("outside", FRIEND)):
            self.ip(
                place, f"address add {address}/24 dev eth0", "link set eth0 up", "link set lo up"
            )
        self.ip("home", f"route add default via {ROUTER}")
        self.run("router", "sh", "-c", "echo 1 >/proc/sys/net/ipv4/ip_forward")
        self.run("router", "nft", "-f", "-", input=_RULES)

    @contextmanager
    def miniupnpd(self, rule="allow 1024-65535 0.0.0.0/0 1024-65535", **settings):
        config, pid = self._folder / "miniupnpd.conf", self._folder / "miniupnpd.pid"
        settings = _SETTINGS | settings
        config.write_text("".join(f"{name}={settings[name]}\n" for name in settings) + f"{rule}\n")
        pid.unlink(missing_ok=True)
        # It detaches. Kept in front, it logs so much that it answers too late.
        self.run("router", "miniupnpd", "-f", config, "-P", pid)
        daemon = int(wait_until(lambda: pid.exists() and pid.read_text(), "miniupnpd"))
        port = ":5351" if settings["enable_natpmp"] == "yes" else ":1900"
        try:
            wait_until(lambda: port in self.run("router", "ss", "-uln"), "miniupnpd's port")
            yield
        finally:
            os.kill(daemon, signal.SIGKILL)
            wait_until(lambda: port not in self.run("router", "ss", "-uln"), "miniupnpd's end")
