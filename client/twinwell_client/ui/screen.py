"""What the shell asks of a screen."""

from collections.abc import Iterator

from ..cells.canvas import Canvas, Window
from ..cells.keys import Paste, Phase, label
from ..cells.scene import Scene, drawn_now
from ..controls.control import Control, Device
from ..drawing.clickable import HintTarget, KeyTarget, RowTarget, Target
from ..drawing.page import Area, Hint
from ..drawing.scrolling import Scroll
from ..drawing.theme import Theme
from ..net.events import SessionEvent
from .bindings import HELP, Binding, Button, buttons_of, on, scrolling
from .context import Context
from .intents import Intent, Intents

RESULT_DEAF_SECONDS = 1.0  # so that keys meant for the last piece do not dismiss a result
QUESTION_DEAF_SECONDS = 0.5  # so that a key meant for the screen below agrees to nothing
_REPEATING = {"left", "right", "up", "down", "pageup", "pagedown", ",", "."}


class Screen:
    about = ""  # a sentence or two for the help
    has_well = False  # one that the player steers
    has_steady_buttons = True  # in play, so that they need not be looked at for every move
    overlay = False  # drawn over the screen below
    takes_text = False
    bare = False  # for an audience: no notice, help or button comes over it, and it hides secrets
    row_key = ""  # what a click on the chosen row of its list presses
    covered = False  # by another screen; the shell keeps it true
    is_open = True  # until it leaves the stack

    def __init__(self, context: Context) -> None:
        self.context = context
        self.scroll = Scroll()  # of its list or its text

    @property
    def theme(self) -> Theme:
        return self.context.theme

    @property
    def is_playing(self) -> bool:
        """Whether the keys that come now are moves."""
        return self.has_well

    def bindings(self) -> list[Binding]:
        return [on("escape", "back", self.back)]

    def hints(self) -> list[Hint]:
        return self.context.wording.hints(self.offers(), in_play=self.is_playing)

    def buttons(self) -> list[Button]:
        """For a finger, or for a gamepad's menu."""
        return buttons_of(self.offers())

    def offers(self) -> Iterator[Binding]:
        yield from (each for each in self.bindings() if each.meaning)
        if not (self.overlay or self.bare):
            yield HELP

    def unhinted(self, meaning: str) -> str:
        """For a binding that the hints have no room for, but that needs its button."""
        return "" if self.context.device is Device.KEYS else meaning

    def scene(self, window: Window) -> Scene:
        """Most screens are one part, which they `draw`. One with wells changes far more often, so
        it has a part for each thing that changes by itself, and first the well that is steered."""
        return [drawn_now(window, self.draw)]

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def beside_live_well(self, window: Window) -> Area | None:
        """Where help must stand, if a well plays on while it is open."""
        return None

    def status(self) -> str:
        """Shown across the top for as long as the screen is on the stack."""
        return ""

    def quit_warning(self) -> str:
        return ""

    def opened(self) -> Intents:
        return None

    def uncovered(self) -> Intents:
        """Called when it comes to the top, for the first time or again."""
        return None

    def tick(self) -> Intents:
        """Called on every screen in the stack before drawing."""
        return None

    def hear(self, event: SessionEvent) -> Intents:
        """Called on every screen in the stack."""
        return None

    def control(self, control: Control) -> Intents:
        """Every press, repeat and release. Most screens need only `bindings`."""
        repeats = control.phase is Phase.REPEAT and not _REPEATING.isdisjoint(control.in_menus)
        return self.press(*control.in_menus) if control.pressed or repeats else None

    def press(self, *names: str) -> Intents:
        """Do what the first of these names that is bound says. Spare arrows scroll."""
        table = [*self.bindings(), scrolling(self.scroll)]
        acts = (each.acts[name] for name in names for each in table if name in each.acts)
        return next(acts, lambda: None)()

    def click(self, target: Target | None) -> Intents:
        """It goes through `bindings`, as keys do, and so never plays a move."""
        match target:
            case KeyTarget(name):
                return self.press(name)
            case RowTarget(row, chosen) if row == chosen:
                return self.press(self.row_key)
            case RowTarget(row, chosen):
                return [
                    self.press("down" if row > chosen else "up") for _ in range(abs(row - chosen))
                ]
            case HintTarget(shown, meaning, key):
                for each in self.bindings():
                    if each.acts and each.label == shown and each.meaning in (meaning, ""):
                        named = (act for name, act in each.acts.items() if label(name) == key)
                        return next(named, next(iter(each.acts.values())))()
        return None

    def drag(self, columns: int, rows: int, from_row: int) -> None:
        """A finger moves the view this far. It came down on `from_row`."""
        self.scroll.by(rows)

    def paste(self, paste: Paste) -> Intents:
        """Pasted text is never keys."""
        return None

    def back(self) -> Intents:
        return Pop(self)

    def lose_keys(self) -> None:
        """Releases will not arrive: the focus is gone, or the screen is covered or too small."""

    def closed(self, *, on_purpose: bool) -> Intents:
        """Called when it has left the stack. A signal or a failure is not `on_purpose`."""
        return None


class Push(Intent):
    screen: Screen


class Pop(Intent):
    """Take it off, with any above it. The program ends with the last screen."""

    screen: Screen
    on_purpose: bool = True


class Uncover(Intent):
    """Take off all that are above it."""

    screen: Screen


class Swap(Intent):
    """Those above it stay."""

    old: Screen
    new: Screen
