"""A server's address, as people type it."""

import ipaddress
import re
import unicodedata
from typing import NamedTuple
from urllib.parse import quote, unquote

from twinwell_protocol.checks import room_name
from twinwell_protocol.limits import DEFAULT_PORT
from twinwell_protocol.text import tidy

WEB_PORTS = {"http": 80, "https": 443}
_SCHEME = re.compile(r"^([a-z]+)://", re.IGNORECASE)
_HOST_NAME = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?")
_BRACKETED = re.compile(r"\[([^\]]*)\](?::(.*))?")


class Address(NamedTuple):
    host: str
    port: int = DEFAULT_PORT
    room: str = ""
    scheme: str = ""  # of a link, which is reached over WebSocket
    vouched: bool = False  # its certificate must be valid under the system's authorities

    @property
    def server(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def web_host(self) -> str:
        return self.server.removesuffix(f":{WEB_PORTS.get(self.scheme)}")

    def __str__(self) -> str:
        if self.scheme:
            return f"{self.scheme}://{self.web_host}/{quote(self.room, safe='')}".removesuffix("/")
        return f"{self.server}/{self.room}" if self.room else self.server

    @staticmethod
    def parse(text: str) -> "Address":
        """Read HOST[:PORT][/ROOM], or a link. Raises ValueError, saying what is wrong."""
        text = tidy(text)
        scheme = found[1].lower() if (found := _SCHEME.match(text)) else ""
        server, _, room = _SCHEME.sub("", text).partition("/")
        if scheme in WEB_PORTS:
            room = tidy(unquote(room))
        else:
            scheme = ""
        server = unicodedata.normalize("NFKC", server).strip().lower()
        if bracketed := _BRACKETED.fullmatch(server.replace(" ", "")):
            host, port = bracketed[1], bracketed[2] or ""
        elif server.count(":") > 1:
            host, port = server, ""
        else:
            host, _, port = (part.strip() for part in server.partition(":"))
        if not _is_host(host):
            raise ValueError(f"{text!r:.60} is not an address; write HOST, HOST:PORT or [::1]:PORT")
        if port and not (port.isdecimal() and len(port) < 6 and 0 < int(port) < 2**16):
            raise ValueError(f"{port!r:.20} is not a port; use a number from 1 to 65535")
        room = room_name(room) if room.strip("/ ") else ""
        return Address(host, int(port or WEB_PORTS.get(scheme, DEFAULT_PORT)), room, scheme)


def _is_host(host: str) -> bool:
    if ":" not in host:
        return _HOST_NAME.fullmatch(host) is not None
    try:
        ipaddress.IPv6Address(host)
    except ValueError:
        return False
    return True
