"""A board and the pieces to play on it."""

import re
from typing import NamedTuple

from twinwell_engine import WIDTH, Rules, Stack, Well
from twinwell_engine.pieces import GEOMETRIES, KINDS
from twinwell_engine.randomizer import PieceQueue
from twinwell_engine.spawning import at_spawn
from twinwell_engine.stack import EMPTY, GARBAGE
from twinwell_protocol.counting import counted

_MOST_PIECES = 1000
_ROW = re.compile(f"[{KINDS}GX._]{{{WIDTH}}}")
_TO_CELLS = str.maketrans({"X": GARBAGE, "_": EMPTY})


class Position(NamedTuple):
    rows: tuple[str, ...] = ()  # bottom first
    queue: str = ""  # from the falling piece on; random pieces follow it
    held: str | None = None

    def check(self, rules: Rules) -> None:
        """Raises ValueError unless play can start, with whichever piece may come."""
        geometry = GEOMETRIES[rules.shapes]
        stack = self._stack(geometry.height)
        starts = (at_spawn(rules, kind) for kind in self.queue[:1] or KINDS)
        if stack.top > geometry.height or not all(map(stack.fits, starts)):
            raise ValueError("the board leaves no room for the first piece")

    def well(self, rules: Rules, seed: int) -> Well:
        well = Well(rules, seed)
        well.stack = self._stack(well.geometry.height)
        well.queue = PieceQueue(seed, rules.randomizer)
        well.queue.upcoming, well.held = self.queue, self.held if rules.hold else None
        well.spawn(well.queue.take())
        return well

    def on(self, board: "Position") -> "Position":
        """With another board, and with its pieces too if it names any."""
        return board if board.queue or board.held else self._replace(rows=board.rows)

    def _stack(self, height: int) -> Stack:
        """A fumen may hold full rows, which have cleared by the time play starts."""
        return Stack(height, [row for row in self.rows if EMPTY in row])


class Setup(NamedTuple):
    """What a game of practice starts with."""

    position: Position = Position()
    gravity: bool = True
    garbage: int = 0  # lines a minute

    @property
    def garbage_in_words(self) -> str:
        return f"{counted(self.garbage, 'line')} a minute" if self.garbage else "none"


def position_of(well: Well) -> Position:
    falling = well.piece.kind if well.piece else ""
    rows = tuple(well.stack.kinds[: well.stack.top])
    return Position(rows, falling + well.queue.upcoming, well.held)


def parse_queue(text: str) -> str:
    letters = "".join(text.replace(",", " ").split()).upper()
    if wrong := next((letter for letter in letters if letter not in KINDS), ""):
        raise ValueError(f"{wrong!r} is not a piece; use the letters I, J, L, O, S, T and Z")
    if len(letters) > _MOST_PIECES:
        raise ValueError(f"a queue holds at most {_MOST_PIECES} pieces")
    return letters


def drawn_rows(text: str) -> tuple[str, ...] | None:
    """Rows drawn in letters, top first, with spaces or slashes between. None for other text."""
    rows = text.upper().replace("/", " ").split()
    if all(map(_ROW.fullmatch, rows)):
        return tuple(row.translate(_TO_CELLS) for row in reversed(rows))
    return None
