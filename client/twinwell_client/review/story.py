"""How a round was lost: where it turned, and what happened from there."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from twinwell_engine import Ending
from twinwell_protocol.replay import Replay

from .turns import Reading

_SAFE_ROWS = 8
_LOST_ROWS = 16  # from here a player is in trouble, however the rival stands


class Course(NamedTuple):
    """One well's danger through the round."""

    seat: int
    readings: list[Reading]

    def at(self, frame: int) -> Reading:
        return self.readings[max(0, bisect_right(self.readings, (frame + 1,)) - 1)]

    def peaks(self, frames: int, count: int) -> list[int]:
        """The greatest danger in each of `count` equal parts of the first `frames`."""
        peaks = [self.at(frames * part // count).danger for part in range(count)]
        for reading in self.readings:
            part = part_of(reading.frame, frames, count)
            peaks[part] = max(peaks[part], reading.danger)
        return peaks


class Fall(NamedTuple):
    """The last stretch of a well that topped out."""

    seat: int
    start: int  # the turning point, as a frame
    end: int
    rows: int  # its danger just before
    garbage: int  # lines that entered
    lines: int  # cleared
    top_outs: int  # more than one only in a brawl, where this is the last


def part_of(frame: int, frames: int, count: int) -> int:
    return min(frame * count // max(1, frames), count - 1)


def rival_of(replay: Replay, seat: int, attacker: int | None) -> int | None:
    """Whoever's garbage came last to a loser, or else the best placed of the other sides."""
    placings, side = replay.placings, replay.header.side
    rivals = [other for other in range(len(placings)) if side(other) != side(seat)]
    if attacker in rivals and placings[seat].ending is Ending.TOPPED_OUT:
        return attacker
    return min(
        rivals, key=lambda other: (placings[other].place, -placings[other].frames), default=None
    )


def loser_of(replay: Replay, seats: Sequence[int]) -> int | None:
    """The first of these that went out and lost, or else, as in a brawl, the worse placed."""
    placings = replay.placings
    out = [seat for seat in seats if placings[seat].ending in (Ending.TOPPED_OUT, Ending.FORFEITED)]
    if out:
        return min(out, key=lambda seat: placings[seat].place == 1)
    best = min(placings[seat].place for seat in seats)
    return next((seat for seat in seats if placings[seat].place > best), None)


def fall_of(replay: Replay, courses: Sequence[Course]) -> Fall | None:
    """The round turned when the loser was last safe, or no worse off than the rival."""
    seat = loser_of(replay, [course.seat for course in courses])
    if seat is None or replay.placings[seat].ending is Ending.FORFEITED:
        return None
    (readings,) = (course.readings for course in courses if course.seat == seat)
    top_outs = [index for index, reading in enumerate(readings) if reading.topped_out]
    if not top_outs:
        return None
    rivals = [course for course in courses if course.seat != seat]

    def is_level(reading: Reading) -> bool:
        theirs = [min(rival.at(reading.frame).danger, _LOST_ROWS - 1) for rival in rivals]
        return reading.danger <= max([_SAFE_ROWS, *theirs])

    level = max((index for index in range(top_outs[-1]) if is_level(readings[index])), default=0)
    before, last = readings[level], readings[top_outs[-1]]
    turn = readings[min(level + 1, top_outs[-1])]
    garbage, lines = last.risen - before.risen, last.lines - before.lines
    return Fall(seat, turn.frame, last.frame, before.danger, garbage, lines, len(top_outs))
