"""A player's figures, folded from their well's events."""

from collections.abc import Iterable
from dataclasses import dataclass

from .events import Event, GarbageRose, Locked
from .score import points
from .units import FPS


@dataclass
class Stats:
    """Running totals of one well."""

    pieces: int = 0
    lines: int = 0
    attack: int = 0  # before cancelling
    received: int = 0  # garbage rows that entered the well
    garbage_cleared: int = 0
    score: int = 0

    def add(self, events: Iterable[Event], scoring: str) -> None:
        for event in events:
            if isinstance(event, Locked):
                self.pieces += 1
                self.lines += event.clear.lines
                self.attack += event.attack
                self.garbage_cleared += event.clear.garbage_lines
                self.score += points(scoring, event)
            elif isinstance(event, GarbageRose):
                self.received += event.lines

    def pieces_per_second(self, frames: int) -> float:
        return self.pieces / _seconds(frames)

    def attack_per_minute(self, frames: int) -> float:
        return 60 * self.attack / _seconds(frames)

    def vs_score(self, frames: int) -> float:
        return 100 * (self.attack + self.garbage_cleared) / _seconds(frames)


def _seconds(frames: int) -> float:
    # Rates over less than a second would be wild.
    return max(frames, FPS) / FPS
