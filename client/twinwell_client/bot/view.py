"""What a bot is shown, which is what a player sees, and what it answers with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from twinwell_engine import Piece, Rules, Spin, Stack, Well
from twinwell_engine.pieces import Cell

from .board import from_rows, to_cells
from .reach import landings, spawned


class Placement(NamedTuple):
    """Where a piece is to lock. A kind other than the falling piece's means holding first."""

    kind: str
    cells: tuple[Cell, ...]  # sorted
    spin: Spin = Spin.NONE


@dataclass(frozen=True, slots=True, kw_only=True)
class View:
    """A bot's own well at the moment it is asked for a move."""

    rules: Rules
    rows: tuple[str, ...]  # bottom first
    piece: Piece
    held: str | None
    can_hold: bool
    previews: str
    garbage: int  # lines waiting to enter
    combo: int  # 0 on the first clear of a run, -1 when there is no run
    back_to_back: int  # likewise
    placed: int  # pieces locked so far this round
    sent: int = 0  # lines sent so far this round, after cancelling

    def placements(self) -> list[Placement]:
        """Everywhere the falling piece can lock, and the piece that holding would bring."""
        board = from_rows(self.rows)
        return [
            Placement(start.kind, to_cells(cells), spin)
            for start in playable(self, board)
            for cells, spin in landings(self.rules, board, start).items()
        ]

    def after(self, placement: Placement) -> tuple[str, ...]:
        """The rows once the piece has locked and full lines have gone."""
        rows = [list(row) for row in self.rows]
        for x, y in placement.cells:
            rows[y][x] = placement.kind
        kept = ("".join(row) for row in rows if "." in row)
        return tuple(Stack(len(rows), kept).kinds)


# Gives placements, best first. The pilot plays the first that it can still reach.
Brain = Callable[[View], Sequence[Placement]]


def view_of(well: Well) -> View:
    assert well.piece, "there is nothing to decide between pieces"
    return View(
        rules=well.rules,
        rows=tuple(well.stack.kinds),
        piece=well.piece,
        held=well.held,
        can_hold=well.can_hold,
        previews=well.previews,
        garbage=well.garbage.lines,
        combo=well.chain.combo,
        back_to_back=well.chain.back_to_back,
        placed=pieces_placed(well),
        sent=well.garbage.lines_sent,
    )


def pieces_placed(well: Well) -> int:
    return well.queue.dealt - (well.held is not None) - (well.falling is not None)


def playable(view: View, board: int) -> list[Piece]:
    """The falling piece, then the one that holding would bring, if that is known and differs."""
    other = view.held or view.previews[:1]
    if view.can_hold and other and other != view.piece.kind:
        start = spawned(view.rules, board, other, after_clear=view.combo >= 0)
        if start:
            return [view.piece, start]
    return [view.piece]
