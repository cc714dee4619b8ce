"""A bot's process from start to end. Whatever ends it, it says goodbye, so that nobody waits."""

import os
import signal
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress

import trio

from ..errors import innermost
from ..net.driver import stay_connected
from ..net.session import Session
from ..net.trust import Trust
from .guest import Guest, session_for
from .options import Options
from .tbp.brain import outside_brain
from .thinker import OnThread, Thinker
from .view import Brain

_LEAVING_SECONDS = 1.0  # from being told to stop to giving up on whatever is still going on


def live(options: Options, brain: Brain) -> None:
    thinker = outside_brain(options.tbp) if options.tbp else nullcontext(OnThread(brain))
    try:
        trio.run(_live, options, thinker)
    except BaseExceptionGroup as group:
        # The author of a bot should see their own exception, not our nurseries around it.
        error = innermost(group)
        raise error from error.__cause__


async def _live(options: Options, opening: AbstractAsyncContextManager[Thinker]) -> None:
    session = session_for(options)

    async def leave_after(wait: Callable[[], Awaitable[object]]) -> None:
        await wait()
        session.quit()
        nursery.cancel_scope.relative_deadline = _LEAVING_SECONDS

    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(leave_after, signals.__anext__)
            if options.exit_with_stdin:
                nursery.start_soon(leave_after, _end_of_input)
            async with opening as thinker:
                await _visit(session, options, thinker)
            nursery.cancel_scope.cancel()


async def _visit(session: Session, options: Options, thinker: Thinker) -> None:
    failures: list[Exception] = []

    async def attend() -> None:
        try:
            await Guest(session, options, thinker).attend()
        except Exception as error:
            # Ctrl-C reaches a TBP bot too, and its death is then no news.
            if not session.quitting:
                failures.append(error)
        session.quit()

    # A bot that another program started may be on a throwaway server, which is not worth a pin.
    pin = not options.exit_with_stdin
    trust = Trust(options.address, options.fingerprint, pin=pin, identify=False)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(attend)
        await stay_connected(session, options.address, trust)
        nursery.cancel_scope.cancel()
    if failures:
        raise failures[0]


async def _end_of_input() -> None:
    def read_to_the_end() -> None:
        # Not through sys.stdin, whose lock an abandoned thread would hold at exit.
        with suppress(OSError):
            while os.read(0, 4096):
                pass

    await trio.to_thread.run_sync(read_to_the_end, abandon_on_cancel=True)
