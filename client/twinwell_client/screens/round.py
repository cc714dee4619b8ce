"""A round being played or watched."""

from collections.abc import Callable
from time import perf_counter

from twinwell_engine import Event
from twinwell_protocol import messages as m

from ..drawing import round_views
from ..drawing.arena import draw_arena, lay_out
from ..drawing.effects import Effects
from ..drawing.guide import first_keys, guide_rows, mode_rows
from ..drawing.panel import ASIDE_WIDTH, WellView
from ..drawing.widgets import Hint, chat_rows
from ..drawing.words import clock
from ..net.round import LiveRound
from ..net.session import Session
from ..terminal.canvas import Canvas, Region, Row
from ..terminal.keys import Key
from .chat import ChatBox
from .dialogs import Confirm
from .hands import Hands
from .screen import NEVER, Screen
from .shell import Shell

_CHAT_SECONDS = 8.0
_CHAT_ROWS = 11
_OWN_KNOCK_OUT_SECONDS = 1.0  # before the view moves on to a well that is still in play
_CROWD_FRAME_SECONDS = 1 / 20  # many small wells are not worth 60 frames a second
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
        "Clear lines to send garbage; the bar left of a well is garbage on its way in, which "
        "clearing cancels. ► marks your target, ! those aiming at you, and + your teammates. "
        "With several rivals you aim evenly, at random, for payback, at the weakest, or by hand."
    )

    def __init__(
        self, shell: Shell, session: Session, live: LiveRound, leave: Callable[[], None]
    ) -> None:
        super().__init__(shell)
        self._session, self._live, self._leave = session, live, leave
        self._focus = live.seat or 0
        self._hands = Hands(shell, lambda: live)
        self._effects = [Effects() for _ in live.tracks]
        if live.seat is not None:
            self._effects[live.seat] = self._hands.effects
        self._aim = "even"
        # True a little past a knock-out, so that the last keys do not steer the view.
        self._is_player = live.seat is not None
        self._knocked_out_at = NEVER
        self._leave_question: Screen | None = None
        self._counting_down = False
        self._last_line = session.chat[-1] if session.chat else None
        self._chat_until = 0.0
        live.on_events = self._observe

    def hints(self) -> list[Hint]:
        if not self._is_player:
            return [("← →", "well"), ("Tab", "chat"), ("Esc", "leave")]
        keys = self.shell.settings.keys
        aiming = [(first_keys(keys, "aim"), self._aim), (first_keys(keys, "target"), "target")]
        return [*self._hands.hints(), *(aiming if self._live.targets else []), ("Esc", "leave")]

    def tick(self, now: float) -> float:
        live = self._live
        live.advance(now)
        due = live.follow(now)
        if len(live.tracks) > 2:
            due = max(due, now + _CROWD_FRAME_SECONDS)
        if live.own and live.playing:
            due = min(due, self._hands.tick(now))
            if not live.standing_still(now):
                due = min(due, live.time_of(live.own.track.well.next_change()))
        self._announce_countdown(now)
        self._move_on(now)
        if self._session.chat and self._session.chat[-1] is not self._last_line:
            self._last_line, self._chat_until = self._session.chat[-1], now + _CHAT_SECONDS
        if self._is_player:
            due = min(due, self._knocked_out_at + _OWN_KNOCK_OUT_SECONDS)
        next_second = now + (live.countdown(now) % 1 or 1)
        return min(due, next_second, *(effects.age(now) for effects in self._effects))

    def draw(self, canvas: Canvas, now: float) -> None:
        live, theme = self._live, self.theme
        layout = lay_out(canvas.width, canvas.height, len(live.tracks) - 1, theme.large)
        others = [
            self._view(seat, now, detailed=bool(layout.other_scale))
            for seat in range(len(live.tracks))
            if seat != self._focus
        ]
        main = self._view(self._focus, now, detailed=True)
        main.banner = round_views.round_banner(live, theme, now) or main.banner
        if self._counting_down and self._is_player:
            main.banner = [*main.banner, *mode_rows(self.shell.console.key_release, theme)]
        frame = max(track.well.frame for track in live.tracks)
        left = f"  {len(live.tracks) - len(live.outs)} left" if len(live.tracks) > 2 else ""
        draw_arena(canvas, theme, main, others, self._aside(now), f" {clock(frame)}{left}")
        self._hands.drawn = main.drawn if live.playing else None

    def draw_move(self) -> tuple[Canvas, Region] | None:
        return self._hands.draw_move()

    def key(self, key: Key, now: float) -> None:
        if self._live.result:
            return
        if not self._is_player or key.name == "escape":
            super().key(key, now)
        elif control := self._hands.key(key, now):
            self._retarget(control)

    def press(self, name: str, now: float) -> None:
        if name == "tab":
            self.shell.push(ChatBox(self.shell, self._session, on_top=True))
        elif name in ("left", "right"):
            self._focus = self._next_seat(self._focus, 1 if name == "right" else -1)

    def back(self) -> None:
        if self._is_player:
            text = "You would forfeit this round, which goes on while you decide."
            self._leave_question = Confirm(
                self.shell, "Leave the room?", text, "leave", self._leave
            )
            self.shell.push(self._leave_question)
        else:
            self._leave()

    def lose_keys(self) -> None:
        self._hands.handling.release_all()

    def _observe(self, seat: int, events: list[Event]) -> None:
        if seat == self._live.seat:
            self._hands.observe(events, perf_counter())
        else:
            self._effects[seat].add(events, perf_counter())

    def _announce_countdown(self, now: float) -> None:
        was_counting, self._counting_down = self._counting_down, self._live.countdown(now) > 0
        if self._counting_down and not was_counting and self._is_player:
            if self.shell.speaker.works:
                self.shell.speaker.play("start")
            elif self.shell.settings.volume:
                self.shell.console.bell()

    def _move_on(self, now: float) -> None:
        live = self._live
        if live.seat in live.outs:
            self._knocked_out_at = min(self._knocked_out_at, now)
            self._is_player = now < self._knocked_out_at + _OWN_KNOCK_OUT_SECONDS
        if live.result and self._leave_question and self._leave_question in self.shell.stack:
            self.shell.pop(self._leave_question)
        if not self._is_player and not live.result and self._focus in live.outs:
            self._focus = self._next_seat(self._focus, 1)

    def _next_seat(self, seat: int, direction: int, avoid_side_of: int | None = None) -> int:
        live, count = self._live, len(self._live.tracks)
        shunned = None if avoid_side_of is None else live.header.side(avoid_side_of)
        ring = ((seat + direction * step) % count for step in range(1, count))
        return next(
            (s for s in ring if s not in live.outs and live.header.side(s) != shunned), seat
        )

    def _retarget(self, control: str) -> None:
        targets = self._live.targets
        if targets and control == "aim":
            self._aim = _NEXT_AIM[self._aim]
            self._session.send(m.Aim(self._aim))
        elif targets and control == "target":
            self._aim = "manual"
            # Marked at once, so that quick presses step on rather than wait for the server.
            targets[self._focus] = self._next_seat(targets[self._focus], 1, self._focus)
            self._session.send(m.Aim(self._aim, targets[self._focus]))

    def _view(self, seat: int, now: float, *, detailed: bool) -> WellView:
        view = round_views.well_view(self._live, seat, self._effects[seat], self._focus)
        view.banner = round_views.seat_banner(self._live, seat, self.theme, now)
        if detailed:
            round_views.add_figures(view, self._session, self._live, seat, now)
        elif seat not in self._live.outs:
            ping = self._session.pings.get(self._live.members[seat], 0)
            view.badge = "bot " * self._live.header.players[seat].bot + f"{ping}ms"
        return view

    def _aside(self, now: float) -> list[Row]:
        guide = guide_rows([*self.hints(), ("?", "help")], self.theme)
        if self._is_player and now >= self._chat_until:
            return guide
        guide = [] if self._is_player else [[], *guide]
        rows = _CHAT_ROWS + 2 - len(guide)
        return chat_rows(self._session.chat, self.theme, ASIDE_WIDTH - 1, rows) + guide
