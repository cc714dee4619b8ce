"""A round being played or watched."""

import math
from collections.abc import Iterator

from twinwell_protocol import messages as m

from ...cells.canvas import Row, Window
from ...cells.scene import Part
from ...controls.control import Control, Device
from ...drawing.arena import (
    CROWD_FRAME_SECONDS,
    LINGER_SECONDS,
    arena,
    beside_main,
    lay_out,
    main_well,
)
from ...drawing.brawl import add_brawl_scores
from ...drawing.effects import Effects
from ...drawing.guide import guide_rows
from ...drawing.page import Area, hint_rows
from ...drawing.panel import WellView
from ...drawing.shots import Shot, Shots
from ...drawing.words import round_clock
from ...net.round import LiveRound
from ...play.handling import MOVES
from ...ui.bindings import Binding, either, on
from ...ui.intents import Intents, Play, Send, WakeAt
from ...ui.playable_well import PlayableWell
from ...ui.screen import RESULT_DEAF_SECONDS, Pop, Push, Screen
from . import round_views
from .commentary import Commentary
from .leaving import ForfeitQuestion
from .shared import Shared
from .warm_up import WarmUp
from .watching import onlooker_bindings

_NEXT_AIM = {
    "even": "random",
    "random": "payback",
    "payback": "weakest",
    "weakest": "even",
    "manual": "even",
}


class RoundScreen(Screen):
    has_well = True
    about = (
        "► marks your target, ! those aiming at you, and + your teammates. "
        "With several rivals you aim evenly, at random, for payback, at the weakest, or by hand."
    )

    def __init__(self, shared: Shared, live: LiveRound) -> None:
        super().__init__(shared.context)
        self._shared, self._session, self._live = shared, shared.connection.session, live
        self._focus = live.seat or 0
        self._shown = list(range(len(live.tracks)))  # the seats that have not given up their room
        self._playable = PlayableWell(self.context, lambda: live)
        self._effects = [Effects() for _ in live.tracks]
        if live.seat is not None:
            self._effects[live.seat] = self._playable.effects
        self._shots, self._commentary = Shots(), Commentary(self._session, live)
        self._aim = "even"
        # True a little past a knock-out, so that the last keys do not dismiss the news of it.
        self._is_player = live.seat is not None
        self._at_own_well = live.seat is not None  # until they choose to watch or warm up
        self._leave_question: Screen | None = None
        self._counting_down = False
        self._guide_for: object = None
        self._guide_rows: list[Row] = []

    @property
    def is_playing(self) -> bool:
        return self._is_player

    def bindings(self) -> list[Binding]:
        if self._is_player:
            return [
                *self._playable.moves(),
                *self._aiming(),
                on("escape", "leave", self._ask_to_leave),
            ]
        onlooker = onlooker_bindings(self._shared, self._live)
        if self._at_own_well:
            return [*self._when_out(), *(each for each in onlooker if "u" not in each.acts)]
        return [
            either("left", "right", "well", self._look_at_next),
            self._shared.director.binding(),
            *onlooker,
        ]

    def tick(self) -> Iterator[Intents]:
        live, now = self._live, self.context.now
        live.advance(now)
        due = live.follow(now)
        if len(live.tracks) > 2:
            due = max(due, now + CROWD_FRAME_SECONDS)
        self._launch_own_shots(now)
        if live.own and live.playing:
            yield self._playable.tick()
            if not live.standing_still(now):
                due = min(due, live.time_of(live.well.next_change_to_see()))
        elif live.seat is not None:
            yield self._playable.observe()
        for seat, (effects, events) in enumerate(zip(self._effects, live.events_of, strict=True)):
            if events:
                effects.add(events, now)
                events.clear()
            due = min(due, effects.age(now, flashes=seat == self._focus and self.theme.effects))
        if self.theme.effects and live.live:
            self._shots.notice(live.tracks, now, live.seat)
        was_counting, self._counting_down = self._counting_down, live.countdown(now) > 0
        if self._counting_down and not was_counting and self._is_player:
            yield Play("start", or_bell=True)
        if live.result and self._leave_question:
            yield Pop(self._leave_question)
            self._leave_question = None
        due = min(due, self._commentary.age(now), self._shots.age(now))
        if live.outs or self._shared.director.on:
            due = min(due, self._move_on(now))
        yield WakeAt(min(due, now + (live.countdown(now) % 1 or 1)))

    def scene(self, window: Window) -> Iterator[Part]:
        live, theme, now, focus = self._live, self.theme, self.context.now, self._focus
        rivals = [seat for seat in self._shown if seat != focus]
        crowd = self._is_player and len(live.tracks) > 2
        layout = lay_out(*window, len(rivals), theme.large, crowd=crowd)
        yield main_well(layout, live.tracks[focus].well, self._effects[focus], theme)
        sizes = {seat: place.size for seat, place in zip(rivals, layout.places, strict=False)}
        views = [
            self._view(seat, now, detailed=bool(seat in sizes and sizes[seat].column))
            for seat in range(len(live.tracks))
        ]
        add_brawl_scores(views, live.header)
        main = views[focus]
        main.banner = self._main_banner(now) or main.banner
        guide = self._guide()
        settled = self._is_player and not self._counting_down and not layout.has_aside
        if (settled and not layout.columns) or self._commentary.takes_aside(layout, len(guide)):
            guide = []
        if self._is_player and live.targets and (layout.columns or not guide):
            # The keys would have said it. Where few figures fit, a brawl's score comes first.
            at = 1 if layout.columns and live.well.rules.brawl_seconds else 0
            main.figures = [*main.figures[:at], (self._aim, ""), *main.figures[at:]]
        frame = max([track.well.frame for track in live.tracks])
        corner, count = round_clock(live.well.rules, frame), ""
        if round_views.match_point(self._session, live):
            count = "MATCH PT"
        elif len(live.tracks) > 2 and not live.well.rules.brawl_seconds:
            count = f"{len(live.tracks) - len(live.outs)} left"
        others = [views[seat] for seat in rivals]
        yield from arena(layout, theme, main, others, guide, corner, count, self._shots)
        yield self._commentary.part(window, theme, layout, [focus, *rivals], len(guide))

    def beside_live_well(self, window: Window) -> Area:
        return beside_main(window, self.theme, len(self._live.tracks) - 1)

    def control(self, control: Control) -> Intents:
        if self._live.result:
            return None
        if not self._is_player:
            return super().control(control)
        if control.pressed and control.name in MOVES and self._live.own:
            self._live.own.touch_lead += 1 if control.device is Device.TOUCH else -1
        return self._playable.take(control, self.press)

    def lose_keys(self) -> None:
        self._playable.handling.release_all()

    def _guide(self) -> list[Row]:
        """A player's is asked for at every frame, and seldom changes."""
        context, aim = self.context, self._aim if self._live.targets else ""
        state = context.theme, context.settings, context.device, context.plain_keys_only, aim
        shown_for = (*state, *context.key_caps.values()) if self._is_player else None
        if shown_for is None or shown_for != self._guide_for:
            self._guide_for, self._guide_rows = shown_for, guide_rows(self.theme, *self.hints())
        return self._guide_rows

    def _when_out(self) -> list[Binding]:
        return [on("enter", "watch", self._look_on), on("u", "warm up", self._warm_up)]

    def _aiming(self) -> Iterator[Binding]:
        if self._live.targets:
            yield self._playable.binding("aim", self._aim, self._next_aim)
            yield self._playable.binding("target", "target", self._next_target)

    def _ask_to_leave(self) -> Intents:
        self._leave_question = ForfeitQuestion(self._shared)
        return Push(self._leave_question)

    def _launch_own_shots(self, now: float) -> None:
        """Show our attacks at once. The victim's stream has them only after a round trip."""
        live, sent = self._live, self._playable.sent
        while sent:
            lines = sent.pop()
            if live.seat is not None and self.theme.effects:
                victim = live.targets[live.seat] if live.targets else 1 - live.seat
                self._shots.launch(Shot(live.seat, victim, lines, now))

    def _move_on(self, now: float) -> float:
        """Stop showing wells that have been out for a while. Returns when to look again."""
        live, director = self._live, self._shared.director
        seconds_out = self._commentary.seconds_out
        waits = [LINGER_SECONDS - seconds_out(seat) for seat in self._shown if seat in live.outs]
        if self._is_player and live.seat in live.outs:
            waits.append(RESULT_DEAF_SECONDS - seconds_out(live.seat))
            self._is_player = waits[-1] > 0
        if not live.result:
            shown = [seat for seat in self._shown if seconds_out(seat) < LINGER_SECONDS]
            self._shown = shown if len(shown) > 1 else self._shown
            if not self._at_own_well:
                self._focus = director.choose(live.tracks, self._shown, self._focus, now)
        return now + min((wait + 0.001 for wait in waits if wait > 0), default=math.inf)

    def _look_on(self) -> None:
        live, self._at_own_well = self._live, False
        by = live.outs[self._focus].by
        self._focus = self._next_seat(self._focus, 1) if by is None or by in live.outs else by

    def _warm_up(self) -> Intents:
        self._look_on()
        return Push(WarmUp(self._shared))

    def _look_at_next(self, direction: int) -> None:
        self._shared.director.on = False
        self._focus = self._next_seat(self._focus, direction)

    def _next_seat(self, seat: int, direction: int, avoid_side_of: int | None = None) -> int:
        live, count = self._live, len(self._live.tracks)
        shunned = None if avoid_side_of is None else live.header.side(avoid_side_of)
        ring = ((seat + direction * step) % count for step in range(1, count))
        return next(
            (s for s in ring if s not in live.outs and live.header.side(s) != shunned), seat
        )

    def _next_aim(self) -> Intents:
        self._aim = _NEXT_AIM[self._aim]
        return Send(m.Aim(self._aim))

    def _next_target(self) -> Intents:
        self._aim, targets = "manual", self._live.targets
        # Marked at once, so that quick presses step on rather than wait for the server.
        targets[self._focus] = self._next_seat(targets[self._focus], 1, self._focus)
        return Send(m.Aim(self._aim, targets[self._focus]))

    def _view(self, seat: int, now: float, *, detailed: bool) -> WellView:
        view = round_views.well_view(self._live, seat, self._effects[seat], self._focus)
        view.banner = round_views.seat_banner(self._live, seat, self.theme, now)
        if detailed or seat == self._focus:
            round_views.add_figures(view, self._session, self._live, seat, now)
        elif seat not in self._live.outs:
            ping = self._session.pings.get(self._live.members[seat], 0)
            view.badge = f"bot {ping}ms" if self._live.header.players[seat].bot else f"{ping}ms"
            if len(self._live.tracks) == 2 or round_views.is_in_a_match(self._session, self._live):
                view.badge = f"★{round_views.wins_of(self._session, self._live, seat)}"
        return view

    def _main_banner(self, now: float) -> list[Row]:
        live, theme = self._live, self.theme
        banner = round_views.round_banner(live, theme, now)
        if self._counting_down and banner:
            banner = [*banner, *round_views.match_point_rows(self._session, live, theme)]
            return banner + (self.context.mode_rows if self._is_player else [])
        if not banner and self._at_own_well and (out := live.outs.get(self._focus)):
            hints = self.context.wording.hints(self._when_out())
            keys = [row for hint in hints for row in hint_rows([hint], theme, 20)]
            keys = [[]] * len(keys) if self._is_player else keys
            return [*round_views.knock_out_card(live, out, theme), [], *keys]
        return banner
