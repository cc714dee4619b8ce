"""What an entry point hands to the shell, and what the shell lets every screen read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from twinwell_protocol.messages import PAGE

from ..address import Address
from ..cells.canvas import Row
from ..controls.control import Device
from ..drawing.guide import keyboard_mode, mode_rows
from ..drawing.theme import Theme
from ..hosting.connection import Connection
from ..hosting.launcher import Launcher
from ..net.link import Connect
from ..play.sound import Speaker
from ..profile import Profile
from ..profile.keys import Bindings
from ..profile.settings import Settings
from ..runtime import Runtime
from ..terminal.base import Source, Terminal
from .wording import KeyWording, PadWording, TouchWording

_WORDINGS = {Device.KEYS: KeyWording, Device.TOUCH: TouchWording, Device.PAD: PadWording}


class Page(Protocol):
    """The web page that the client runs in."""

    server: Address  # which served it, and is the only one that it can reach
    lacks: tuple[str, ...]  # what its browser cannot do, as `browser.host` names it

    def ask_for_file(self, suffix: str, most_bytes: int, chosen: Callable[[bytes], object]) -> None:
        """A longer file is cut. If the player cancels, `chosen` is not called."""

    def download(self, name: str, data: bytes) -> None: ...

    def share(self, text: str, link: str) -> None: ...


class Surroundings(NamedTuple):
    runtime: Runtime
    terminal: Terminal
    profile: Profile
    connect: Connect
    launcher: Launcher | None  # to host
    speaker: Speaker
    page: Page | None = None


@dataclass
class Bookmarks:
    """Where screens were left, for when they are opened again."""

    lesson: int = 0
    lengths: dict[str, int] = field(default_factory=dict)  # in lines, by solo mode
    is_first_start: bool | None = None  # until its question is answered; None before we know
    seed: int | None = None  # of the solo games to come


@dataclass
class Context:
    """What every screen may read. Only the shell changes it, except for `bookmarks`."""

    profile: Profile
    may_launch: bool
    settings: Settings
    theme: Theme
    now: float
    held_keys: bool = False
    connection: Connection | None = None
    page_server: Address | None = None  # only in a browser's tab
    page_lacks: tuple[str, ...] = ()
    key_caps: Mapping[str, str] = field(default_factory=dict)
    key_source: Source = field(default_factory=Source)
    bookmarks: Bookmarks = field(default_factory=Bookmarks)
    device: Device = Device.KEYS  # the last that was used
    devices: set[Device] = field(default_factory=set)  # all that were, in a tab

    @property
    def plain_keys_only(self) -> bool:
        """Whether Shift, Ctrl, Alt and the keypad go unreported as keys of their own."""
        return not self.page_server and (
            not self.held_keys or self.key_source.setting == "key_poll"
        )

    @property
    def wording(self) -> KeyWording:
        return _WORDINGS[self.device](self.settings, self.key_caps, self.plain_keys_only)

    @property
    def keyboard_mode(self) -> str:
        own = self.wording.how_to_steer
        return own or keyboard_mode(self.held_keys, self.key_source, self.browser_link)

    @property
    def mode_rows(self) -> list[Row]:
        """`keyboard_mode`, short enough for a well."""
        by_keys = self.device is Device.KEYS
        return mode_rows(self.held_keys, self.key_source, self.theme) if by_keys else []

    @property
    def copied(self) -> str:
        """What to tell the player after a `Copy`, which a terminal may ignore."""
        return "Copied." if self.page_server else "Copied, if this terminal allows it."

    @property
    def browser_link(self) -> str:
        """The link that opens this server in a browser, if it serves the page."""
        address = self.connection.address if self.connection else None
        if not (self.connection and address and PAGE in self.connection.session.features):
            return ""
        room = joined.room if (joined := self.connection.session.joining) else ""
        return str(address._replace(scheme=address.scheme or "http", room=room))

    @property
    def shown_keys(self) -> Bindings:
        return self.wording.shown_keys
