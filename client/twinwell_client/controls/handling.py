"""Held keys: our own auto-repeat, soft drop, and the guard on hard drops."""

import math
from collections.abc import Callable, Iterable
from typing import Protocol

from twinwell_engine import FPS, Action, Event, Locked, Well

from ..settings.values import Settings
from ..terminal.keys import Key, Phase

DROP_GUARD_FRAMES = 7
_SLOWEST_SOFT_DROP = 0.05  # rows a frame, before the factor
_FACTOR_WITHOUT_FLOOR = 20  # stands in for "at once" under rules with no hard drop
_MOST_REPEATS = 40  # at one time: the height of the well

_ACTIONS = {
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


class Game(Protocol):
    @property
    def well(self) -> Well: ...

    def advance(self, now: float) -> object: ...

    def act(self, action: Action, now: float) -> bool:
        """False while the game stands still."""


class Handling:
    """Where the terminal reports no releases, every event is one move and nothing repeats."""

    def __init__(self, settings: Settings, game: Callable[[], Game]) -> None:
        self.on_press: Callable[[Action], None] = lambda action: None
        self._game = game  # asked for each time, since a restart makes a new one
        self._held: dict[str, tuple[Action, float]] = {}  # by key, in the order pressed
        self._shift_due = self._drop_due = math.inf
        self._locked_by_clock: tuple[Well, int] | None = None
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        self._settings = settings
        self._controls = {key: name for name, keys in settings.keys.items() for key in keys}

    def control_of(self, key: Key) -> str | None:
        # A Shift that is a control of its own does not change the keys pressed along with it.
        if key.modifiers == "shift+" and (
            "shift" in self._controls or key.name not in self._controls
        ):
            return self._controls.get(key.base)
        return self._controls.get(key.name) or self._controls.get(key.text)

    def key(self, key: Key, now: float, *, releases: bool) -> str | None:
        """Returns the control that was pressed, if it is not a move and so is the caller's."""
        if key.phase is Phase.RELEASE:
            self._release(key.base, now)
        elif key.phase is Phase.PRESS and (control := self.control_of(key)):
            if control not in _ACTIONS:
                return control
            self._press(key.base, _ACTIONS[control], now, releases)
        return None

    def release_all(self) -> None:
        self._held.clear()
        self._shift_due = self._drop_due = math.inf

    def observe(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Locked) and not event.by_player:
                self._locked_by_clock = self._game().well, event.frame

    def repeat(self, now: float) -> float:
        """Make the moves that held keys are due. Returns when to call again."""
        if not self._held:
            return math.inf
        self._repeat_shift(now)
        self._repeat_drop(now)
        # Instant repeats stay due, and are tried again whenever the well may have changed.
        return min(due if due > now else now + 1 / FPS for due in (self._shift_due, self._drop_due))

    def _press(self, base: str, action: Action, now: float, releases: bool) -> None:
        if action is Action.HARD_DROP and self._settings.drop_guard and self._just_locked(now):
            return
        self.on_press(action)
        self._game().act(action, now)
        if releases and (action in _SIDEWAYS or action is Action.DOWN):
            self._held.pop(base, None)
            self._held[base] = (action, now)
            if action is Action.DOWN:
                self._drop_due = now + self._drop_interval()
            else:
                self._shift_due = now + self._settings.das_ms / 1000
        self.repeat(now)

    def _just_locked(self, now: float) -> bool:
        game = self._game()
        game.advance(now)  # the lock may have fallen due since the screen was last drawn
        well, frame = self._locked_by_clock or (None, 0)
        return well is game.well and game.well.frame - frame < DROP_GUARD_FRAMES

    def _release(self, base: str, now: float) -> None:
        steering = self._steering()
        self._held.pop(base, None)
        if all(action is not Action.DOWN for action, _ in self._held.values()):
            self._drop_due = math.inf
        if (other := self._steering()) is None:
            self._shift_due = math.inf
        elif other != steering:
            # The other direction has kept its charge.
            charged_at = other[1] + self._settings.das_ms / 1000
            self._shift_due = max(charged_at, now + self._settings.arr_ms / 1000)

    def _steering(self) -> tuple[Action, float] | None:
        return next((held for held in reversed(self._held.values()) if held[0] in _SIDEWAYS), None)

    def _repeat_shift(self, now: float) -> None:
        if now < self._shift_due or not (steering := self._steering()):
            return
        action, interval = steering[0], self._settings.arr_ms / 1000
        dx, to_wall = _SIDEWAYS[action]
        times, self._shift_due = _times_due(self._shift_due, interval, now)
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
        well, factor = self._game().well, self._settings.soft_drop_factor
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
