"""The keys that take a piece to a placement, if no time were to pass."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from twinwell_engine import Action, Piece, Rules, Spin, Stack
from twinwell_engine.inputs import QUARTER_TURNS
from twinwell_engine.kicks import turn
from twinwell_engine.spins import spin_of

from .view import Placement

# In key presses. Moving before falling is safer, and stopping in mid-air is a last resort.
_SINK_COST = 3
_ONE_ROW_COST = 6


class Step(NamedTuple):
    """One key, or for `DOWN` as many presses as it takes to reach `piece`."""

    action: Action
    piece: Piece  # where the step ends


def find_route(
    rules: Rules, stack: Stack, start: Piece, target: Placement, spin: Spin = Spin.NONE
) -> list[Step] | None:
    """Steps after which a straight drop makes `target`. `spin` is what `start` has earned."""
    x, y = target.cells[0]
    spellings = (Piece(s, x - s.cells[0][0], y - s.cells[0][1]) for s in start.shape.orientations)
    goals = [goal for goal in spellings if goal.cells == target.cells and stack.fits(goal)]
    if not goals:
        return None

    def keys_left(piece: Piece) -> int:
        return min(abs(goal.x - piece.x) + (goal.shape is not piece.shape) for goal in goals)

    # Of equal estimates the latest is tried first, which heads straight for an easy target.
    order = count(0, -1)
    frontier: list[tuple[int, int, int, Piece, Spin, list[Step]]] = [(0, 0, 0, start, spin, [])]
    seen = set()
    while frontier:
        _, _, cost, piece, spin, steps = heapq.heappop(frontier)
        if (piece, spin) in seen:
            continue
        seen.add((piece, spin))
        room = stack.room_below(piece)
        if piece.moved(0, -room) in goals and target.spin is (Spin.NONE if room else spin):
            return steps
        if room or rules.locking != "touch":
            for price, step, earned in _moves(rules, stack, piece, room):
                if (step.piece, earned) not in seen:
                    rank = cost + price + keys_left(step.piece), next(order)
                    entry = (*rank, cost + price, step.piece, earned, [*steps, step])
                    heapq.heappush(frontier, entry)
    return None


def _moves(rules: Rules, stack: Stack, piece: Piece, room: int) -> Iterator[tuple[int, Step, Spin]]:
    if room:
        yield _SINK_COST, Step(Action.DOWN, piece.moved(0, -room)), Spin.NONE
        yield _ONE_ROW_COST, Step(Action.DOWN, piece.moved(0, -1)), Spin.NONE
    for action, dx in ((Action.LEFT, -1), (Action.RIGHT, 1)):
        if stack.fits(piece, dx):
            yield 1, Step(action, piece.moved(dx, 0)), Spin.NONE
    for action, quarters in QUARTER_TURNS.items():
        if turned := turn(stack, piece, quarters, rules.rotation):
            yield 1, Step(action, turned[0]), spin_of(stack, *turned, rules.spins)
