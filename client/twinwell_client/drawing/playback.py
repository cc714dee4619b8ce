"""A replay as it looks at one moment, for the viewer and for export."""

from collections.abc import Sequence

from twinwell_engine import FPS

from ..replays.timeline import Timeline
from ..terminal.canvas import Canvas, Row, cells
from .arena import draw_arena
from .effects import Effects
from .panel import WellView, versus_figures
from .theme import Theme
from .words import clock, ordinal, player_label, team_name


class Playback:
    def __init__(self, timeline: Timeline, seat: int) -> None:
        self.timeline = timeline
        self.seat = seat  # whose well is large
        self.forget_effects()

    def forget_effects(self) -> None:
        self._effects = [Effects() for _ in self.timeline.tracks]

    def play_to(self, frame: int) -> None:
        for effects, events in zip(self._effects, self.timeline.play_to(frame), strict=True):
            effects.add(events, frame / FPS)
            effects.age(frame / FPS)

    def draw(self, canvas: Canvas, theme: Theme, aside: Sequence[Row]) -> None:
        views = [self._view(seat, theme) for seat in range(len(self._effects))]
        main, timeline = views.pop(self.seat), self.timeline
        corner = f"{clock(timeline.frame)} / {clock(timeline.frames)}"
        draw_arena(canvas, theme, main, views, aside, corner)

    def _view(self, seat: int, theme: Theme) -> WellView:
        timeline = self.timeline
        track, player = timeline.tracks[seat], timeline.replay.header.players[seat]
        view = WellView(track, self._effects[seat], player_label(player), team_name(player.team))
        view.figures = [("LINES", str(track.well.lines)), *versus_figures(track)]
        if len(timeline.tracks) > 1 and (track.well.ended or timeline.frame == timeline.frames):
            place = timeline.replay.placings[seat].place
            view.banner = [cells(ordinal(place), theme.good if place == 1 else theme.bad)]
        return view
