from collections.abc import Mapping, Sequence
from typing import Protocol


class Format(Protocol):
    seats: int  # in all its rounds together

    def lineups(self, queue: Sequence[int]) -> Mapping[int, Sequence[int]]:
        """Who of `queue` plays next, by table. Tables play at once, each one round at a time."""

    def record(self, places: Mapping[int, int]) -> Sequence[int]:
        """Take in each player's place in a round. Returns who goes to the back of the queue."""
