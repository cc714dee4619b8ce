"""The one invitation: where friends can reach the server, best first, and what to know of it."""

import ipaddress
from enum import Enum, StrEnum, auto

import msgspec
import trio

from twinwell_protocol import messages as m
from twinwell_protocol.invitation import PLACEHOLDER, as_command, as_link

from ..logic.ports import ServerLock
from .addresses import host_and_port, in_container, own_addresses

_UNKNOWN_HOST = "HOST"
_IN_CONTAINER = (
    f"{_UNKNOWN_HOST} is the address of the machine that runs this container: `hostname -I` there.",
    "Use the port that it publishes, if that is another.",
)
_INSIDERS = "Friends on your network or VPN can leave out the server's password."
_PAGE_IS_COMING = "The link for browsers is on its way."
_NO_HTTPS = "Browsers outside your network need https: use --tunnel or --public-url."


class Way(Enum):
    """How friends get in besides this machine's own addresses, best first; and other news."""

    PUBLIC_URL = auto()
    TUNNEL = auto()
    ROUTER = auto()
    PAGE = auto()
    DISK = auto()


class Page(StrEnum):
    OFF = auto()
    PREPARING = auto()
    READY = auto()
    FAILED = auto()


def _is_local(host: str) -> bool:
    return host == _UNKNOWN_HOST or not ipaddress.ip_address(host).is_global


class Card(msgspec.Struct, frozen=True):
    """The invitation at one moment, but for its password."""

    addresses: list[str]
    fingerprint: str
    page: str = ""  # its URL, once browsers can open it
    notes: list[str] = []

    def link(self, url: str, password: str) -> str:
        return as_link(url, {"password": password, "fingerprint": self.fingerprint})

    def for_cameras(self, password: str) -> str:
        """The link for a QR code, if there is one. A browser has no use for the fingerprint."""
        is_usable = self.page and not self.page.startswith(f"http://{_UNKNOWN_HOST}:")
        return as_link(self.page, {"password": password}) if is_usable else ""

    def command(self, password: str) -> str:
        facts = {"password": password, "fingerprint": self.fingerprint}
        return as_command(self.addresses[0], facts)

    def lines(self, password: str) -> list[str]:
        """With the placeholder, the links have no password, so that the game asks for it."""
        shown, lines = "" if password == PLACEHOLDER else password, []
        if shown:
            # First, since other users of a friend's machine can read a command's arguments.
            lines.append(f"friends paste into Join a game: {self.link(self.addresses[0], shown)}")
        lines.append(f"friends type: {self.command(password)}")
        if self.page:
            lines.append(f"in a browser: {self.link(self.page, shown)}")
        if others := self.addresses[1:]:
            lines.append(f"also at: {', '.join(others)}")
        return lines + [f"note: {note}" for note in self.notes]


class Invitation:
    def __init__(self, host: str, port: int, fingerprint: str, lock: ServerLock) -> None:
        self.host, self.port, self.fingerprint = host, port, fingerprint
        self.page = Page.OFF
        self.changed = trio.Event()  # set at the next change, and then replaced
        self.lock = lock
        self._addresses: dict[Way, str] = {}
        self._notes: dict[Way, str] = {}
        self._everywhere = ipaddress.ip_address(host).is_unspecified
        if not self._everywhere:
            self._hosts = [host]
        elif in_container(host):
            self._hosts = [_UNKNOWN_HOST]
        else:
            self._hosts = own_addresses() or ["127.0.0.1"]

    def update(self, way: Way, *, address: str = "", note: str = "") -> None:
        """Replaces what was known of that way. An address is HOST:PORT or a URL."""
        self._addresses[way], self._notes[way] = address, note
        self.announce()

    def announce(self) -> None:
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
        local = list(filter(_is_local, self._hosts))
        if not local and self._everywhere:
            local = ["127.0.0.1"]
        plain = [f"http://{host_and_port(host, self.port)}" for host in local]
        return [address for address in self._outside if "://" in address] + plain

    @property
    def tunnel(self) -> str:
        return self._addresses.get(Way.TUNNEL, "")

    @property
    def known_url(self) -> str:
        """The best of `urls`, unless only the host can tell what it is."""
        return next((url for url in self.urls if f"//{_UNKNOWN_HOST}:" not in url), "")

    @property
    def public_url(self) -> str:
        return next((address for address in self._outside if "://" in address), "")

    @property
    def card(self) -> Card:
        page = self.urls[0] if self.urls and self.page is Page.READY else ""
        return Card(self.addresses, self.fingerprint, page, self.notes)

    @property
    def for_clients(self) -> m.Invitation | None:
        """None while no address is known that a friend could use."""
        if not self._outside and self._hosts == [_UNKNOWN_HOST]:
            return None
        card = self.card
        notes = [_PAGE_IS_COMING, *card.notes] if self.page is Page.PREPARING else card.notes
        return m.Invitation(card.addresses, card.fingerprint, card.page, notes)

    @property
    def notes(self) -> list[str]:
        notes = [note for way in Way if (note := self._notes.get(way))]
        if self._hosts == [_UNKNOWN_HOST]:
            notes += _IN_CONTAINER
        elif not self._outside and ipaddress.ip_address(self._hosts[0]).is_loopback:
            notes.append("That address works on this machine only.")
        elif self.lock.password and self.lock.spares_insiders:
            notes.append(_INSIDERS)
        is_public = self._addresses.get(Way.ROUTER) or not _is_local(self._hosts[0])
        has_https = any(url.startswith("https:") for url in self.urls[:1])
        if self.page is Page.READY and is_public and not has_https:
            notes.append(_NO_HTTPS)
        return notes
