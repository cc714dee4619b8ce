"""What the shell asks of a screen."""

import math
from typing import TYPE_CHECKING

from ..drawing.theme import Theme
from ..drawing.widgets import Hint
from ..terminal.canvas import Canvas, Region
from ..terminal.keys import Key, Paste, Phase

if TYPE_CHECKING:
    from .shell import Shell

NEVER = math.inf
RESULT_DEAF_SECONDS = 1.0  # so that keys meant for the last piece do not dismiss a result
_REPEATING = ("left", "right", "up", "down", "pageup", "pagedown", ",", ".")


class Screen:
    about = ""  # a sentence or two for the help
    has_well = False  # one that the player steers
    overlay = False  # drawn over the screen below
    takes_text = False  # every key is its own, `?` too

    def __init__(self, shell: "Shell") -> None:
        self.shell = shell

    @property
    def theme(self) -> Theme:
        return self.shell.theme

    def hints(self) -> list[Hint]:
        return [("Esc", "back")]

    def tick(self, now: float) -> float:
        """Called on every screen in the stack before drawing. Returns when to call again."""
        return NEVER

    def draw(self, canvas: Canvas, now: float) -> None:
        raise NotImplementedError

    def draw_move(self) -> tuple[Canvas, Region] | None:
        """After a key: the last canvas with just the falling piece redrawn, if that is enough."""
        return None

    def key(self, key: Key, now: float) -> None:
        """Every press, repeat and release. Most screens need only `press`."""
        if key.phase is Phase.RELEASE or (key.phase is Phase.REPEAT and key.base not in _REPEATING):
            return
        if key.name == "escape":
            self.back()
        else:
            self.press(key.name, now)

    def press(self, name: str, now: float) -> None:
        pass

    def paste(self, paste: Paste) -> None:
        """Pasted text is never keys."""

    def back(self) -> None:
        self.shell.pop(self)

    def lose_keys(self) -> None:
        """Releases will not arrive: the focus is gone, or the screen is covered or too small."""

    def quit_warning(self) -> str:
        return ""

    def close(self, *, on_purpose: bool) -> None:
        """It is off the stack. That is not on purpose after a signal or a crash."""


def moved(index: int, name: str, count: int) -> int:
    """A list's cursor after a key."""
    step = {"up": -1, "down": 1}.get(name)
    if step and count:
        return (index + step) % count
    leap = {"pageup": -10, "pagedown": 10, "home": -count, "end": count}.get(name, 0)
    return max(0, min(index + leap, count - 1))
