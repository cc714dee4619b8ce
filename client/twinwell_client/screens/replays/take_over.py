"""Playing on from a moment of a replay, against the attacks that really came."""

from twinwell_engine import FPS

from ...cells.canvas import cells
from ...drawing.panel import Figure, versus_figures
from ...drawing.words import clock
from ...replays.timeline import Timeline
from ...solo.attacks import recorded
from ...solo.game import SoloGame
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.intents import Intents
from ...ui.screen import Push
from ..solo.opening import practice_from
from ..solo.playing_alone import PlayingAlone

_AFTERMATH_FRAMES = 10 * FPS  # the last attack must be survived too


class TakeOver(PlayingAlone):
    about = (
        "The recorded attacks arrive as they did. Outlast the round by ten seconds to survive. "
        "Tab takes the well into practice, which has hints and no gravity."
    )

    def __init__(self, context: Context, timeline: Timeline, seat: int) -> None:
        self._track, self._arrivals = timeline.take_over(seat)
        self._original = timeline.replay.placings[seat].frames
        self._goal = timeline.frames + _AFTERMATH_FRAMES if len(timeline.tracks) > 1 else None
        self.name = f"as {timeline.replay.header.players[seat].name}"
        super().__init__(context)

    def new_game(self, starts_at: float) -> SoloGame:
        return SoloGame(self._track.copy(), starts_at, recorded(self._arrivals))

    def bindings(self) -> list[Binding]:
        # The guide beside the well is full, so it is the help that tells of this key.
        return [*super().bindings(), on("tab", "", self._practise)]

    def figures(self) -> list[Figure]:
        frame = self.game.well.frame
        time = ("LEFT", clock(max(0, self._goal - frame))) if self._goal else ("TIME", clock(frame))
        return [time, *versus_figures(self.game.track)]

    def is_over(self) -> bool:
        return super().is_over() or (self._goal is not None and self.game.well.frame >= self._goal)

    def conclude(self) -> None:
        well = self.game.well
        text = f"You lasted to {clock(well.frame)}; the real well, to {clock(self._original)}."
        self.ending = (
            "GAME OVER" if well.ended else "YOU SURVIVED",
            [[], cells(text, self.theme.text)],
        )

    def _practise(self) -> Intents:
        return None if self.ending else Push(practice_from(self.context, self.game.track))
