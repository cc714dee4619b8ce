"""The seven pieces in their four orientations, for each set of shapes.

x runs from 0 at the left and y from 0 at the bottom. A piece's position is its pivot, which a
turn moves only by a kick.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from .units import WIDTH

Cell = tuple[int, int]

KINDS = "ZLOSIJT"
NORTH, EAST, SOUTH, WEST = range(4)


class Shape:
    """One kind of piece in one orientation, with what a collision test needs worked out."""

    __slots__ = ("bottom", "cells", "kind", "masks", "orientation", "orientations", "top")

    def __init__(self, kind: str, cells: list[Cell], orientations: list["Shape"]) -> None:
        self.kind = kind
        self.cells = tuple(sorted(cells))
        self.orientation = len(orientations)
        self.orientations = orientations
        self.bottom = min(y for _, y in cells)
        self.top = max(y for _, y in cells)
        # For each column the pivot can be in, the (row offset, row bits) of the shape.
        left, right = self.cells[0][0], self.cells[-1][0]
        at_the_wall = [
            (row, sum(1 << (dx - left) for dx, dy in cells if dy == row))
            for row in range(self.bottom, self.top + 1)
        ]
        self.masks = {
            x: tuple([(row, bits << (x + left)) for row, bits in at_the_wall])
            for x in range(-left, WIDTH - right)
        }

    def __repr__(self) -> str:
        return f"{self.kind}{self.orientation}"


class Piece(NamedTuple):
    """A shape at a position."""

    shape: Shape
    x: int
    y: int

    @property
    def kind(self) -> str:
        return self.shape.kind

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The four cells it covers, sorted."""
        return tuple((self.x + dx, self.y + dy) for dx, dy in self.shape.cells)

    def moved(self, dx: int, dy: int) -> "Piece":
        return Piece(self.shape, self.x + dx, self.y + dy)


class Geometry(NamedTuple):
    """A set of shapes and the well that goes with it."""

    shapes: Mapping[str, Shape]  # as they spawn
    height: int
    spawn: Cell
    drops_at_spawn: bool


def _clockwise(_kind: str, x: int, y: int) -> Cell:
    return y, -x


def _counter_clockwise(_kind: str, x: int, y: int) -> Cell:
    return -y, x


def _clockwise_in_box(kind: str, x: int, y: int) -> Cell:
    # I and O have boxes of even size, so they turn about a corner of the pivot cell.
    dx, dy = {"I": (1, 0), "O": (0, 1)}.get(kind, (0, 0))
    return y + dx, dy - x


def _shapes(turn: Callable[[str, int, int], Cell], **spawned: list[Cell]) -> dict[str, Shape]:
    shapes = {}
    for kind, cells in spawned.items():
        orientations: list[Shape] = []
        for _ in range(4):
            orientations.append(Shape(kind, cells, orientations))
            cells = [turn(kind, x, y) for x, y in cells]
        shapes[kind] = orientations[NORTH]
    return shapes


_GUIDELINE = _shapes(
    _clockwise_in_box,
    I=[(-1, 0), (0, 0), (1, 0), (2, 0)],
    O=[(0, 0), (1, 0), (0, 1), (1, 1)],
    T=[(-1, 0), (0, 0), (1, 0), (0, 1)],
    L=[(-1, 0), (0, 0), (1, 0), (1, 1)],
    J=[(-1, 0), (0, 0), (1, 0), (-1, 1)],
    S=[(-1, 0), (0, 0), (0, 1), (1, 1)],
    Z=[(-1, 1), (0, 1), (0, 0), (1, 0)],
)
_RETRO = _shapes(
    _counter_clockwise,
    I=[(-1, 0), (0, 0), (1, 0), (2, 0)],
    O=[(0, -1), (0, 0), (1, -1), (1, 0)],
    T=[(-1, 0), (0, 0), (1, 0), (0, -1)],
    L=[(-1, 0), (0, 0), (1, 0), (-1, -1)],
    J=[(-1, 0), (0, 0), (1, 0), (1, -1)],
    S=[(-1, -1), (0, -1), (0, 0), (1, 0)],
    Z=[(-1, 0), (0, 0), (0, -1), (1, -1)],
)
_CLASSIC = _shapes(
    _clockwise,
    I=[(0, -2), (0, -1), (0, 0), (0, 1)],
    O=[(-1, -1), (-1, 0), (0, -1), (0, 0)],
    T=[(-1, -1), (0, -1), (1, -1), (0, 0)],
    L=[(0, 1), (0, 0), (0, -1), (1, -1)],
    J=[(0, 1), (0, 0), (0, -1), (-1, -1)],
    S=[(-1, 1), (-1, 0), (0, 0), (0, -1)],
    Z=[(1, 1), (1, 0), (0, 0), (0, -1)],
)

GEOMETRIES = {
    "guideline": Geometry(_GUIDELINE, height=40, spawn=(4, 20), drops_at_spawn=True),
    "retro": Geometry(_RETRO, height=22, spawn=(5, 19), drops_at_spawn=False),
    "classic": Geometry(_CLASSIC, height=22, spawn=(5, 19), drops_at_spawn=False),
}
