"""What a lesson is made of, and how its goals are checked."""

from enum import Enum, auto
from typing import NamedTuple

from twinwell_engine import Garbage, Rules
from twinwell_engine.pieces import Cell
from twinwell_engine.stack import EMPTY
from twinwell_protocol.track import Track

from .position import Position

_OUTLINE = "*"
_GARBAGE_HOLE = 8


class Goal(Enum):
    """What is counted."""

    LINED_UP = auto()  # the piece is over the outline, and turned to fit it
    ROWS_LOWERED = auto()
    PLACED = auto()  # on the outline
    LINES = auto()
    GARBAGE_RISEN = auto()
    GARBAGE_CANCELLED = auto()
    GARBAGE_DUG = auto()
    SPIN_CLEAR = auto()
    CLEARS_IN_A_ROW = auto()


class Task(NamedTuple):
    say: str  # a control in braces stands for the player's key
    board: str  # rows, top first; `*` outlines the place for the first piece
    queue: str
    goal: Goal
    amount: int = 1
    pieces: int = 1  # that may be used
    held: str | None = None
    hold: bool = False
    incoming: int = 0
    missed: str = "Not quite. Line it up with the outline first."

    @property
    def outline(self) -> list[Cell]:
        rows = enumerate(reversed(self.board.split()))
        return sorted((x, y) for y, row in rows for x, cell in enumerate(row) if cell == _OUTLINE)

    def start(self) -> Track:
        rules = Rules(hold=self.hold, garbage_delay=0, lock_resets=30, margin_seconds=0)
        rows = tuple(reversed(self.board.replace(_OUTLINE, EMPTY).split()))
        track = Track(Position(rows, self.queue, self.held).well(rules, seed=1))
        if self.incoming:
            track.write(0, Garbage(1, 0, self.incoming, _GARBAGE_HOLE))
        return track

    def is_done(self, track: Track) -> bool:
        return self._counted(track) >= self.amount

    def is_missed(self, track: Track) -> bool:
        spent = track.stats.pieces >= self.pieces or track.well.ended is not None
        return spent and not self.is_done(track)

    def _counted(self, track: Track) -> int:
        well, stats = track.well, track.stats
        match self.goal:
            case Goal.LINED_UP:
                piece = well.piece
                landed = piece.moved(0, -well.stack.room_below(piece)).cells if piece else ()
                return list(landed) == self.outline
            case Goal.ROWS_LOWERED:
                return well.falling.soft_rows if well.falling else 0
            case Goal.PLACED:
                return all(well.stack.filled(*cell) for cell in self.outline)
            case Goal.LINES:
                return stats.lines
            case Goal.GARBAGE_RISEN:
                return stats.received
            case Goal.GARBAGE_CANCELLED:
                return self.incoming - well.garbage.lines - stats.received
            case Goal.GARBAGE_DUG:
                return stats.garbage_cleared
            case Goal.SPIN_CLEAR:
                return well.chain.back_to_back >= 0  # with a T, only a spin starts that chain
            case Goal.CLEARS_IN_A_ROW:
                return well.chain.combo + 1


class Lesson(NamedTuple):
    title: str
    tasks: tuple[Task, ...]
    learnt: str
    optional: bool = False
