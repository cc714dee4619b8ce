"""Any board and queue, with undo, redo, hints and as much garbage as is wanted."""

from typing import NamedTuple

from twinwell_engine import Rules
from twinwell_protocol.track import Track

from ...bot.view import Placement, view_of
from ...cells.canvas import Row, cells
from ...drawing.panel import Figure, WellView
from ...solo.attacks import steady
from ...solo.game import SoloGame
from ...solo.modes import PRACTICE, fresh_seed
from ...training.fumen import as_fumen
from ...training.hint import hint
from ...training.position import Setup, position_of
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.intents import Intents
from ...ui.menu import shown
from ...ui.screen import Push
from .coached import Coached, how_to_place
from .practice_menus import Copied, PracticeMenu
from .thinking import Thinking


class _Hint(NamedTuple):
    placement: Placement | None  # None while it is being worked out
    track: Track
    pieces: int
    could_hold: bool


class Practice(Coached):
    name = "practice"
    about = "Nothing here is scored or kept. A hint is what the strongest bot would play."

    def __init__(
        self,
        context: Context,
        rules: Rules,
        setup: Setup,
        seed: int | None = None,
        moment: Track | None = None,
    ) -> None:
        self._rules, self._setup, self._seed, self._moment = rules, setup, seed, moment
        self._thinking = Thinking()
        self._hint: _Hint | None = None
        super().__init__(context)

    @classmethod
    def from_moment(cls, context: Context, track: Track) -> "Practice":
        """With the garbage that was waiting and the pieces that really came, and no gravity."""
        moment, rules = track.copy(), PRACTICE.rules(track.well.rules)
        moment.forget_future()
        moment.well.rules = rules
        return cls(context, rules, Setup(position_of(moment.well), gravity=False), moment=moment)

    def new_game(self, starts_at: float) -> SoloGame:
        self._dice = fresh_seed(self._seed)
        track = self._moment or Track(self._setup.position.well(self._rules, self._dice))
        game = SoloGame(track.copy(), starts_at if self._setup.gravity else self.context.now)
        self._apply(game)
        return game

    def figures(self) -> list[Figure]:
        stats = self.game.track.stats
        counts = {"PLACED": stats.pieces, "LINES": stats.lines, "SENT": stats.attack}
        return [(label, str(count)) for label, count in counts.items()]

    def uncovered(self) -> None:
        self.unpause()

    def conclude(self) -> None:
        self.ending = "GAME OVER", lambda width: [[], cells("You topped out.", self.theme.text)]

    def tools(self) -> list[Binding]:
        setup, now = self._setup, self.context.now
        flipped = setup._replace(gravity=not setup.gravity)
        return [
            on("enter", "hint", self._ask_for_hint),
            self.tool("y", "f2", "redo", lambda: self.game.redo(now)),
            self.tool("g", "f3", "gravity", lambda: self._set_up(flipped)),
            self.tool("f", "f4", "copy as fumen", self._copy),
            on("tab", "board, queue, garbage", self._open_menu),
        ]

    def react(self) -> None:
        track, hinted = self.game.track, self._hint
        if hinted and (track, track.stats.pieces) != (hinted.track, hinted.pieces):
            self._hint = None
        elif hinted and hinted.could_hold and not track.well.can_hold:
            placement, piece = hinted.placement, track.well.piece
            self._hint = hinted if placement and piece and placement.kind == piece.kind else None
        if not self._hint:
            self._thinking.stop()

    def decorate(self, view: WellView) -> None:
        view.marks = self._hint.placement.cells if self._hint and self._hint.placement else ()

    def advice(self) -> list[Row]:
        theme, setup = self.theme, self._setup
        rows = [
            cells("Gravity  ", theme.muted) + cells(shown(setup.gravity), theme.text),
            cells("Garbage  ", theme.muted) + cells(setup.garbage_in_words, theme.text),
        ]
        if self._hint:
            placement = self._hint.placement
            text = how_to_place(self.game.well, placement) if placement else "Thinking…"
            rows += [[], self.words(text, theme.warn)]
        return rows

    def _ask_for_hint(self) -> Intents:
        track = self.game.track
        if not track.well.piece:
            return None
        self._hint = asked = _Hint(None, track, track.stats.pieces, track.well.can_hold)

        def show(placement: Placement) -> None:
            self._hint = asked._replace(placement=placement)

        return self._thinking.start(hint(view_of(track.well)), show)

    def _copy(self) -> Intents:
        return Push(Copied(self.context, as_fumen(position_of(self.game.well))))

    def _open_menu(self) -> Intents:
        def change(setup: Setup) -> Intents:
            intents = self._set_up(setup)
            self.game.pause(self.context.now)
            return intents

        return Push(PracticeMenu(self.context, self._rules, lambda: self._setup, change))

    def _set_up(self, setup: Setup) -> Intents:
        moved, self._setup = setup.position is not self._setup.position, setup
        if moved:
            self._moment = None
            return self.restart()
        self.game.advance(self.context.now)
        self._apply(self.game)
        return None

    def _apply(self, game: SoloGame) -> None:
        setup = self._setup
        game.gravity = setup.gravity
        game.attacks = steady(setup.garbage, self._dice) if setup.garbage else None
