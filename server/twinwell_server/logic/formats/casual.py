"""The formats that never end: whoever is at the front of the queue plays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from twinwell_protocol.limits import MIN_SEATS


@dataclass
class Open:
    seats: int  # in all its rounds together

    def lineups(self, queue: Sequence[int]) -> Mapping[int, Sequence[int]]:
        """Who of `queue` plays next, by table. Tables play at once, each one round at a time."""
        return {0: queue[: self.seats]}

    def record(self, places: Mapping[int, int]) -> Sequence[int]:
        """Take in each player's place in a round. Returns who goes to the back of the queue."""
        return []


@dataclass
class WinnerStays(Open):
    seats: int = MIN_SEATS

    def record(self, places: Mapping[int, int]) -> Sequence[int]:
        return [player for player, place in places.items() if place > 1]
