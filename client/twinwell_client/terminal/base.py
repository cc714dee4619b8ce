"""A terminal as the shell sees it: cells out. Whoever made it passes its events to the shell."""

from base64 import b64encode
from typing import NamedTuple

from ..cells.keys import Key
from ..cells.painter import Painter
from ..cells.scene import Picture


class Source(NamedTuple):
    """Where news of key releases comes from."""

    name: str = ""
    proven: bool = True  # some never see a key stay down, which shows only when one is held
    setting: str = ""  # the one that switches it off, if any


class Terminal:
    def __init__(self, width: int, height: int, depth: str, *, unicode: bool) -> None:
        self.width, self.height = width, height
        self.depth, self.unicode = depth, unicode  # what it seems able to show
        self.encoding = "utf-8"  # so that names keep their letters where our symbols cannot show
        self.held_keys = False  # whether presses are followed by releases
        self.key_caps: dict[str, str] = {}  # where keys have a `position`: what each one types
        self.source = Source()
        self.finger_rows = 1  # how many a finger covers, while one is in use
        self.is_covered = False  # by something of the page's, so that drawing would be wasted
        self.painter = Painter()

    def write(self, text: str) -> None:
        raise NotImplementedError

    def show(self, picture: Picture) -> None:
        if frame := self.painter.paint(picture.rows):
            self.write(frame)

    def copy(self, text: str) -> None:
        self.write(f"\x1b]52;c;{b64encode(text.encode()).decode()}\a")

    def set_typing(self, typing: bool) -> None:
        """While a line is being edited, what keys type matters more than which they are."""

    def replace_title(self) -> None:
        """A shell may have put our command line there, with its address and password."""

    def alert(self) -> None:
        """Get the attention of a player who may be looking elsewhere, by other means than sound."""

    def watch(self, key: Key) -> None:
        """This press is a move, so where releases are polled, poll this key until it is up."""

    def allow(self, *, poll: bool, win32_input: bool) -> None:
        """The sources of releases that a player can switch off."""

    def suspend(self) -> None:
        """Give the terminal back to its shell until `fg`, where there is such a thing."""
