"""trio as a guest on asyncio's loop, which prompt_toolkit needs. The bridge is all here."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import outcome
import trio

_WIND_DOWN_SECONDS = 5.0


@asynccontextmanager
async def trio_nursery(on_failure: Callable[[], None]) -> AsyncIterator[trio.Nursery]:
    """Tasks get a few seconds to finish on the way out, and an error of theirs is raised then."""
    loop = asyncio.get_running_loop()
    opened: asyncio.Future[trio.Nursery] = loop.create_future()
    ended: asyncio.Future[outcome.Outcome[None]] = loop.create_future()
    closing = trio.Event()

    async def main() -> None:
        async with trio.open_nursery() as nursery:
            opened.set_result(nursery)
            await closing.wait()
            nursery.cancel_scope.relative_deadline = _WIND_DOWN_SECONDS

    def done(result: outcome.Outcome[None]) -> None:
        ended.set_result(result)
        if isinstance(result, outcome.Error):
            on_failure()

    trio.lowlevel.start_guest_run(
        main,
        run_sync_soon_threadsafe=loop.call_soon_threadsafe,
        run_sync_soon_not_threadsafe=loop.call_soon,
        done_callback=done,
        host_uses_signal_set_wakeup_fd=True,
    )
    try:
        yield await opened
    finally:
        if not ended.done():
            closing.set()
        (await ended).unwrap()
