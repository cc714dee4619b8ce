"""A rate limit."""

import math


class Bucket:
    """Allows `burst` at once, and `per_second` in the long run."""

    __slots__ = ("_burst", "_cost", "_full_at")

    def __init__(self, per_second: float, burst: int) -> None:
        self._cost = 1 / per_second
        self._burst = burst
        self._full_at = -math.inf

    def take(self, now: float) -> bool:
        owed = max(0.0, self._full_at - now)
        if owed / self._cost > self._burst - 1 + 1e-6:
            return False
        self._full_at = now + owed + self._cost
        return True

    def give_back(self) -> None:
        self._full_at -= self._cost

    def full(self, now: float) -> bool:
        return self._full_at <= now
