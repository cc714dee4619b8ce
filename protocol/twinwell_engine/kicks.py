"""Turning: the offsets that each rotation system tries, in order, until one fits."""

from .pieces import EAST as E
from .pieces import NORTH as N
from .pieces import SOUTH as S
from .pieces import WEST as W
from .pieces import Cell, Piece
from .stack import Stack

Table = dict[tuple[int, int], tuple[Cell, ...]]

SRS: Table = {
    (N, E): ((0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)),
    (S, E): ((0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)),
    (N, W): ((0, 0), (1, 0), (1, 1), (0, -2), (1, -2)),
    (S, W): ((0, 0), (1, 0), (1, 1), (0, -2), (1, -2)),
    (E, N): ((0, 0), (1, 0), (1, -1), (0, 2), (1, 2)),
    (E, S): ((0, 0), (1, 0), (1, -1), (0, 2), (1, 2)),
    (W, N): ((0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)),
    (W, S): ((0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)),
}
SRS_I: Table = {
    (N, E): ((0, 0), (-2, 0), (1, 0), (-2, -1), (1, 2)),
    (W, S): ((0, 0), (-2, 0), (1, 0), (-2, -1), (1, 2)),
    (E, N): ((0, 0), (2, 0), (-1, 0), (2, 1), (-1, -2)),
    (S, W): ((0, 0), (2, 0), (-1, 0), (2, 1), (-1, -2)),
    (E, S): ((0, 0), (-1, 0), (2, 0), (-1, 2), (2, -1)),
    (N, W): ((0, 0), (-1, 0), (2, 0), (-1, 2), (2, -1)),
    (S, E): ((0, 0), (1, 0), (-2, 0), (1, -2), (-2, 1)),
    (W, N): ((0, 0), (1, 0), (-2, 0), (1, -2), (-2, 1)),
}
SRS_PLUS: Table = SRS | {
    (N, S): ((0, 0), (0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0)),
    (S, N): ((0, 0), (0, -1), (-1, -1), (1, -1), (-1, 0), (1, 0)),
    (E, W): ((0, 0), (1, 0), (1, 2), (1, 1), (0, 2), (0, 1)),
    (W, E): ((0, 0), (-1, 0), (-1, 2), (-1, 1), (0, 2), (0, 1)),
}
SRS_PLUS_I: Table = {
    (N, E): ((0, 0), (1, 0), (-2, 0), (-2, -1), (1, 2)),
    (N, W): ((0, 0), (-1, 0), (2, 0), (2, -1), (-1, 2)),
    (E, N): ((0, 0), (-1, 0), (2, 0), (-1, -2), (2, 1)),
    (W, N): ((0, 0), (1, 0), (-2, 0), (1, -2), (-2, 1)),
    (E, S): ((0, 0), (-1, 0), (2, 0), (-1, 2), (2, -1)),
    (W, S): ((0, 0), (1, 0), (-2, 0), (1, 2), (-2, -1)),
    (S, E): ((0, 0), (-2, 0), (1, 0), (-2, 1), (1, -2)),
    (S, W): ((0, 0), (2, 0), (-1, 0), (2, 1), (-1, -2)),
    (N, S): ((0, 0), (0, 1)),
    (S, N): ((0, 0), (0, -1)),
    (E, W): ((0, 0), (1, 0)),
    (W, E): ((0, 0), (-1, 0)),
}
_TABLES = {"srs": (SRS, SRS_I), "srs+": (SRS_PLUS, SRS_PLUS_I)}


def offsets(rotation: str, kind: str, start: int, quarters: int) -> tuple[int, tuple[Cell, ...]]:
    """The orientation that a turn of `quarters` clockwise leads to, and the offsets it tries."""
    if rotation == "one_way":
        return (start + 1) % 4, ((0, 0),)
    end = (start + quarters) % 4
    return end, _TABLES[rotation][kind == "I"].get((start, end), ())


def turn(stack: Stack, piece: Piece, quarters: int, rotation: str) -> tuple[Piece, int] | None:
    """The turned piece and the index of the kick it used, or None if the turn is refused."""
    end, kicks = offsets(rotation, piece.kind, piece.shape.orientation, quarters)
    turned = Piece(piece.shape.orientations[end], piece.x, piece.y)
    for index, (dx, dy) in enumerate(kicks):
        if stack.fits(turned, dx, dy):
            return turned.moved(dx, dy), index
    return None
