"""Garbage waiting to enter a well, and the cancelling of it."""

from typing import NamedTuple

from .inputs import Garbage, IllegalInputError
from .units import WIDTH


class Pending(NamedTuple):
    lines: int
    hole: int
    sender: int
    ready_frame: int


class GarbageQueue:
    """In a duel it also remembers the attacks sent, until the rival is known to have seen them.

    Two attacks that cross in flight then cancel at both ends as they would have with no latency.
    """

    __slots__ = ("_duel", "_sent", "arrivals", "in_flight", "pending")

    def __init__(self, duel: bool) -> None:
        self._duel = duel
        self._sent = 0
        self.arrivals = 0
        self.pending: list[Pending] = []
        self.in_flight: list[tuple[int, int]] = []  # the attack's number and its lines

    def copy(self) -> "GarbageQueue":
        twin = GarbageQueue(self._duel)
        twin._sent, twin.arrivals = self._sent, self.arrivals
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

    def cancel(self, lines: int) -> int:
        """Spend an attack on pending garbage, oldest first. Returns the lines left to send."""
        while lines and self.pending:
            lines -= self._take(lines).lines
        if lines and self._duel:
            self._sent += 1
            self.in_flight.append((self._sent, lines))
        return lines

    def take_ready(self, frame: int, cap: int) -> list[Pending]:
        ready = []
        while cap and self.pending and self.pending[0].ready_frame <= frame:
            ready.append(self._take(cap))
            cap -= ready[-1].lines
        return ready

    def _take(self, most: int) -> Pending:
        oldest = self.pending.pop(0)
        if oldest.lines <= most:
            return oldest
        self.pending.insert(0, oldest._replace(lines=oldest.lines - most))
        return oldest._replace(lines=most)
