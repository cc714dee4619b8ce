"""A bot's process from start to end. Whatever ends it, it says goodbye, so that nobody waits."""

import asyncio
import os
import threading
from contextlib import nullcontext, suppress
from functools import partial

from ..asyncio_runtime import AsyncioRuntime
from ..bot.online import OnlineBot, session_for
from ..bot.options import Options
from ..bot.tbp.brain import outside_brain
from ..bot.thinker import OnThread, Thinker
from ..bot.view import Brain
from ..net.driver import Driver
from ..net.events import Closed
from ..net.routes import dial
from ..profile.trust import Trust
from .event_loop import on_stop_signals, run_loop
from .folders import data_folder


def run_bot(options: Options, brain: Brain) -> None:
    try:
        run_loop(_run(options, brain))
    except BaseExceptionGroup as group:
        # The author of a bot should see their own exception, not our tasks around it.
        error = group.exceptions[0]
        raise error from error.__cause__


async def _run(options: Options, brain: Brain) -> None:
    loop, session = asyncio.get_running_loop(), session_for(options)
    runtime = AsyncioRuntime(loop)
    leaving: asyncio.Future[BaseException | None] = loop.create_future()

    def leave(error: BaseException | None = None) -> None:
        # Only the first reason counts: Ctrl-C also kills a TBP bot, which is then no error.
        if not leaving.done():
            leaving.set_result(error)

    def connect(thinker: Thinker) -> OnlineBot:
        bot = OnlineBot(session, options, thinker)

        def wake() -> None:
            bot.changed.set()
            if session.events and isinstance(last := session.events[-1], Closed):
                leave(last.error)

        # A bot that another program started may be on a throwaway server: not worth a pin.
        address, pin = options.address, not options.exit_with_stdin
        trust = Trust(
            data_folder(), address, options.fingerprint, firm=options.firm, pin=pin, identify=False
        )
        Driver(runtime, partial(dial, runtime), session, address, trust, wake).start()
        return bot

    async def play() -> None:
        opening = outside_brain(options.tbp) if options.tbp else nullcontext(OnThread(brain))
        async with opening as thinker:
            try:
                await connect(thinker).play()
                leave()
            except Exception as error:
                leave(error)
            finally:
                session.quit()

    def leave_at_end_of_input() -> None:
        with suppress(OSError):
            while os.read(0, 4096):  # not through sys.stdin, whose lock we would hold at exit
                pass
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(leave)

    loop.set_exception_handler(
        lambda _, why: leave(why.get("exception") or OSError(why["message"]))
    )
    # A server's own bot ignores them, or it would forfeit when the whole service is stopped.
    if not options.token:
        on_stop_signals(lambda number: leave())
    if options.exit_with_stdin:
        threading.Thread(target=leave_at_end_of_input, daemon=True).start()
    playing = runtime.spawn(play())
    error = await leaving
    if not session.quitting:
        playing.cancel()
    await runtime.wind_down()
    if error:
        raise error
