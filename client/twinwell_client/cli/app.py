"""Running the screens in this process's terminal, from the first to the last."""

import asyncio
import gc
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from twinwell_protocol.replay import ReplayError

from ..asyncio_runtime import AsyncioRuntime
from ..cells.keys import Event, Report
from ..errors import ClientError
from ..hosting.connection import DIRECTORS_NAME, Plan
from ..hosting.server_process import start_server
from ..net.routes import dial
from ..play.device import DeviceSpeaker
from ..profile import Profile
from ..profile.settings import Settings
from ..screens.home import lazy_screens
from ..ui.context import Context, Surroundings
from ..ui.intents import Notify, Quit
from ..ui.screen import Push, Screen
from ..ui.shell import Shell
from .event_loop import on_stop_signals, run_loop

if sys.platform == "win32":
    from ..terminal.windows import WindowsConsole as SystemConsole
else:
    from ..terminal.posix import PosixConsole as SystemConsole

_SIGHUP = 1  # Windows has no name for it


def run(options: Namespace, profile: Profile, settings: Settings, warnings: list[str]) -> int:
    """Returns the exit status."""
    return run_loop(_run(first_screen(options, settings), profile, settings, warnings))


def first_screen(options: Namespace, settings: Settings) -> Callable[[Context], Screen]:
    if options.replay:
        from ..profile import library
        from ..replays.timeline import Timeline
        from ..screens.replays.viewer import Viewer

        try:
            timeline = Timeline(library.read(options.replay))
        except ReplayError as error:
            raise ClientError(f"{options.replay} {error}") from error
        return lambda context: Viewer(context, timeline, timeline.seat_of(settings.name))
    if options.solo and not options.address:
        from ..screens.replays.loading import solo_review
        from ..screens.solo.by_mode import solo_screen

        return lambda context: solo_screen(
            context, solo_review, options.solo, options.rules, options.seed, options.setup
        )
    own_name = options.name and not options.player_key  # a personal link's is the player's
    plan = Plan(
        DIRECTORS_NAME if options.director and not own_name else settings.name,
        options.address,
        options.server_flags,
        options.bot,
        options.fingerprint,
        options.password,
        options.room_password,
        options.rules,
        options.ready,
        options.watch,
        player_key=options.player_key,
        firm=options.firm,
        director=options.director,
        format=options.format,
        first_to=options.first_to,
        to_lobby=bool(options.solo),
        daily=bool(options.solo),
        win_by=options.win_by,
    )
    if options.address or options.serve or options.bot:
        return lambda context: lazy_screens.online(context, plan, Quit)
    from ..screens.home.home import Home

    return lambda context: Home(context, plan)


async def _run(
    first: Callable[[Context], Screen], profile: Profile, settings: Settings, warnings: list[str]
) -> int:
    loop, status = asyncio.get_running_loop(), 0
    ended: asyncio.Future[BaseException | None] = loop.create_future()

    def end(error: BaseException | None) -> None:
        if not ended.done():
            ended.set_result(error)

    def stop(number: int) -> None:
        nonlocal status
        status = 0 if number == signal.SIGINT else 128 + number
        shell.end(on_purpose=not status)

    def listen(event: Event) -> None:
        if event is Report.HUNG_UP:
            stop(_SIGHUP)
        else:
            shell.handle(event)

    runtime, speaker = AsyncioRuntime(loop), DeviceSpeaker()
    console = SystemConsole(runtime, os.environ)
    connect, launcher = partial(dial, runtime), partial(start_server, runtime, os.environ)
    shell = Shell(
        Surroundings(runtime, console, profile, connect, launcher, speaker), settings, end
    )
    # An error in any callback restores the terminal, and is raised below.
    loop.set_exception_handler(lambda _, why: end(why.get("exception") or OSError(why["message"])))
    on_stop_signals(stop)
    if sys.platform != "win32":
        loop.add_signal_handler(signal.SIGHUP, stop, signal.SIGHUP)
    shell.do([Push(first(shell.context)), *(Notify(f"warning: {each}") for each in warnings[:1])])
    try:
        with console.opened(listen):
            gc.freeze()  # or each full collection would walk every module, for a pause of 30 ms
            gc.enable()
            error = await ended
    finally:
        shell.end(on_purpose=False)
        speaker.close()
        await runtime.wind_down()
    if error:
        raise error
    return status
