"""The formats that never end: whoever is at the front of the queue plays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from twinwell_protocol.limits import MIN_SEATS


@dataclass
class Open:
    seats: int

    def lineups(self, queue: Sequence[int]) -> Mapping[int, Sequence[int]]:
        return {0: queue[: self.seats]}

    def record(self, places: Mapping[int, int]) -> Sequence[int]:
        return []


@dataclass
class WinnerStays(Open):
    seats: int = MIN_SEATS

    def record(self, places: Mapping[int, int]) -> Sequence[int]:
        return [player for player, place in places.items() if place > 1]
