"""One well against the clock."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable

from twinwell_engine import FPS, Action, Event, Garbage, Held, Input, Locked, Well
from twinwell_protocol.clock import RoundClock
from twinwell_protocol.limits import MAX_SOLO_FRAMES, max_stream_bytes
from twinwell_protocol.replay import Replay
from twinwell_protocol.rounds import Header, placings
from twinwell_protocol.track import Track

from .finesse import is_fault

_UNDO_PIECES = 200
_STALL_FRAMES = 2 * FPS  # the program was suspended
_UNJUDGED = (Action.DOWN, Action.FLOOR, Action.HARD_DROP, Action.HOLD)


class SoloGame:
    """It can start part-way through a track, and face garbage that arrives at set frames."""

    def __init__(
        self, track: Track, starts_at: float, arrivals: Iterable[tuple[int, Garbage]] = ()
    ) -> None:
        self.track = track
        self.faults = 0
        self.paused = False
        self.on_events: Callable[[list[Event]], None] = lambda events: None
        self._clock = RoundClock(track.well.frame, starts_at)
        self._arrivals = deque(arrivals)
        self._presses = 0
        self._stack_before = track.well.stack.copy()
        endless = track.well.rules.losing == "never"
        self._undo = deque([(track.copy(), 0)], maxlen=_UNDO_PIECES) if endless else None

    @property
    def well(self) -> Well:
        return self.track.well

    @property
    def can_undo(self) -> bool:
        return self._undo is not None

    def countdown(self, now: float) -> float:
        return self._clock.starts_at - now

    def advance(self, now: float) -> float:
        """Returns when the well may next change by itself."""
        if self.paused or self.well.ended:
            return math.inf
        frame = self._clock.frame_at(now)
        if frame - self.well.frame > _STALL_FRAMES:
            self.paused = True
            return math.inf
        while self._arrivals and self._arrivals[0][0] <= frame:
            self._write(*self._arrivals.popleft())
        self._write(frame, None)
        return self._clock.time_of(self.well.next_change())

    def act(self, action: Action, now: float) -> bool:
        self.advance(now)
        if self.paused or self.well.ended or self.countdown(now) > 0:
            return False
        if self.well.accepts_action:
            self._write(self.well.frame, action)
        return True

    def count_press(self, action: Action) -> None:
        moving = self.well.frame > self._clock.frame and not self.paused
        self._presses += moving and action not in _UNJUDGED

    def pause(self, now: float) -> None:
        self.advance(now)
        self.paused = True

    def resume(self, starts_at: float) -> None:
        self.paused = False
        self._clock = RoundClock(self.well.frame, starts_at)

    def undo(self, now: float) -> None:
        """Take back the last piece, as if it had never been played."""
        if self._undo and not self.well.ended:
            if len(self._undo) > 1:
                self._undo.pop()
            track, self.faults = self._undo[-1]
            self.track = track.copy()
            self._start_piece()
            self.resume(now)

    def replay(self, header: Header, mode: str) -> Replay | None:
        """None if the game was too long for the format."""
        if self.well.frame > MAX_SOLO_FRAMES or len(self.track.data) > max_stream_bytes(1):
            return None
        results = placings(header, [self.track])
        return Replay(header, [bytes(self.track.data)], results, int(time.time()), mode)

    def _write(self, frame: int, given: Input | None) -> None:
        events = self.track.write(frame, given)
        for event in events:
            if isinstance(event, Locked):
                self.faults += is_fault(event, self._presses, self.well.rules, self._stack_before)
                if self._undo is not None:
                    self._undo.append((self.track.copy(), self.faults))
            if isinstance(event, Locked | Held):
                self._start_piece()
        if events:
            self.on_events(events)

    def _start_piece(self) -> None:
        self._presses = 0
        self._stack_before = self.well.stack.copy()
