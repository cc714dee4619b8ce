"""Finesse: placing a piece with no more key presses than it needs."""

from collections import deque
from collections.abc import Iterator
from functools import cache

from twinwell_engine import Locked, Piece, Rules, Spin, Stack
from twinwell_engine.kicks import turn
from twinwell_engine.pieces import GEOMETRIES, Cell

Footprint = tuple[Cell, ...]


def is_fault(lock: Locked, presses: int, rules: Rules, before: Stack) -> bool:
    """Spins and tucks are not judged: there is no telling what they need."""
    piece = lock.piece
    covered = any(
        before.rows[above] >> x & 1 for x, y in piece.cells for above in range(y, len(before.rows))
    )
    if covered or lock.clear.spin is not Spin.NONE:
        return False
    return presses > _fewest(rules.shapes, rules.rotation, piece.kind).get(
        _footprint(piece), presses
    )


def _footprint(piece: Piece) -> Footprint:
    return tuple((piece.x + dx, dy - piece.shape.bottom) for dx, dy in piece.shape.cells)


@cache
def _fewest(shapes: str, rotation: str, kind: str) -> dict[Footprint, int]:
    geometry = GEOMETRIES[shapes]
    stack = Stack(geometry.height)
    start = Piece(geometry.shapes[kind], *geometry.spawn)
    presses, waiting = {start: 0}, deque([start])
    fewest: dict[Footprint, int] = {}
    while waiting:
        piece = waiting.popleft()
        fewest.setdefault(_footprint(piece), presses[piece])
        for moved in _one_press_away(stack, piece, rotation):
            if moved not in presses:
                presses[moved] = presses[piece] + 1
                waiting.append(moved)
    return fewest


def _one_press_away(stack: Stack, piece: Piece, rotation: str) -> Iterator[Piece]:
    for dx in (-1, 1):
        if stack.fits(piece, dx):
            yield (moved := piece.moved(dx, 0))
            while stack.fits(moved, dx):
                moved = moved.moved(dx, 0)
            yield moved
    for quarters in (1, 2, 3):
        if turned := turn(stack, piece, quarters, rotation):
            yield turned[0]
