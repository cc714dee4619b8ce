"""Finesse: placing a piece with no more key presses than it needs."""

from collections import deque
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from twinwell_engine import Action, Locked, Piece, Rules, Spin, Stack
from twinwell_engine.inputs import QUARTER_TURNS
from twinwell_engine.kicks import turn
from twinwell_engine.pieces import GEOMETRIES, Cell

Footprint = tuple[Cell, ...]
Presses = tuple[Action, ...]

_SIDEWAYS = ((-1, Action.LEFT, Action.LEFT_WALL), (1, Action.RIGHT, Action.RIGHT_WALL))


class Fault(NamedTuple):
    piece: Piece  # where it locked
    presses: int
    fewest: Presses


def fault_of(lock: Locked, presses: int, rules: Rules, before: Stack) -> Fault | None:
    """Spins and tucks are not judged: there is no telling what they need."""
    piece = lock.piece
    covered = any(
        before.rows[above] >> x & 1 for x, y in piece.cells for above in range(y, len(before.rows))
    )
    if covered or lock.clear.spin is not Spin.NONE:
        return None
    fewest = _fewest(rules.shapes, rules.rotation, piece.kind).get(_footprint(piece))
    return Fault(piece, presses, fewest) if fewest is not None and presses > len(fewest) else None


def _footprint(piece: Piece) -> Footprint:
    return tuple((piece.x + dx, dy - piece.shape.bottom) for dx, dy in piece.shape.cells)


@cache
def _fewest(shapes: str, rotation: str, kind: str) -> dict[Footprint, Presses]:
    geometry = GEOMETRIES[shapes]
    stack = Stack(geometry.height)
    start = Piece(geometry.shapes[kind], *geometry.spawn)
    presses: dict[Piece, Presses] = {start: ()}
    waiting = deque([start])
    fewest: dict[Footprint, Presses] = {}
    while waiting:
        piece = waiting.popleft()
        fewest.setdefault(_footprint(piece), presses[piece])
        for action, moved in _one_press_away(stack, piece, rotation):
            if moved not in presses:
                presses[moved] = (*presses[piece], action)
                waiting.append(moved)
    return fewest


def _one_press_away(stack: Stack, piece: Piece, rotation: str) -> Iterator[tuple[Action, Piece]]:
    for dx, step, slide in _SIDEWAYS:
        if stack.fits(piece, dx):
            yield step, (moved := piece.moved(dx, 0))
            while stack.fits(moved, dx):
                moved = moved.moved(dx, 0)
            yield slide, moved
    for action, quarters in QUARTER_TURNS.items():
        if turned := turn(stack, piece, quarters, rotation):
            yield action, turned[0]
