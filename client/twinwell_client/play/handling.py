"""Held controls: our own auto-repeat, soft drop, and the guard on hard drops."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from twinwell_engine import FPS, WIDTH, Action, Event, Locked, Turned, Well

from ..cells.keys import Phase
from ..controls.control import Control
from ..profile.settings import Settings
from .held_drop import HeldDrop

DROP_GUARD_FRAMES = 7
_SLOWEST_SOFT_DROP = 0.05  # rows a frame, before the factor
_FACTOR_WITHOUT_FLOOR = 20  # stands in for "at once" under rules with no hard drop
_MOST_REPEATS = 40  # at one time: the height of the well
_MOST_EARLY_TAPS = 8  # that wait for a piece

MOVES = {
    "left": Action.LEFT,
    "right": Action.RIGHT,
    "soft_drop": Action.DOWN,
    "hard_drop": Action.HARD_DROP,
    "clockwise": Action.CLOCKWISE,
    "counter_clockwise": Action.COUNTER_CLOCKWISE,
    "half_turn": Action.HALF_TURN,
    "hold": Action.HOLD,
    "left_wall": Action.LEFT_WALL,
    "right_wall": Action.RIGHT_WALL,
    "floor": Action.FLOOR,
}
_SIDEWAYS = {Action.LEFT: (-1, Action.LEFT_WALL), Action.RIGHT: (1, Action.RIGHT_WALL)}
_TURNS = (Action.CLOCKWISE, Action.COUNTER_CLOCKWISE, Action.HALF_TURN)


class Game(Protocol):
    @property
    def well(self) -> Well: ...

    @property
    def events(self) -> deque[Event]:
        """What has happened in the well, and has not been taken yet."""

    def advance(self, now: float) -> object: ...

    def act(self, action: Action, now: float) -> bool:
        """False while the game stands still."""


class _Held(NamedTuple):
    action: Action
    since: float  # when its charge began


class Handling:
    """Where a source reports no releases, each press is one move and nothing repeats."""

    def __init__(
        self,
        settings: Settings,
        game: Callable[[], Game],
        count_press: Callable[[Action], None] = lambda action: None,
    ) -> None:
        self._count_press = count_press
        self._game = game  # asked for each time, since a restart makes a new one
        self._held: dict[str, _Held] = {}  # by source, in the order pressed
        self.shift_due = self._drop_due = math.inf
        self._locked_by_clock: tuple[Well, int] | None = None
        self._held_drop = HeldDrop()
        self._drop_was_tapped = False  # its last release was made up
        self._falling: object = None  # the piece, as last seen
        self._cut_until = -math.inf
        self._awaiting_piece = False  # a countdown or an entry delay is running
        self._early_taps: deque[Action] = deque(maxlen=_MOST_EARLY_TAPS)
        self.settings = settings

    def take(self, control: Control, now: float) -> bool:
        """Whether it is a move. Any other is the caller's."""
        action = MOVES.get(control.name)
        if control.phase is Phase.RELEASE:
            self._release(control.source, now)
            if action is Action.HARD_DROP:
                self._drop_was_tapped = not control.holdable
        elif control.pressed and action is Action.HARD_DROP:
            surely_new = control.holdable and not self._drop_was_tapped
            self._hard_drop(self._held_drop.press(now, surely_new=surely_new), now)
            self.repeat(now)
        elif control.pressed:
            self._hard_drop(self._held_drop.interrupt(), now)
            if action is not None:
                self._press(control, action, now)
        return action is not None

    def release_all(self) -> None:
        self._held.clear()
        self._early_taps.clear()
        self._held_drop.take()
        self.shift_due = self._drop_due = math.inf

    def observe(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Locked) and not event.by_player:
                self._locked_by_clock = self._game().well, event.frame

    def repeat(self, now: float) -> float:
        """Make the moves that held controls are due. Returns when to call again."""
        if now >= self._held_drop.due:
            self._hard_drop(self._held_drop.take(), now)
        self._notice_new_piece(now)
        if self._early_taps and self._game().well.ended:
            self._early_taps.clear()
        if not (self._held or self._early_taps):
            self._awaiting_piece = False
            return self._held_drop.due
        if self._awaiting_piece:
            self._act_initially(now)
        if self.settings.soft_drop_first:
            self._repeat_drop(now)
        self._repeat_shift(now)
        self._repeat_drop(now)
        self._awaiting_piece |= self._game().well.piece is None
        # Instant repeats stay due, and are tried again whenever the well may have changed.
        dues = (
            self.shift_due,
            self._drop_due,
            now if self._awaiting_piece else self._held_drop.due,
        )
        return min(due if due > now else now + 1 / FPS for due in dues)

    def _press(self, control: Control, action: Action, now: float) -> None:
        if self._awaiting_piece:  # it may have come since we last looked
            self._game().advance(now)
            self._act_initially(now)
        self._count_press(action)
        if self._initial(action) == "tap":
            self._act_or_keep(action, now)
        else:
            self._awaiting_piece = not self._act(action, now) or bool(self._early_taps)
        if control.holdable:
            source = control.source
            self._held.pop(source, None)
            other, self._held[source] = self._steering(), _Held(action, now)
            if action is Action.DOWN:
                self._drop_due = now + self._drop_interval()
            elif action in _SIDEWAYS and other and not self.settings.direction_resets_das:
                self._held[source] = _Held(action, other.since)
                self._go_on_charged(other, now)
            elif action in _SIDEWAYS:
                self.shift_due = now + self.settings.das_ms / 1000
        self.repeat(now)

    def _act(self, action: Action, now: float) -> bool:
        """False while the game stands still."""
        game = self._game()
        events_before = len(game.events)
        acted = game.act(action, now)
        if len(game.events) > events_before and isinstance(game.events[-1], Turned):
            self._cut_das(now)
        return acted

    def _initial(self, action: Action) -> str:
        """Its IRS or IHS."""
        if action is Action.HOLD:
            return self.settings.initial_hold
        return self.settings.initial_turn if action in _TURNS else "off"

    def _act_or_keep(self, action: Action, now: float) -> None:
        """It is kept through a countdown or an entry delay, but not through a pause."""
        game = self._game()
        game.advance(now)
        is_between_pieces = game.well.piece is None
        self._awaiting_piece = is_between_pieces or not self._act(action, now)
        if is_between_pieces or (self._awaiting_piece and not game.well.frame):
            self._early_taps.append(action)

    def _hard_drop(self, times: int, now: float) -> None:
        for _ in range(times):
            if not (self.settings.drop_guard and self._just_locked(now)):
                self._count_press(Action.HARD_DROP)
                self._game().act(Action.HARD_DROP, now)

    def _act_initially(self, now: float) -> None:
        """Hold and then turn, as was tapped or is held, if the piece has appeared."""
        down = [each.action for each in self._held.values() if self._initial(each.action) == "hold"]
        actions = [action for action in down if action in _TURNS][-1:]
        actions += [action for action in self._early_taps if action in _TURNS]
        if Action.HOLD in (*down, *self._early_taps):
            actions.insert(0, Action.HOLD)
        if self._game().well.piece and all(self._act(action, now) for action in actions):
            self._awaiting_piece = False
            self._early_taps.clear()

    def _notice_new_piece(self, now: float) -> None:
        if (falling := self._game().well.falling) and falling is not self._falling:
            if self._falling:
                self._cut_das(now)
            self._falling = falling

    def _cut_das(self, now: float) -> None:
        if self.settings.das_cut_ms:
            self._cut_until = now + self.settings.das_cut_ms / 1000

    def _just_locked(self, now: float) -> bool:
        game = self._game()
        game.advance(now)  # the lock may have fallen due since the screen was last drawn
        self.observe(game.events)
        well, frame = self._locked_by_clock or (None, 0)
        return well is game.well and game.well.frame - frame < DROP_GUARD_FRAMES

    def _release(self, source: str, now: float) -> None:
        steering = self._steering()
        self._held.pop(source, None)
        if all(action is not Action.DOWN for action, _ in self._held.values()):
            self._drop_due = math.inf
        if (other := self._steering()) is None:
            self.shift_due = math.inf
        elif other != steering:
            self._go_on_charged(other, now)

    def _go_on_charged(self, held: _Held, now: float) -> None:
        charged_at = held.since + self.settings.das_ms / 1000
        self.shift_due = max(charged_at, now + self.settings.arr_ms / 1000)

    def _steering(self) -> _Held | None:
        return next(
            (held for held in reversed(self._held.values()) if held.action in _SIDEWAYS), None
        )

    def _repeat_shift(self, now: float) -> None:
        self.shift_due = max(self.shift_due, self._cut_until)
        if now < self.shift_due or not (steering := self._steering()):
            return
        action, interval = steering.action, self.settings.arr_ms / 1000
        dx, to_wall = _SIDEWAYS[action]
        times, self.shift_due = _times_due(self.shift_due, interval, now)
        if self.settings.soft_drop_first and self._drop_due <= now:
            # An instant soft drop comes between the steps, so the piece falls into the first gap.
            for _ in range(times if interval else WIDTH):
                self._move(action, 1, dx, 0, now)
                self._repeat_drop(now)
        else:
            self._move(action if interval else to_wall, times, dx, 0, now)

    def _repeat_drop(self, now: float) -> None:
        if now >= self._drop_due:
            interval = self._drop_interval()
            times, self._drop_due = _times_due(self._drop_due, interval, now)
            self._move(Action.DOWN if interval else Action.FLOOR, times, 0, -1, now)

    def _move(self, action: Action, times: int, dx: int, dy: int, now: float) -> None:
        # Moves that would do nothing are left out, to keep the stream small.
        for _ in range(times):
            well = self._game().well
            if not (
                well.piece and well.stack.fits(well.piece, dx, dy) and self._game().act(action, now)
            ):
                return

    def _drop_interval(self) -> float:
        well, factor = self._game().well, self.settings.soft_drop_factor
        if not factor and well.rules.hard_drop:
            return 0
        gain, row = well.speed
        rows_a_frame = max(gain / row, _SLOWEST_SOFT_DROP) * (factor or _FACTOR_WITHOUT_FLOOR)
        return 1 / (rows_a_frame * FPS)


def _times_due(due: float, interval: float, now: float) -> tuple[int, float]:
    """How many repeats have fallen due by now, and when the next will."""
    if not interval:
        return 1, due
    times = int((now - due) / interval) + 1
    return min(times, _MOST_REPEATS), due + times * interval
