"""A replay as it looks at one moment, for the viewer and for export."""

from collections.abc import Iterator, Sequence

from twinwell_engine import FPS

from ..cells.canvas import Row, Window, cells
from ..cells.scene import Part
from ..replays.timeline import Timeline
from .arena import LINGER_SECONDS, arena, lay_out, main_well
from .brawl import add_brawl_scores
from .effects import Effects
from .layout import Layout
from .panel import WellView, versus_figures
from .shots import Shots
from .theme import Theme
from .words import clock, ordinal, player_label, team_name


class Playback:
    def __init__(self, timeline: Timeline, seat: int) -> None:
        self.timeline = timeline
        self.seat = seat  # whose well is large
        self.forget_effects()

    def forget_effects(self) -> None:
        self._effects = [Effects() for _ in self.timeline.tracks]
        self._shots = Shots()

    def play_to(self, frame: int, *, fast: bool = False) -> None:
        """Nothing flashes when it is played `fast`, which would be too often."""
        for effects, events in zip(self._effects, self.timeline.play_to(frame), strict=True):
            effects.add(events, frame / FPS)
            effects.age(frame / FPS)
            if fast:
                effects.lock, effects.frame_flash = None, ""
        self._shots.notice(self.timeline.tracks, frame / FPS)
        self._shots.age(frame / FPS)

    def layout(self, window: Window, theme: Theme) -> Layout:
        """With every rival. The main well keeps its place as they go."""
        return lay_out(*window, len(self._effects) - 1, theme.large)

    def scene(self, window: Window, theme: Theme, aside: Sequence[Row]) -> Iterator[Part]:
        views = [self._view(seat, theme) for seat in range(len(self._effects))]
        add_brawl_scores(views, self.timeline.replay.header)
        timeline = self.timeline
        corner = f"{clock(timeline.frame)} / {clock(timeline.frames)}"
        rivals = [view for seat, view in enumerate(views) if seat != self.seat]
        if timeline.frame < timeline.frames:  # the end shows everybody's place
            rivals = [view for view in rivals if not self._is_long_out(view)] or rivals
        main, layout = (
            views[self.seat],
            lay_out(*window, len(rivals), theme.large, crowd=len(views) > 2),
        )
        yield main_well(layout, main.track.well, main.effects, theme)
        yield from arena(layout, theme, main, rivals, aside, corner, shots=self._shots)

    def _is_long_out(self, view: WellView) -> bool:
        ended = view.track.well.ended
        return ended is not None and self.timeline.frame > ended.frame + LINGER_SECONDS * FPS

    def _view(self, seat: int, theme: Theme) -> WellView:
        timeline = self.timeline
        track, player = timeline.tracks[seat], timeline.replay.header.players[seat]
        view = WellView(track, self._effects[seat], player_label(player), team_name(player.team))
        view.seat = seat
        view.figures = [("LINES", str(track.well.lines)), *versus_figures(track)]
        if len(timeline.tracks) > 1 and (track.well.ended or timeline.frame == timeline.frames):
            place = timeline.replay.placings[seat].place
            view.banner = [cells(ordinal(place), theme.good if place == 1 else theme.bad)]
        return view
