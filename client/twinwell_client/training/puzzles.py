"""Perfect-clear puzzles, made by lifting pieces out of four full rows."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from twinwell_engine import WIDTH, Rules, Well
from twinwell_engine.pieces import GEOMETRIES, KINDS, Shape
from twinwell_engine.stack import EMPTY, GARBAGE

from ..bot.view import Placement
from .position import Position, position_of
from .solver import solve
from .steps import Steps

SIZES = (3, 4, 5)
_ROWS = 4


class Puzzle(NamedTuple):
    position: Position  # with one piece to spare, if the rules have a hold
    pieces: int

    def way_on(self, well: Well) -> Steps[list[Placement] | None]:
        """The placements that finish the puzzle from this well, or None if none do."""
        position = position_of(well)
        known = len(self.position.queue) - well.queue.dealt + (well.falling is not None)
        position = position._replace(queue=position.queue[: max(0, known)])
        height = len(self.position.rows) - well.lines
        return solve(well.rules, position, height, may_hold_now=well.can_hold)


def make_puzzle(rules: Rules, pieces: int, dice: Random) -> Steps[Puzzle]:
    """Its pieces all differ, as they do in a bag, and come in any order that the solver can use."""
    while True:
        yield
        kinds = dice.sample(KINDS, pieces + rules.hold)
        heights = _dig_out(rules, kinds[:pieces], dice)
        if heights and not min(heights):
            rows = ["".join(GARBAGE if y < h else EMPTY for h in heights) for y in range(_ROWS)]
            dice.shuffle(kinds)
            position = Position(tuple(rows), "".join(kinds))
            if (yield from solve(rules, position, _ROWS)):
                return Puzzle(position, pieces)


def _dig_out(rules: Rules, kinds: list[str], dice: Random) -> list[int] | None:
    """The height of each column once these are lifted out, each from beside those before."""
    heights = [_ROWS] * WIDTH
    for kind in kinds:
        shapes = GEOMETRIES[rules.shapes].shapes[kind].orientations
        if not (options := [after for shape in shapes for after in _liftings(heights, shape)]):
            return None
        heights = dice.choice(options)
    return heights


def _liftings(heights: list[int], shape: Shape) -> Iterator[list[int]]:
    tops = dict(shape.cells)  # the cells are sorted, so the last of each column is its highest
    for x in shape.masks:
        after = heights[:]
        for dx, _ in shape.cells:
            after[x + dx] -= 1
        flush = len({heights[x + dx] - dy for dx, dy in tops.items()}) == 1
        around = heights[max(0, x + min(tops) - 1) : x + max(tops) + 2]
        if flush and min(after) >= 0 and (min(around) < _ROWS or min(heights) == _ROWS):
            yield after
