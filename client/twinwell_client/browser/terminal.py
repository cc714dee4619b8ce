"""xterm.js, as the shell sees it."""

from ..cells.canvas import Caret
from ..cells.scene import Picture
from ..terminal import mouse
from ..terminal.base import Source, Terminal
from .host import Host

# No cursor, no wrapping, and pasted text marked as such.
_MODES = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
_TRUE_COLOUR = "48;2;"


class TabTerminal(Terminal):
    def __init__(self, host: Host) -> None:
        super().__init__(80, 24, "truecolor", unicode=True)
        self.held_keys, self.source = True, Source("the browser")
        self.typing = False
        self.picture: Picture | None = None
        self._host, self._background = host, ""
        self.is_covered = True
        self.write(_MODES + mouse.ON)

    def write(self, text: str) -> None:
        self._host.write(text)

    def show(self, picture: Picture) -> None:
        self.picture = picture
        super().show(picture)
        if (background := picture.blank.background) != self._background:
            self._background = background
            parts = background.removeprefix(_TRUE_COLOUR).split(";")
            self._host.set_background(f"rgb({' '.join(parts)})" if len(parts) == 3 else "black")
        if self.typing:
            self._place_cursor(picture)

    def copy(self, text: str) -> None:
        self._host.copy(text)

    def alert(self) -> None:
        self._host.alert()

    def set_typing(self, typing: bool) -> None:
        self.typing = typing
        self._host.set_typing(typing)

    def _place_cursor(self, picture: Picture) -> None:
        """An input method shows its half-made text there, though the cursor is hidden."""
        for y, row in enumerate(picture.rows):
            for x, (_, style) in enumerate(row):
                if isinstance(style, Caret):
                    self.write(f"\x1b[{y + 1};{x + 1}H")
                    return
