"""A screen's keys. The one table gives its hints, its help and what each key does."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import cycle
from typing import NamedTuple

from ..cells.keys import label
from ..drawing.scrolling import Scroll
from .intents import Act, Intents

_PAGE_ROWS = 10
_PAGING = ("home", "end", "pageup", "pagedown", "wheel_up", "wheel_down")


class Binding(NamedTuple):
    label: str
    meaning: str  # a binding with none works, but is not shown
    acts: Mapping[str, Act] = {}  # by the name of a key, or of a control that the player has bound


def on(keys: str, meaning: str, act: Act) -> Binding:
    """`keys` are names with spaces between. The first is the one shown."""
    return Binding(label(keys.split()[0]), meaning, dict.fromkeys(keys.split(), act))


def either(back: str, forth: str, meaning: str, step: Callable[[int], Intents]) -> Binding:
    """Two keys that go opposite ways. `step` is given -1 or 1."""
    acts = {back: partial(step, -1), forth: partial(step, 1)}
    return Binding(f"{label(back)} {label(forth)}", meaning, acts)


def scrolling(scroll: Scroll) -> Binding:
    """For text that has no cursor. It is shown only if there is more to see."""
    page = max(1, scroll.shown - 1)
    steps = {"up": -1, "down": 1, "wheel_up": -1, "wheel_down": 1}
    steps |= {"pageup": -page, "pagedown": page}
    acts = {key: partial(scroll.by, rows) for key, rows in steps.items()}
    return Binding("↑ ↓", "scroll" if scroll.most else "", acts)


HELP = on("?", "help", lambda: None)  # which the shell opens


class Button(NamedTuple):
    text: str
    key: str


def buttons_of(bindings: Iterable[Binding]) -> list[Button]:
    """One for each thing that they do, except for moving in a list."""
    buttons = []
    for _, meaning, acts in bindings:
        moving = (*_PAGING, "up", "down") if "wheel_up" in acts else _PAGING
        keys: dict[Act, str] = {}
        for key in (key for key in acts if key not in moving):
            keys.setdefault(acts[key], key)
        for key, way in zip(keys.values(), cycle("←→")):
            arrow = label(key) if key in ("left", "right", "up", "down") else way
            buttons.append(Button(f"{arrow} {meaning}" if len(keys) > 1 else meaning, key))
    return buttons


class Cursor:
    """The chosen row of a list whose length may change."""

    def __init__(self, index: int = 0) -> None:
        self.index = index

    def within(self, count: int) -> int:
        self.index = max(0, min(self.index, count - 1))
        return self.index

    def binding(self, count: int, meaning: str = "move") -> Binding:
        def go(index: int) -> None:
            self.index = index
            self.within(count)

        here, ring = self.within(count), max(1, count)
        places = {"up": (here - 1) % ring, "down": (here + 1) % ring, "home": 0, "end": count}
        places |= {"pageup": here - _PAGE_ROWS, "pagedown": here + _PAGE_ROWS}
        places |= {"wheel_up": here - 1, "wheel_down": here + 1}
        return Binding("↑ ↓", meaning, {key: partial(go, to) for key, to in places.items()})
