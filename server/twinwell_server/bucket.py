"""Rate limits."""

import math

_FORGET_SECONDS = 10.0


class Bucket:
    """Allows `burst` at once, and `per_second` in the long run."""

    __slots__ = ("_burst", "_cost", "_full_at")

    def __init__(self, per_second: float, burst: int) -> None:
        self._cost = 1 / per_second
        self._burst = burst
        self._full_at = -math.inf

    def take(self, now: float, amount: int = 1) -> bool:
        owed = self._full_at - now if self._full_at > now else 0.0
        if owed / self._cost > self._burst - amount + 1e-6:
            return False
        self._full_at = now + owed + amount * self._cost
        return True

    def owe(self, now: float, amount: float) -> None:
        """For a cost that is known only afterwards. It may go past the burst."""
        self._full_at = max(self._full_at, now) + amount * self._cost

    def give_back(self) -> None:
        self._full_at -= self._cost

    def full(self, now: float) -> bool:
        return self._full_at <= now


class Buckets:
    """A bucket for each address. One that has filled up again is forgotten."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._rate = per_second, burst
        self._buckets: dict[str, Bucket] = {}
        self._forget_at = -math.inf

    def of(self, address: str, now: float) -> Bucket:
        if now >= self._forget_at:
            self._forget_at = now + _FORGET_SECONDS
            self._buckets = {who: b for who, b in self._buckets.items() if not b.full(now)}
        return self._buckets.setdefault(address, Bucket(*self._rate))
