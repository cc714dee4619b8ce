"""What the client needs of an event loop, so that nothing else has to import one."""

import math
from collections.abc import Callable
from typing import Protocol, TypeVar

from .errors import ClientError

T = TypeVar("T")
NEVER = math.inf


class Timer(Protocol):
    def cancel(self) -> None: ...


class Runtime(Protocol):
    def now(self) -> float: ...

    def call_at(self, when: float, act: Callable[[], object]) -> Timer:
        """Never from inside this call, even if the time has passed."""

    def off_loop(
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[ClientError], object],
    ) -> None:
        """Do what may block, one job at a time and in order. The answer comes back on the loop."""


class Alarm:
    """Rings once, at the earliest time that it has been set for."""

    def __init__(self, runtime: Runtime, ring: Callable[[], object]) -> None:
        self._runtime, self._ring = runtime, ring
        self._timer: Timer | None = None
        self._due = NEVER

    def set(self, due: float) -> None:
        if due < self._due:
            self.cancel()
            self._timer, self._due = self._runtime.call_at(due, self._go_off), due

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._due = None, NEVER

    def _go_off(self) -> None:
        self._timer, self._due = None, NEVER
        self._ring()
