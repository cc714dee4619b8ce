"""Playing on from a moment of a replay, against the attacks that really came."""

from twinwell_engine import FPS

from ..drawing.panel import Figure, versus_figures
from ..drawing.words import clock
from ..replays.timeline import Timeline
from ..solo.game import SoloGame
from ..terminal.canvas import Row, cells
from .playing_alone import PlayingAlone
from .shell import Shell

_AFTERMATH_FRAMES = 10 * FPS  # the last attack must be survived too


class TakeOver(PlayingAlone):
    about = "The recorded attacks arrive as they did. Outlast the round by ten seconds to survive."

    def __init__(self, shell: Shell, timeline: Timeline, seat: int) -> None:
        self._track, self._arrivals = timeline.take_over(seat)
        self._original = timeline.replay.placings[seat].frames
        self._goal = timeline.frames + _AFTERMATH_FRAMES if len(timeline.tracks) > 1 else None
        self.name = f"as {timeline.replay.header.players[seat].name}"
        super().__init__(shell)

    def new_game(self, starts_at: float) -> SoloGame:
        return SoloGame(self._track.copy(), starts_at, self._arrivals)

    def figures(self) -> list[Figure]:
        frame = self.game.well.frame
        time = ("LEFT", clock(max(0, self._goal - frame))) if self._goal else ("TIME", clock(frame))
        return [time, *versus_figures(self.game.track)]

    def is_over(self) -> bool:
        return super().is_over() or (self._goal is not None and self.game.well.frame >= self._goal)

    def conclude(self) -> tuple[str, list[Row]]:
        well = self.game.well
        text = f"You lasted to {clock(well.frame)}; the real well, to {clock(self._original)}."
        return "GAME OVER" if well.ended else "YOU SURVIVED", [[], cells(text, self.theme.text)]
