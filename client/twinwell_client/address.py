"""A server's address, as people type it."""

import ipaddress
import re
import unicodedata
from typing import NamedTuple

from twinwell_protocol.limits import DEFAULT_PORT, MAX_ROOM_NAME_COLUMNS
from twinwell_protocol.text import columns, tidy

_SCHEME = re.compile(r"^[a-z]+://", re.IGNORECASE)
_HOST_NAME = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?")
_BRACKETED = re.compile(r"\[([^\]]*)\](?::(.*))?")


class Address(NamedTuple):
    host: str
    port: int = DEFAULT_PORT
    room: str = ""

    @property
    def server(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __str__(self) -> str:
        return f"{self.server}/{self.room}" if self.room else self.server

    @staticmethod
    def parse(text: str) -> "Address":
        """Read HOST[:PORT][/ROOM]. Raises ValueError, saying what is wrong."""
        text = tidy(text).removeprefix("tetris-client ")
        server, _, room = _SCHEME.sub("", text).partition("/")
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
        room = room.strip("/ ")
        if columns(room) > MAX_ROOM_NAME_COLUMNS:
            raise ValueError(f"a room's name is at most {MAX_ROOM_NAME_COLUMNS} columns wide")
        return Address(host, int(port or DEFAULT_PORT), room)


def _is_host(host: str) -> bool:
    if ":" not in host:
        return _HOST_NAME.fullmatch(host) is not None
    try:
        ipaddress.IPv6Address(host)
    except ValueError:
        return False
    return True
