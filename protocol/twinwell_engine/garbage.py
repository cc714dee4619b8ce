"""Garbage waiting to enter a well, and the cancelling of it."""

from collections.abc import Callable
from typing import NamedTuple

from .inputs import Garbage, IllegalInputError
from .units import WIDTH


class Pending(NamedTuple):
    lines: int
    hole: int  # of the row that enters next
    sender: int
    ready_frame: int


class Rising(NamedTuple):
    """The rows of one attack that enter together."""

    holes: list[int]
    sender: int


def cancelling(attack: int, waiting: int, sent: int, *, opening: bool) -> tuple[int, int]:
    """The lines that still wait after an attack, and those it sends. `sent` is the total so far."""
    strength = 2 * attack if opening and waiting >= sent else attack
    return max(0, waiting - strength), max(0, attack - waiting)


class GarbageQueue:
    """In a duel it also remembers the attacks sent, until the rival is known to have seen them.

    Two attacks that cross in flight then cancel at both ends as they would have with no latency.
    """

    __slots__ = ("_duel", "_sent", "arrivals", "in_flight", "lines_sent", "pending")

    def __init__(self, duel: bool) -> None:
        self._duel = duel
        self._sent = 0
        self.lines_sent = 0
        self.arrivals = 0
        self.pending: list[Pending] = []
        self.in_flight: list[tuple[int, int]] = []  # the attack's number and its lines

    def copy(self) -> "GarbageQueue":
        twin = GarbageQueue(self._duel)
        twin._sent, twin.lines_sent, twin.arrivals = self._sent, self.lines_sent, self.arrivals
        twin.pending, twin.in_flight = self.pending[:], self.in_flight[:]
        return twin

    @property
    def lines(self) -> int:
        return sum(pending.lines for pending in self.pending)

    def arrive(self, garbage: Garbage, ready_frame: int) -> None:
        if garbage.number != self.arrivals + 1 or garbage.lines < 1 or garbage.hole >= WIDTH:
            raise IllegalInputError(f"garbage number {garbage.number} is malformed or out of order")
        self.arrivals += 1
        lines = garbage.lines
        unseen = [attack for attack in self.in_flight if attack[0] > garbage.seen]
        while lines and unseen:
            number, sent = unseen.pop(0)
            if sent > lines:
                unseen.insert(0, (number, sent - lines))
            lines = max(0, lines - sent)
        self.in_flight = unseen
        if lines:
            self.pending.append(Pending(lines, garbage.hole, garbage.sender, ready_frame))

    def cancel(self, attack: int, *, opening: bool = False) -> int:
        """Spend an attack on pending garbage, oldest first. Returns the lines left to send."""
        waiting = self.lines
        left, lines = cancelling(attack, waiting, self.lines_sent, opening=opening)
        while waiting > left:
            waiting -= self._take(waiting - left).lines
        self.lines_sent += lines
        if lines and self._duel:
            self._sent += 1
            self.in_flight.append((self._sent, lines))
        return lines

    def take_ready(self, frame: int, cap: int, next_hole: Callable[[int], int]) -> list[Rising]:
        ready = []
        while cap and self.pending and (oldest := self.pending[0]).ready_frame <= frame:
            holes = [oldest.hole]
            for _ in range(self._take(cap).lines - 1):
                holes.append(next_hole(holes[-1]))
            if oldest.lines > cap:
                self.pending[0] = self.pending[0]._replace(hole=next_hole(holes[-1]))
            ready.append(Rising(holes, oldest.sender))
            cap -= len(holes)
        return ready

    def _take(self, most: int) -> Pending:
        oldest = self.pending.pop(0)
        if oldest.lines <= most:
            return oldest
        self.pending.insert(0, oldest._replace(lines=oldest.lines - most))
        return oldest._replace(lines=most)
