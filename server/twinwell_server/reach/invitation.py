"""The one invitation: where friends can reach the server, best first, and what to know of it."""

import ipaddress
from enum import Enum, StrEnum, auto

import trio

from twinwell_protocol.invitation import PLACEHOLDER, as_command, as_link

from .addresses import host_and_port, in_container, own_addresses

_UNKNOWN_HOST = "HOST"
_IN_CONTAINER = (
    f"{_UNKNOWN_HOST} is the address of the machine that runs this container: `hostname -I` there.",
    "Use the port that it publishes, if that is another.",
)
_NOT_PRIVATE = "An http link is not private: use it only on a network that you trust."
_NO_HTTPS = "Browsers outside your network need https: use --tunnel or --public-url."


class Way(Enum):
    """How friends get in besides this machine's own addresses, best first; and the page."""

    PUBLIC_URL = auto()
    TUNNEL = auto()
    ROUTER = auto()
    PAGE = auto()


class Page(StrEnum):
    OFF = auto()
    PREPARING = auto()
    READY = auto()
    FAILED = auto()


def _is_local(host: str) -> bool:
    return host == _UNKNOWN_HOST or not ipaddress.ip_address(host).is_global


class Invitation:
    def __init__(self, host: str, port: int, fingerprint: str, password: str) -> None:
        self.host, self.port, self.fingerprint = host, port, fingerprint
        self.page = Page.OFF
        self.changed = trio.Event()  # set at the next change, and then replaced
        self._password = password
        self._addresses: dict[Way, str] = {}
        self._notes: dict[Way, str] = {}
        self._everywhere = ipaddress.ip_address(host).is_unspecified
        if not self._everywhere:
            self._hosts = [host]
        elif in_container():
            self._hosts = [_UNKNOWN_HOST]
        else:
            self._hosts = own_addresses() or ["127.0.0.1"]

    def update(self, way: Way, *, address: str = "", note: str = "") -> None:
        """Replaces what was known of that way. An address is HOST:PORT or a URL."""
        self._addresses[way], self._notes[way] = address, note
        self.changed.set()
        self.changed = trio.Event()

    def update_page(self, page: Page, note: str = "") -> None:
        self.page = page
        self.update(Way.PAGE, note=note)

    @property
    def _outside(self) -> list[str]:
        return [address for way in Way if (address := self._addresses.get(way))]

    @property
    def addresses(self) -> list[str]:
        own = [host_and_port(host, self.port) for host in self._hosts]
        return list(dict.fromkeys(self._outside + own))

    @property
    def urls(self) -> list[str]:
        """Where a browser may go. Plain http is offered for a local network only."""
        local = list(filter(_is_local, self._hosts)) or ["127.0.0.1"] * self._everywhere
        plain = [f"http://{host_and_port(host, self.port)}" for host in local]
        return [address for address in self._outside if "://" in address] + plain

    def links(self, with_password: bool) -> list[str]:
        facts = {"password": self._password * with_password, "fingerprint": self.fingerprint}
        return [as_link(url, facts) for url in self.urls]

    def command(self, with_password: bool) -> str:
        password = self._password if with_password else self._password and PLACEHOLDER
        return as_command(
            self.addresses[0], {"password": password, "fingerprint": self.fingerprint}
        )

    @property
    def notes(self) -> list[str]:
        notes = [note for way in Way if (note := self._notes.get(way))]
        if self._hosts == [_UNKNOWN_HOST]:
            notes += _IN_CONTAINER
        elif not self._outside and ipaddress.ip_address(self._hosts[0]).is_loopback:
            notes.append("That address works on this machine only.")
        if self._outside and not self._password:
            notes.append("There is no password: anyone who finds the address can join.")
        if self.page is Page.READY and not any(url.startswith("https:") for url in self.urls[:1]):
            notes += [_NOT_PRIVATE] if self.urls else []
            if self._addresses.get(Way.ROUTER) or not _is_local(self._hosts[0]):
                notes.append(_NO_HTTPS)
        return notes

    def lines(self, with_password: bool) -> list[str]:
        lines = [f"friends type: {self.command(with_password)}"]
        if self.page is Page.READY:
            lines += [f"in a browser: {link}" for link in self.links(with_password)[:1]]
        if others := self.addresses[1:]:
            lines.append(f"also at: {', '.join(others)}")
        return lines + [f"note: {note}" for note in self.notes]
