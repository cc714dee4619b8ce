"""What the page's JavaScript does for us. None of it calls back from inside a call."""

from collections.abc import Callable, Iterable
from typing import Protocol

from ..net.link import Link
from .link import Buffer, SocketListener


class Host(Protocol):
    lacks: Iterable[str]  # any of "vibration" and "wake lock"

    def wake_in(self, seconds: float) -> None:
        """Call `App.wake` then, in place of any call that was asked for earlier."""

    def save_profile(self) -> None:
        """Copy what has changed in the profile's folder to the browser's storage."""

    def keep_bytecode(self) -> None:
        """The same for the bytecode of the modules imported so far."""

    def open_door(self) -> None:
        """Put away the page that asked for a name, and show the cells."""

    def write(self, text: str) -> None: ...

    def set_typing(self, typing: bool) -> None:
        """Whether an input method may take the keys."""

    def set_background(self, colour: str) -> None:
        """Of the window's edge, beyond the last whole cell."""

    def show_deck(self, shown: str) -> None:
        """A `deck.Shown` as JSON, or null to put it away."""

    def keep_awake(self, awake: bool) -> None:
        """Whether the screen must stay on."""

    def alert(self) -> None:
        """Vibrate, and mark the tab if it is hidden."""

    def copy(self, text: str) -> None: ...

    def dial(self, listener: SocketListener) -> Link:
        """A sealed WebSocket to the page's own server."""

    def play_sound(self, notes: str, gain: float) -> None:
        """A list of `synth.Note` as JSON."""

    def ask_for_file(
        self, suffix: str, most_bytes: int, chosen: Callable[[Buffer], object]
    ) -> None:
        """A longer file is cut. If the player cancels, `chosen` is not called."""

    def download(self, name: str, data: bytes) -> None: ...

    def share(self, text: str, link: str) -> None:
        """Open the share sheet, on a phone or a tablet that has one."""

    def remember(self, name: str, password: str, room: str, place: str) -> None:
        """Note where we are, for a reload to come back to."""

    def hide_secrets(self, hidden: bool) -> None:
        """Whether the page must keep them out of its own elements and the address bar."""

    def leave(self) -> None:
        """From a linked replay, for its results page."""

    def offer_name(self, name: str) -> None:
        """Fill the name field with it on the next visit, in any tab."""
