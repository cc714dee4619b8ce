"""The runtime of a process of our own: asyncio, and one thread for what blocks."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

from .errors import ClientError
from .runtime import T, Timer

_TIMER_SLACK = 0.0005  # timers may fire early, and would then find nothing due
_WIND_DOWN_SECONDS = 5.0


class AsyncioRuntime:
    """An unexpected error in anything that it runs goes to the loop's exception handler."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop
        self._worker = ThreadPoolExecutor(1)
        self._tasks: set[asyncio.Task[None]] = set()

    def now(self) -> float:
        return perf_counter()

    def call_at(self, when: float, act: Callable[[], object]) -> Timer:
        delay = when - perf_counter()
        if delay <= 0:
            return self.loop.call_soon(act)
        return self.loop.call_later(delay + _TIMER_SLACK, act)

    def off_loop(
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[ClientError], object],
    ) -> None:
        async def answer(job: asyncio.Future[T]) -> None:
            try:
                result = await job
            except ClientError as error:
                failed(error)
            else:
                done(result)

        self.spawn(answer(self.loop.run_in_executor(self._worker, work)))

    def spawn(self, job: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = self.loop.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    async def wind_down(self) -> None:
        """Give goodbyes, children and saves a few seconds to finish."""
        deadline = self.now() + _WIND_DOWN_SECONDS
        while self._tasks and (left := deadline - self.now()) > 0:
            await asyncio.wait(self._tasks, timeout=left)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.loop.call_exception_handler({"message": "a task failed", "exception": error})
