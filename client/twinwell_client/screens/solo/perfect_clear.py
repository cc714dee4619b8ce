"""Puzzles: empty the well with the pieces given."""

from random import Random

from twinwell_engine import Rules
from twinwell_protocol.track import Track

from ...bot.view import Placement
from ...cells.canvas import Row, cells
from ...drawing.panel import Figure, WellView
from ...solo.game import SoloGame
from ...solo.modes import fresh_seed
from ...training.position import Position
from ...training.puzzles import SIZES, Puzzle, make_puzzle
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.intents import Intents
from .coached import Coached, how_to_place, show_only
from .thinking import Thinking


class PerfectClearScreen(Coached):
    name = "perfect clear"
    about = "A perfect clear empties the well. Every puzzle can be solved, often only with hold."

    def __init__(self, context: Context, rules: Rules, seed: int | None) -> None:
        self._rules, self._seed = rules, fresh_seed(seed)
        self._thinking = Thinking()
        self._puzzle: Puzzle | None = None
        self._number = 0
        self._unaided: set[int] = set()  # the numbers of those solved
        self._showing = self._rewinding = False
        super().__init__(context)

    @property
    def _solved(self) -> bool:
        well = self.game.well
        return self._puzzle is not None and well.lines > 0 and not well.stack.top

    def new_game(self, starts_at: float) -> SoloGame:
        self._judged: object = None
        self._way: list[Placement] | None = []  # None if there is none; empty while unknown
        self.frozen = self._puzzle is None
        position = self._puzzle.position if self._puzzle else Position()
        return SoloGame(Track(position.well(self._rules, 1)), self.context.now, gravity=False)

    def is_over(self) -> bool:
        return False

    def figures(self) -> list[Figure]:
        return [("SOLVED", str(len(self._unaided)))]

    def opened(self) -> Intents:
        return self._next_puzzle()

    def tools(self) -> list[Binding]:
        if self._solved:
            return [on("enter tab", "next puzzle", self._next_puzzle)]
        show = "start this piece again" if self._showing and self._way else "show the way"
        return [on("enter", show, self._show), on("tab", "skip", self._next_puzzle)]

    def react(self) -> Intents:
        track, well = self.game.track, self.game.well
        state = (track, track.stats.pieces, well.queue.dealt, well.can_hold)
        if self._puzzle is None or state == self._judged or not (well.falling or well.ended):
            return None
        self._judged, self._way, self.frozen = state, [], False
        if not self._solved:
            return self._thinking.start(self._puzzle.way_on(well), self._note_way)
        self._thinking.stop()
        self.freeze()
        self._unaided |= set() if self._showing else {self._number}
        return None

    def decorate(self, view: WellView) -> None:
        show_only(
            view, len(self._puzzle.position.queue) if self._puzzle and not self._solved else 0
        )
        view.marks = self._way[0].cells if self._way and self._showing else ()
        if self._puzzle is None or self._solved:
            view.banner = [cells("PERFECT CLEAR" if self._puzzle else "…", self.theme.good)]

    def advice(self) -> list[Row]:
        theme, puzzle = self.theme, self._puzzle
        rows = [cells(f"Puzzle {self._number}", theme.bold), []]
        if puzzle is None:
            return rows
        if self._solved:
            return [*rows, cells("Solved!", theme.good)]
        spare = " You have one to spare, and may hold." if self._rules.hold else ""
        rows.append(self.words(f"Empty the well with {puzzle.pieces} pieces.{spare}"))
        if self._way is None:
            text = "The clear is now impossible. {undo} takes a move back."
            rows += [[], self.words(text, theme.bad)]
        elif self._way and self._showing:
            rows += [[], self.words(how_to_place(self.game.well, self._way[0]), theme.warn)]
        return rows

    def _note_way(self, way: list[Placement] | None) -> None:
        self._way = way
        if way is not None:
            self._rewinding = False
        elif self._rewinding:
            self.undo()
        else:
            self.freeze()

    def _show(self) -> None:
        """Rewind until the clear is possible, starting with the piece: its moves may spoil it."""
        self._showing = self._rewinding = True
        self.game.restart_piece(self.context.now)

    def _next_puzzle(self) -> Intents:
        def begin(puzzle: Puzzle) -> Intents:
            self._puzzle = puzzle
            return self.restart()

        pieces, dice = SIZES[self._number % len(SIZES)], Random(f"{self._seed} {self._number}")
        self._puzzle, self._number = None, self._number + 1
        self._showing = self._rewinding = False
        return [self.restart(), self._thinking.start(make_puzzle(self._rules, pieces, dice), begin)]
