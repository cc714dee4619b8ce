"""Rounds that people played on TETR.IO, as replays of ours.

A record holds locks and no keys. So each piece stands still until the frame of its lock, and is
then taken there from where it appeared, by the keys that a bot would find.
"""

from collections import deque
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from tests.support.placing import stand_still
from tests.support.replays import replay_of
from twinwell_client.bot.route import find_route
from twinwell_client.bot.view import Placement
from twinwell_engine import Action, Attacked, Forfeit, Garbage, GarbageRose, Locked, Rules
from twinwell_engine.spins import Spin
from twinwell_protocol.rounds import Header, Player

RULES = Rules.parse("league,attack=multiplier,spins=t_spin,opener_pieces=0")
OPENING, FOUR_ROWS = 14, 10  # in pieces


class Lock(NamedTuple):
    frame: int
    kind: str
    cells: list[list[int]]
    spin: str
    lines: int
    attack: int  # before cancelling
    held: str  # afterwards
    waiting: int  # garbage, when the piece came
    holes: list[int]  # of the garbage that rose after it


class DisagreementError(AssertionError):
    """The engine does not do what the record says."""


def expect(holds, trouble):
    if not holds:
        raise DisagreementError(trouble)


def locks_of(well):
    return [Lock(*lock) for lock in well["locks"]]


def completed(locks):
    """The pieces of each perfect clear, and of an opening that led to a T-spin double or triple.

    It goes by the record alone, so it owes nothing to the review's own idea of them.
    """
    pieces, blocks, start = set(), 0, 1
    for number, lock in enumerate(locks, 1):
        blocks += 4 - 10 * lock.lines
        if not blocks:
            is_long = number - start >= 3 * FOUR_ROWS
            pieces.update(range(number + 1 - FOUR_ROWS if is_long else start, number + 1))
            start = number + 1
        if number <= OPENING and lock.spin == "full" and lock.lines > 1:
            pieces.update(range(1, number + 1))
        blocks += 9 * len(lock.holes)
    return pieces


def replay_of_round(record):
    """Raises DisagreementError unless every lock goes as recorded.

    Each well gets the garbage that its own record shows, which is what crossing attacks left. So
    the replay plays and can be reviewed, but `verify` would ask who sent just those amounts.
    """
    header = Header(record["id"], record["seed"], RULES.to_data(), [Player("ann"), Player("bob")])
    tracks = header.tracks()
    for seat, (track, well) in enumerate(zip(tracks, record["wells"], strict=True)):
        try:
            play_well(track, locks_of(well), sender=1 - seat)
        except DisagreementError as error:
            raise DisagreementError(f"round {record['id']}, well {seat + 1}, {error}") from None
    _finish(tracks, [well["won"] for well in record["wells"]], record["id"])
    return replay_of(header, tracks)


def _finish(tracks, won, number):
    """The record ends on locks, but a loser may also go out by a hold, or by leaving."""
    expect(sorted(won) == [False, True], f"round {number} has no one winner")
    winner, loser = tracks[won.index(True)], tracks[won.index(False)]
    loser.write(loser.well.frame, Action.HOLD)
    if winner.well.ended:
        in_time = loser.well.ended and loser.well.frame <= winner.well.frame
        expect(in_time, f"round {number}: the winner's well ends first")
    loser.write(loser.well.frame, Forfeit())
    stand_still(winner, loser.well.frame + 1)


def play_well(track, locks, sender):
    """Write a well's recorded locks to `track`."""
    arrivals, sent = deque(_arrivals(locks, track.well.rules)), 0
    for number, lock in enumerate(locks, 1):
        try:
            expect(not track.well.ended, "the well has ended")
            expect(lock.frame >= track.well.frame, "it comes before the lock before it")
            while arrivals and arrivals[0][0] <= (lock.frame, number):
                (frame, _), lines, hole = arrivals.popleft()
                stand_still(track, frame)
                garbage = Garbage(track.well.garbage.arrivals + 1, sender, lines, hole, sent)
                track.write(track.well.frame, garbage)
            stand_still(track, lock.frame)
            events = _place(track, lock)
            _compare(track.well, events, lock)
        except DisagreementError as error:
            raise DisagreementError(f"lock {number}: {error}") from None
        sent += sum(isinstance(event, Attacked) for event in events)


def _place(track, lock):
    well, events = track.well, []
    if (lock.kind, lock.held) != (well.piece.kind, well.held or ""):
        events += track.write(lock.frame, Action.HOLD)
        expect(not well.ended, "the well has ended")
    expect(well.piece.kind == lock.kind, f"the piece is {well.piece.kind}, not {lock.kind}")
    target = Placement(lock.kind, tuple(map(tuple, lock.cells)), Spin(lock.spin))
    route = find_route(well.rules, well.stack, well.piece, target)
    expect(route is not None, f"no keys reach {lock.cells} with the spin {lock.spin}")
    for action, piece in route:
        sinks = action is Action.DOWN and piece.y < well.piece.y - 1
        events += track.write(lock.frame, Action.FLOOR if sinks else action)
    return events + track.write(lock.frame, Action.HARD_DROP)


def _compare(well, events, lock):
    locked = [event for event in events if isinstance(event, Locked)]
    expect(len(locked) == 1, f"{len(locked)} pieces locked")
    piece, clear = locked[0].piece, locked[0].clear
    risen = sum(event.lines for event in events if isinstance(event, GarbageRose))
    ours = lock._replace(
        frame=locked[0].frame,
        cells=[list(cell) for cell in piece.cells],
        spin=clear.spin.value,
        lines=clear.lines,
        attack=locked[0].attack,
        held=well.held or "",
        holes=[row.index(".") for row in reversed(well.stack.kinds[:risen])],
    )
    expect(ours == lock, f"the engine gives {ours}, and the record {lock}")


@dataclass
class _Line:
    """One line of garbage."""

    comes: tuple[int, int]  # at this frame, before the lock of this number
    hole: int = 0


def _arrivals(locks, rules):
    """When garbage must come, with its lines and hole, to wait and to rise as recorded.

    On TETR.IO lag adds to its delay. A line that was held back so is made to come later here.
    """
    lines, waiting = [], deque()
    afterwards = [*(lock.waiting for lock in locks[1:]), 0]
    for number, (lock, left) in enumerate(zip(locks, afterwards, strict=True), 1):
        while len(waiting) < len(lock.holes) + (left and left + lock.attack):
            lines.append(_Line((lock.frame, number)))
            waiting.append(lines[-1])
        for _ in range(min(lock.attack, len(waiting))):
            waiting.popleft()
        ripe = lock.frame - rules.garbage_delay
        for hole in lock.holes[: len(waiting)]:
            line = waiting.popleft()
            line.comes, line.hole = min(line.comes, (ripe, number)), hole
        if not lock.lines and len(lock.holes) < rules.garbage_cap:
            for line in waiting:
                line.comes = max(line.comes, (ripe + 1, 0))
    for earlier, later in zip(lines[-2::-1], lines[::-1], strict=False):
        earlier.comes = min(earlier.comes, later.comes)
    for (comes, hole), run in groupby(lines, lambda line: (line.comes, line.hole)):
        yield comes, len(list(run)), hole
