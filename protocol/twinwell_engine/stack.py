"""The blocks that have come to rest in a well. The stack knows nothing of time."""

from collections.abc import Iterable

from .pieces import Piece
from .units import WIDTH

EMPTY = "."
GARBAGE = "G"
EMPTY_ROW = EMPTY * WIDTH
FULL = (1 << WIDTH) - 1


class Stack:
    """Rows from the bottom up, twice: `rows` as bits for collisions, `kinds` as letters."""

    __slots__ = ("kinds", "rows")

    def __init__(self, height: int, kinds: Iterable[str] = ()) -> None:
        self.kinds = list(kinds)
        self.rows = [sum(1 << x for x in range(WIDTH) if row[x] != EMPTY) for row in self.kinds]
        self.kinds += [EMPTY_ROW] * (height - len(self.kinds))
        self.rows += [0] * (height - len(self.rows))

    def copy(self) -> "Stack":
        twin = Stack(0)
        twin.rows, twin.kinds = self.rows[:], self.kinds[:]
        return twin

    @property
    def top(self) -> int:
        """How many rows high the blocks reach."""
        rows = self.rows
        top = len(rows) - rows.count(0)
        while any(rows[top:]):  # only a board that was set up can have an empty row below a block
            top += 1
        return top

    def filled(self, x: int, y: int) -> bool:
        """Walls, floor and ceiling count as filled."""
        return not (0 <= x < WIDTH and 0 <= y < len(self.rows)) or bool(self.rows[y] >> x & 1)

    def fits(self, piece: Piece, dx: int = 0, dy: int = 0) -> bool:
        shape, x, y = piece
        y += dy
        rows = self.rows
        masks = shape.masks.get(x + dx)
        if masks is None or y + shape.bottom < 0 or y + shape.top >= len(rows):
            return False
        for row, mask in masks:  # noqa: SIM110 - all() doubles the cost of the hottest call
            if rows[y + row] & mask:
                return False
        return True

    def room_below(self, piece: Piece) -> int:
        """How many rows the piece can fall."""
        rows = max(0, piece.y + piece.shape.bottom - self.top)
        while self.fits(piece, 0, -rows - 1):
            rows += 1
        return rows

    def place(self, piece: Piece) -> tuple[int, ...]:
        """Add the piece's blocks, and return the rows it completed, lowest first."""
        for x, y in piece.cells:
            self.rows[y] |= 1 << x
            self.kinds[y] = self.kinds[y][:x] + piece.kind + self.kinds[y][x + 1 :]
        touched = range(piece.y + piece.shape.bottom, piece.y + piece.shape.top + 1)
        return tuple(y for y in touched if self.rows[y] == FULL)

    def remove(self, y: int) -> None:
        del self.rows[y], self.kinds[y]
        self.rows.append(0)
        self.kinds.append(EMPTY_ROW)

    def push_garbage(self, hole: int) -> bool:
        """Add a row from below. False if that pushed a block past the top."""
        self.rows.insert(0, FULL ^ 1 << hole)
        self.kinds.insert(0, GARBAGE * hole + EMPTY + GARBAGE * (WIDTH - 1 - hole))
        self.kinds.pop()
        return not self.rows.pop()
