"""When to press each key of a route, found by rehearsing it on a copy of the well.

A piece goes on falling between keys, so a route that works at one pace may fail at a slower.
The first pace tried fills the time allowed; each failure halves it, down to a single frame.
"""

from collections.abc import Iterator
from typing import NamedTuple

from twinwell_engine import Action, Locked, Piece, Well

from .route import Step, find_route
from .view import Placement

SLOWEST_GAP = 9  # frames between keys: any slower looks like indecision
SOFT_DROP_ROWS = 4  # in the time of one other key


class Key(NamedTuple):
    frame: int
    action: Action
    piece: Piece  # where the piece should be just before


class Pace(NamedTuple):
    lock_frame: int  # when the piece is due to lock
    least_gap: float  # frames between keys when behind time
    hesitate: bool  # whether spare time may be spent before the first key


def time_keys(well: Well, target: Placement, pace: Pace) -> list[Key] | None:
    """The keys that lock the piece on `target`, or None if there are none."""
    steps = _steps(well, target)
    if steps is None or well.piece is None:
        return None
    beats = 1 + sum(_beats(well.piece, steps))
    time_left = pace.lock_frame - well.frame
    gap = min(SLOWEST_GAP, max(pace.least_gap, time_left / beats))
    wait = max(0, (time_left - gap * (beats - 1)) / 2) if pace.hesitate else 0
    while True:
        rehearsal = _Rehearsal(well, wait, gap)
        lock = rehearsal.run(steps, pace.lock_frame)
        if lock and (lock.piece.cells, lock.clear.spin) == (target.cells, target.spin):
            return rehearsal.keys
        if not gap:
            return None
        wait, gap = 0, gap / 2 if gap > 0.5 else 0


def _steps(well: Well, target: Placement) -> list[Step] | None:
    """The route, after a hold if the target needs one."""
    steps = []
    if well.piece and well.piece.kind != target.kind:
        if not well.can_hold or target.kind != (well.held or well.previews[:1]):
            return None
        well = well.copy()
        well.advance(well.frame + (not well.accepts_action), Action.HOLD)
        if well.piece is None or well.piece.kind != target.kind:
            return None
        steps.append(Step(Action.HOLD, well.piece))
    if well.falling is None:
        return None
    route = find_route(well.rules, well.stack, well.falling.piece, target, well.falling.spin)
    if route is None:
        return None
    if not well.rules.hard_drop:
        last = route[-1].piece if route else well.falling.piece
        route.append(Step(Action.DOWN, last.moved(0, -well.stack.room_below(last))))
    return steps + route


def _beats(piece: Piece, steps: list[Step]) -> Iterator[float]:
    for step in steps:
        yield (piece.y - step.piece.y) / SOFT_DROP_ROWS if step.action is Action.DOWN else 1
        piece = step.piece


class _Rehearsal:
    def __init__(self, well: Well, wait: float, gap: float) -> None:
        self._well = well.copy()
        self._clock = well.frame + wait
        self._gap = gap
        self._lock: Locked | None = None
        self.keys: list[Key] = []

    def run(self, steps: list[Step], lock_frame: int) -> Locked | None:
        well = self._well
        for step in steps:
            if step.action is not Action.DOWN:
                self._press(step.action, self._gap)
                continue
            if step is steps[-1] and well.piece and well.rules.locking != "delay":
                # This is the drop, and nothing else would hold the piece to its speed.
                falling_time = (well.piece.y - step.piece.y) * self._gap / SOFT_DROP_ROWS
                self._clock = max(self._clock, lock_frame - falling_time)
            while self._can_sink_to(step.piece.y):
                self._press(Action.DOWN, self._gap / SOFT_DROP_ROWS)
        if well.rules.hard_drop:
            self._clock = max(self._clock, lock_frame)
            self._press(Action.HARD_DROP, 0)
        while not self._lock and not well.ended:
            self._advance(well.next_change())
        return self._lock

    def _can_sink_to(self, y: int) -> bool:
        piece = self._catch_up()
        return piece is not None and piece.y > y and self._well.stack.fits(piece, 0, -1)

    def _press(self, action: Action, gap: float) -> None:
        if piece := self._catch_up():
            self.keys.append(Key(self._well.frame, action, piece))
            self._advance(self._well.frame, action)
            self._clock += gap

    def _catch_up(self) -> Piece | None:
        """Run to the time of the next key. None once the piece has locked."""
        well = self._well
        self._advance(max(int(self._clock), well.frame + (not well.accepts_action)))
        return None if self._lock else well.piece

    def _advance(self, frame: int, action: Action | None = None) -> None:
        for event in self._well.advance(frame, action):
            if isinstance(event, Locked) and not self._lock:
                self._lock = event
