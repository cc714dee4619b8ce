"""A round as its wells alone, each with its name and its score."""

from collections.abc import Iterator

from ...cells.canvas import Window
from ...cells.scene import Part
from ...drawing.arena import CROWD_FRAME_SECONDS, LINGER_SECONDS, arena, lay_out, main_well
from ...drawing.brawl import add_brawl_scores
from ...drawing.duel import duel, duel_scale
from ...drawing.effects import Effects
from ...drawing.panel import WellView
from ...drawing.shots import Shots
from ...drawing.words import round_clock, team_letter
from ...net.round import LiveRound
from ...net.session import Session
from ...ui.context import Context
from ..online import round_views
from ..online.director import Director


class Wells:
    def __init__(self, context: Context, session: Session, live: LiveRound) -> None:
        self._context, self._session, self.live = context, session, live
        self._effects, self._shots = [Effects() for _ in live.tracks], Shots()
        self._shown, self._focus = list(range(len(live.tracks))), 0
        self._out_since: dict[int, float] = {}
        self._director = Director()
        self._director.on = True

    def advance(self) -> float:
        """Returns when it next changes."""
        live, now, flashes = self.live, self._context.now, self._context.theme.effects
        live.advance(now)
        due = max(live.follow(now), now + CROWD_FRAME_SECONDS if len(live.tracks) > 2 else now)
        for seat, (effects, events) in enumerate(zip(self._effects, live.events_of, strict=True)):
            if events:
                effects.add(events, now)
                events.clear()
            is_large = seat == self._focus or len(live.tracks) == 2
            due = min(due, effects.age(now, flashes=flashes and is_large))
        if flashes and live.live:
            self._shots.notice(live.tracks, now, None)
        if not live.result:
            self._out_since = dict.fromkeys(live.outs, now) | self._out_since
            shown = [x for x in self._shown if now < self._out_since.get(x, now) + LINGER_SECONDS]
            self._shown = shown if len(shown) > 1 else self._shown
            self._focus = self._director.choose(live.tracks, self._shown, self._focus, now)
        return min(due, self._shots.age(now), now + (live.countdown(now) % 1 or 1))

    def scene(self, window: Window) -> Iterator[Part]:
        live, theme, focus = self.live, self._context.theme, self._focus
        views = [self._view(seat) for seat in range(len(live.tracks))]
        add_brawl_scores(views, live.header)
        main, rivals = views[focus], [views[seat] for seat in self._shown if seat != focus]
        main.banner = round_views.round_banner(live, theme, self._context.now) or main.banner
        layout, rules = lay_out(*window, len(rivals), theme.large), live.well.rules
        frame = max(track.well.frame for track in live.tracks)
        time_left = round_clock(rules, frame) if rules.brawl_seconds else ""
        if len(views) == 2 and (scale := duel_scale(window, theme)):
            wins = [round_views.wins_of(self._session, live, seat) for seat in (0, 1)]
            yield from duel(window, theme, scale, views, wins, time_left, self._shots)
            return
        yield main_well(layout, main.track.well, main.effects, theme)
        yield from arena(layout, theme, main, rivals, [], time_left, "", self._shots)

    def _view(self, seat: int) -> WellView:
        live, player = self.live, self.live.header.players[seat]
        wins = round_views.wins_of(self._session, live, seat)
        badge = f"{team_letter(player.team)} ★{wins}".strip()
        view = WellView(live.tracks[seat], self._effects[seat], player.name, badge, seat)
        if seat in live.outs:
            view.banner = round_views.seat_banner(live, seat, self._context.theme, 0)
        return view
