"""One well against the clock."""

import math
import time
from collections import deque

from twinwell_engine import FPS, Action, Event, Held, Input, Locked, Skip, Well
from twinwell_protocol.clock import RoundClock
from twinwell_protocol.limits import MAX_SOLO_FRAMES, max_stream_bytes
from twinwell_protocol.replay import Replay
from twinwell_protocol.rounds import Header, placings
from twinwell_protocol.track import Track

from .attacks import Attacks
from .finesse import Fault, fault_of
from .tally import Tally

_UNDO_PIECES = 200
_EVENTS = 256
_STALL_FRAMES = 2 * FPS  # the program was suspended
_UNJUDGED = (Action.DOWN, Action.FLOOR, Action.HARD_DROP, Action.HOLD)

_Moment = tuple[Track, int]  # as a piece began, with the faults so far


class SoloGame:
    """It can start part-way through a track. Unless it is `ranked`, pieces can be taken back."""

    def __init__(
        self,
        track: Track,
        starts_at: float,
        attacks: Attacks | None = None,
        *,
        gravity: bool = True,
        ranked: bool = False,
    ) -> None:
        self.track = track
        self.attacks, self.gravity = attacks, gravity  # either may be changed in play
        self.can_undo = not ranked
        self.faults = 0
        self.tally = Tally(track.well.rules)
        self.last_lock: Locked | None = None
        self.last_fault: Fault | None = None  # that of `last_lock`
        self.paused = False
        self.events: deque[Event] = deque(maxlen=_EVENTS)  # for whoever shows the well to take
        self._clock = RoundClock(track.well.frame, starts_at)
        self._past: deque[_Moment] = deque([(track.copy(), 0)], maxlen=_UNDO_PIECES + 1)
        self._undone: list[_Moment] = []
        self._start_piece()

    @property
    def well(self) -> Well:
        return self.track.well

    @property
    def timeless(self) -> bool:
        """Nothing happens unless the player acts, so there is nothing to pause."""
        return not self.gravity and not self.attacks

    def countdown(self, now: float) -> float:
        return self._clock.starts_at - now

    def advance(self, now: float) -> float:
        """Returns when the well may next change by itself."""
        if self.paused or self.well.ended:
            return math.inf
        frame = self._clock.frame_at(now)
        if frame - self.well.frame > _STALL_FRAMES and not self.timeless:
            self.paused = True
            return math.inf
        for at, garbage in self.attacks(self.well.frame, frame) if self.attacks else ():
            self._pass_time(at)
            self._write(at, garbage._replace(number=self.well.garbage.arrivals + 1))
        self._pass_time(frame)
        self._remember()
        if self.well.falling and not self.gravity:
            return math.inf
        return self._clock.time_of(self.well.next_change_to_see())

    def act(self, action: Action, now: float) -> bool:
        self.advance(now)
        if self.paused or self.well.ended or self.countdown(now) > 0:
            return False
        if self.well.accepts_action:
            self._write(self.well.frame, action)
            self._remember()
        return True

    def count_press(self, action: Action) -> None:
        moving = self.timeless or (self.well.frame > self._clock.frame and not self.paused)
        if not self.paused and not self.well.ended:
            self.tally.keys += 1
        if moving and action not in _UNJUDGED:
            self._presses += 1

    def pause(self, now: float) -> None:
        self.advance(now)
        if not self.timeless:
            self.paused = True
        elif self.paused:
            self.resume(now)

    def resume(self, starts_at: float) -> None:
        self.paused = False
        self._clock = RoundClock(self.well.frame, starts_at)

    def undo(self, starts_at: float) -> None:
        """Take back a hold that has just been made, or else the last piece."""
        if self.can_undo:
            just_held = self._past[-1][0].well.can_hold and not self.well.can_hold
            if len(self._past) > 1 and not just_held:
                self._undone.append(self._past.pop())
            self.restart_piece(starts_at)

    def redo(self, starts_at: float) -> None:
        if self._undone:
            self._past.append(self._undone.pop())
            self.restart_piece(starts_at)

    def restart_piece(self, starts_at: float) -> None:
        """Put the piece back as it came. Only for a game that `can_undo`."""
        track, self.faults = self._past[-1]
        self.track, self.last_lock, self.last_fault = track.copy(), None, None
        self._start_piece()
        self.resume(starts_at)

    def replay(self, header: Header, mode: str) -> Replay | None:
        """None if the game was too long for the format."""
        if self.well.frame > MAX_SOLO_FRAMES or len(self.track.data) > max_stream_bytes(1):
            return None
        results = placings(header, [self.track])
        return Replay(header, [bytes(self.track.data)], results, int(time.time()), mode)

    def _pass_time(self, frame: int) -> None:
        """With no gravity, only the wait between two pieces runs."""
        well = self.well
        while not self.gravity and well.frame < frame and not well.ended:
            if well.falling:
                self._write(well.frame, Skip(frame - well.frame))
            else:
                self._write(min(frame, well.next_change()), None)
        self._write(frame, None)

    def _write(self, frame: int, given: Input | None) -> None:
        events = self.track.write(frame, given)
        for event in events:
            if isinstance(event, Locked):
                self.last_lock = event
                self.last_fault = fault_of(
                    event, self._presses, self.well.rules, self._stack_before
                )
                self.faults += self.last_fault is not None
                self.tally.note_lock(event, self.track.stats, fault=self.last_fault is not None)
            if isinstance(event, Locked | Held):
                self._start_piece()
        self.events += events

    def _remember(self) -> None:
        if self.can_undo and self.track.stats.pieces > self._past[-1][0].stats.pieces:
            self._past.append((self.track.copy(), self.faults))
            self._undone.clear()

    def _start_piece(self) -> None:
        self._presses = 0
        self._stack_before = self.well.stack.copy()
