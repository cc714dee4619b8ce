"""Running the screens in the terminal, from the first to the last."""

import asyncio
import gc
import signal
from argparse import Namespace
from collections.abc import Callable

from twinwell_protocol.replay import ReplayError

from .errors import ClientError
from .replays import library
from .replays.timeline import Timeline
from .screens.home import Home
from .screens.online import Online
from .screens.screen import Screen
from .screens.shell import Shell
from .screens.solo import SoloScreen
from .screens.viewer import Viewer
from .settings.values import Settings
from .terminal.console import Console
from .terminal.guest import trio_nursery
from .terminal.system import on_stop_signals
from .visit import Plan

_SIGHUP = 1  # Windows has no name for it


def run(options: Namespace, settings: Settings, warnings: list[str]) -> int:
    """Returns the exit status."""
    failures: list[ClientError] = []
    first = _first_screen(options, settings, failures.append)
    status = asyncio.run(_run(first, options, settings, warnings))
    if failures:
        raise failures[0]
    return status


def _first_screen(
    options: Namespace, settings: Settings, fail: Callable[[ClientError], None]
) -> Callable[[Shell], Screen]:
    if options.replay:
        try:
            timeline = Timeline(library.read(options.replay))
        except ReplayError as error:
            raise ClientError(f"{options.replay} {error}") from error
        return lambda shell: Viewer(shell, timeline)
    if options.solo:
        return lambda shell: SoloScreen(shell, options.solo, options.rules, options.seed)
    plan = Plan(
        settings.name,
        options.address,
        options.server_flags,
        options.bot,
        options.fingerprint,
        options.password,
        options.room_password,
        options.rules,
        options.ready,
        options.watch,
    )
    if options.address or options.serve or options.bot:
        return lambda shell: Online(shell, plan, fail)
    return lambda shell: Home(shell, plan)


async def _run(
    first: Callable[[Shell], Screen], options: Namespace, settings: Settings, warnings: list[str]
) -> int:
    console, status = Console(), 0
    async with trio_nursery(on_failure=console.stop) as tasks:
        shell = Shell(console, tasks, settings, options.config)

        def stop(number: int) -> None:
            nonlocal status
            on_purpose = number == signal.SIGINT
            status = 0 if on_purpose else 128 + number
            shell.end(on_purpose=on_purpose)

        on_stop_signals(stop)
        console.on_hang_up = lambda: stop(_SIGHUP)
        shell.push(first(shell))
        if warnings:
            shell.notify(f"warning: {warnings[0]}")
        gc.freeze()  # or each full collection would walk every module, for a pause of 30 ms
        gc.enable()
        try:
            await console.run()
        finally:
            shell.end(on_purpose=False)
            shell.speaker.close()
    return status
