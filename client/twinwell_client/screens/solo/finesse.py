"""Free play in which a piece that took too many keys is played again."""

from twinwell_engine import Action, Rules, Well
from twinwell_protocol.counting import counted
from twinwell_protocol.track import Track

from ...cells.canvas import Row, cells
from ...drawing.panel import Figure, WellView
from ...solo.finesse import Fault
from ...solo.game import SoloGame
from ...solo.modes import fresh_seed
from ...ui.bindings import Binding, on
from ...ui.context import Context
from .coached import Coached

_PRESSES = {
    Action.LEFT: "{left} one step left",
    Action.RIGHT: "{right} one step right",
    Action.LEFT_WALL: "{far_left} to the wall",
    Action.RIGHT_WALL: "{far_right} to the wall",
    Action.CLOCKWISE: "{clockwise} turn clockwise",
    Action.COUNTER_CLOCKWISE: "{counter_clockwise} turn the other way",
    Action.HALF_TURN: "{half_turn} half turn",
    Action.HARD_DROP: "{hard_drop} drop",
}


class FinesseScreen(Coached):
    name = "finesse"
    about = (
        "A fault is a piece placed with more key presses than it needs. A slide to the wall is "
        "one press. Drops, holds, spins and tucks are not judged."
    )

    def __init__(self, context: Context, rules: Rules, seed: int | None) -> None:
        self._rules, self._seed = rules, seed
        super().__init__(context)

    def new_game(self, starts_at: float) -> SoloGame:
        self._fault: Fault | None = None  # the one being put right
        self._faults = self._streak = 0
        self._strayed = False
        track = Track(Well(self._rules, fresh_seed(self._seed)))
        return SoloGame(track, self.context.now, gravity=False)

    def figures(self) -> list[Figure]:
        counts = {
            "PLACED": self.game.track.stats.pieces,
            "FAULTS": self._faults,
            "STREAK": self._streak,
        }
        return [(label, str(count)) for label, count in counts.items()]

    def tools(self) -> list[Binding]:
        return [on("tab", "let it go", self._let_go)] if self._fault else []

    def undo(self) -> None:
        self._let_go()
        super().undo()

    def react(self) -> None:
        game = self.game
        lock, game.last_lock = game.last_lock, None
        if lock is None:
            return
        self._strayed = self._fault is not None and lock.piece.cells != self._fault.piece.cells
        if game.last_fault and not self._strayed:
            self._fault, self._faults, self._streak = game.last_fault, self._faults + 1, 0
        elif not self._strayed:
            self._streak += self._fault is None
            self._fault = None
        if self._fault:
            self._playable.handling.release_all()
            super().undo()
            if game.well.piece and game.well.piece.kind != self._fault.piece.kind:
                game.act(Action.HOLD, self.context.now)

    def decorate(self, view: WellView) -> None:
        view.marks = self._fault.piece.cells if self._fault else ()

    def advice(self) -> list[Row]:
        theme, fault = self.theme, self._fault
        if not fault:
            text = (
                "Place each piece where you like, with as few keys as you can. "
                "If there is a shorter way, you are shown it."
            )
            return [cells("Finesse", theme.bold), [], self.words(text)]
        needed = len(fault.fewest) or "none"
        took = f"{counted(fault.presses, 'key')}: it needs {needed}"
        return [
            cells("That was another place" if self._strayed else took, theme.bad),
            [],
            self.words("Play it again, on the outline:"),
            [],
            *(self.words(f" {_PRESSES[press]}") for press in (*fault.fewest, Action.HARD_DROP)),
        ]

    def _let_go(self) -> None:
        self._fault = None
