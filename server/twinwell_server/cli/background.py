"""What the logic has done off its loop: the disk's jobs, and slow work on passwords and runs."""

import logging
import math
from collections.abc import Callable
from typing import Any

import trio

from ..history.history import History
from ..logic.hub import Hub

log = logging.getLogger(__name__)

_LOOK_SECONDS = 1.0


class Worker:
    """One job at a time, so that the loop never shares its core with more than one."""

    def __init__(self) -> None:
        self._give, self._jobs = trio.open_memory_channel[
            tuple[Callable[[], Any], Callable[[Any], None]]
        ](math.inf)  # the hub bounds them

    def take(self, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        self._give.send_nowait((work, done))

    async def run(self) -> None:
        async for work, done in self._jobs:
            result = await trio.to_thread.run_sync(work, abandon_on_cancel=True)
            try:
                done(result)
            except Exception:
                log.exception("internal error after checking a password or a run")


async def keep_history(history: History, hub: Hub) -> None:
    while True:
        queued = trio.Event()
        history.queue.on_job = queued.set
        await _do_jobs(history)
        if changes := await trio.to_thread.run_sync(history.look):
            for number, command in history.learn(changes).items():
                history.report_command(number, hub.run_command(command, trio.current_time()))
        with trio.move_on_after(_LOOK_SECONDS):
            await queued.wait()


async def _do_jobs(history: History) -> None:
    while job := history.queue.next(trio.current_time()):
        outcome = await trio.to_thread.run_sync(history.perform, job)
        history.queue.finish(job, outcome, trio.current_time())


async def save_the_rest(history: History) -> None:
    history.queue.try_again()
    await _do_jobs(history)
    if lost := len(history.queue.saves):
        log.error("%d saves were still waiting for the disk, and are lost", lost)
