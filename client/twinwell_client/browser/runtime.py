"""The runtime of a tab: our timers on one of the page's, and no threads."""

import heapq
import itertools
from collections import deque
from collections.abc import Callable
from time import perf_counter

from ..errors import ClientError
from ..runtime import NEVER, T
from .host import Host


class _Timer:
    def __init__(self, act: Callable[[], object]) -> None:
        self.act: Callable[[], object] | None = act

    def cancel(self) -> None:
        self.act = None


class TabRuntime:
    """Files are in memory, so a job never blocks. Each has a turn, with keys let in between."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._timers: list[tuple[float, int, _Timer]] = []  # a heap
        self._order = itertools.count()
        self._jobs: deque[Callable[[], object]] = deque()
        self._wakes_at = NEVER

    def now(self) -> float:
        return perf_counter()

    def call_at(self, when: float, act: Callable[[], object]) -> _Timer:
        timer = _Timer(act)
        heapq.heappush(self._timers, (when, next(self._order), timer))
        self._wake_by(when)
        return timer

    def off_loop(
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[ClientError], object],
    ) -> None:
        def job() -> None:
            try:
                result = work()
            except ClientError as error:
                failed(error)
            else:
                done(result)
            self._host.save_profile()

        self._jobs.append(job)
        self._wake_by(-NEVER)

    def wake(self) -> None:
        timers, now, due = self._timers, self.now(), []
        self._wakes_at = -NEVER  # the page is told once, at the end
        while timers and timers[0][0] <= now:
            due.append(heapq.heappop(timers)[2])
        for timer in due:
            if timer.act:
                timer.act()
        if self._jobs:
            self._jobs.popleft()()
        while timers and not timers[0][2].act:
            heapq.heappop(timers)
        self._wakes_at = NEVER
        self._wake_by(-NEVER if self._jobs else timers[0][0] if timers else NEVER)

    def _wake_by(self, when: float) -> None:
        if when < self._wakes_at:
            self._wakes_at = when
            self._host.wake_in(max(0, when - self.now()))
