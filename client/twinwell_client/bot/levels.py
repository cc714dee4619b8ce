"""The ten levels: how fast each plays, how far it sees, and how often it errs."""

import random
from typing import NamedTuple

from .search import Search, Sight
from .view import Placement, View
from .weights import TIDY, TUNED, Weights


class Level(NamedTuple):
    pieces_per_second: float
    weights: Weights
    sight: Sight
    doubt: float = 0  # the spread of the error in its judgement of each placement
    slips: float = 0  # the share of pieces that it drops one column off


_NOVICE = Sight(hold=False, tucks=False)
LEVELS = {
    1: Level(0.5, TIDY, _NOVICE, doubt=26, slips=0.1),
    2: Level(0.65, TIDY, _NOVICE, doubt=18, slips=0.06),
    3: Level(0.8, TIDY, _NOVICE, doubt=12, slips=0.04),
    4: Level(1.0, TIDY, Sight(tucks=False), doubt=10, slips=0.03),
    5: Level(1.2, TUNED, Sight(tucks=False), doubt=6, slips=0.015),
    6: Level(1.4, TUNED, Sight(tucks=False)),
    7: Level(1.6, TUNED, Sight(depth=2, width=2, tucks=False)),
    8: Level(1.9, TUNED, Sight(depth=2, width=3)),
    9: Level(2.2, TUNED, Sight(depth=4, width=5)),
    10: Level(2.6, TUNED, Sight(depth=6, width=16)),
}


class LevelBrain:
    """The built-in brain. With a seed, its mistakes are the same every time."""

    def __init__(self, level: Level, seed: int | None = None) -> None:
        self._level = level
        self._random = random.Random(seed)
        self._search: Search | None = None

    def __call__(self, view: View) -> list[Placement]:
        level = self._level
        if self._search is None or self._search.rules != view.rules:
            self._search = Search(view.rules, level.weights, level.sight)
        ranked = self._search.rank(view)
        if level.doubt:
            ranked.sort(key=lambda pair: self._random.gauss(pair[0], level.doubt), reverse=True)
        choices = [placement for _, placement in ranked]
        if choices and self._random.random() < level.slips:
            slipped = _outline(choices[0], self._random.choice((-1, 1)))
            choices.sort(key=lambda choice: _outline(choice, 0) != slipped)
        return choices


def _outline(placement: Placement, dx: int) -> list[tuple[int, int]]:
    """Its cells whatever their height, moved sideways."""
    base = placement.cells[0][1]
    return [(x + dx, y - base) for x, y in placement.cells]
