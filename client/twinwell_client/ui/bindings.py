"""A screen's keys. The one table gives its hints, its help and what each key does."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from ..cells.keys import label
from .intents import Act, Intents

_PAGE_ROWS = 10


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
