"""Wiring the logic to sockets, the disk, the clock and signals."""

import gc
import logging
import os
import signal
import socket
import sys
from argparse import Namespace
from contextlib import ExitStack, closing, suppress
from functools import partial

import trio

from twinwell_protocol.counting import counted
from twinwell_protocol.messages import PAGE, Goodbye
from twinwell_system.process import STOP_SIGNALS, stop_when_window_closes

from ..history.history import History
from ..limits import HTTP_CONNECTIONS, TICK_SECONDS
from ..logic.hub import Hub
from ..posting.poster import Poster
from ..reach.invitation import Invitation, Way
from ..transport.certificate import load_context, own_context
from ..transport.gateway import Gateway
from ..transport.listener import Listener, open_sockets
from .announce import Announcer
from .background import Worker, keep_history, save_the_rest
from .bots import BotProcesses
from .folder_lock import owning
from .password import follow_password, lock_for, uses_stored_password
from .posts import poster_for
from .ways_in import Task, open_ways_in

log = logging.getLogger(__name__)

_OTHER_FILES = 100
_FOLDER_SECONDS = 1.0  # one of the operator's commands may hold the folder's lock briefly
_SHUTDOWN_SECONDS = 5.0
_SHUTTING_DOWN = Goodbye("shutdown", "the server is shutting down")
_HOST_LEFT = Goodbye("host_left", "the host quit, and their server closed with them")


def serve(options: Namespace) -> None:
    for secret in ("TWINWELL_PASSWORD", "TWINWELL_WEBHOOK"):
        os.environ.pop(secret, None)  # bots, npm, pip and cloudflared have no need of it
    _allow_open_files(options.max_connections + HTTP_CONNECTIONS + _OTHER_FILES)
    with ExitStack() as stack:
        stack.enter_context(owning(options.data_dir, _FOLDER_SECONDS))
        sockets = [stack.enter_context(sock) for sock in open_sockets(options.host, options.port)]
        history = History(options.data_dir, round(options.replay_megabytes * 2**20))
        stack.enter_context(closing(history))
        if options.cert:
            context, fingerprint = load_context(options.cert, options.key)
        else:
            context, fingerprint = own_context(options.data_dir, expected=not history.is_new)
        host, port = sockets[0].getsockname()[:2]
        lock, bots = lock_for(options, host), None
        if options.max_bots:
            bots = BotProcesses(options.max_bots, host, port, fingerprint, lock)
        worker, run_checker = Worker(), Worker()
        hub = Hub(
            history,
            lock=lock,
            fingerprint=fingerprint,
            off_loop=worker.take,
            check_runs=run_checker.take,
            max_rooms=options.max_rooms,
            bots=bots,
        )
        if options.web:
            hub.people.features.append(PAGE)
        gateway = Gateway(hub, options.max_connections, options.max_per_address)
        invitation = Invitation(host, port, fingerprint, lock)
        http, tasks = open_ways_in(options, invitation)
        tasks += [worker.run, run_checker.run, partial(_pass_invitation_on, invitation, hub)]
        if bots:
            tasks.append(bots.run)
        if doomed := history.doomed_replays:
            warning = (
                f"Saving the next round will delete the {counted(doomed, 'oldest replay')}, to fit"
                f" --replay-megabytes {options.replay_megabytes}. To keep them, raise it first."
            )
            log.warning("%s", warning)
            invitation.update(Way.DISK, note=warning)
        if uses_stored_password(options):
            tasks.append(partial(follow_password, options, invitation))
        listener = Listener(gateway, context, http)
        extra_lines = []
        if options.metrics_port is not None:
            from .metrics import serve_metrics

            url = serve_metrics(options.metrics_port, hub, gateway, history)
            extra_lines.append(f"metrics: {url}")
        announcer = Announcer(
            invitation, extra_lines, options, hub.operators_key, lambda: history.records.results_key
        )
        poster = poster_for(options, history, invitation) if options.webhook else None
        gc.freeze()
        sys.setswitchinterval(0.0001)  # so the loop gets the GIL back quickly after each send
        trio.run(
            _run, hub, listener, history, sockets, announcer, tasks, poster, options.exit_with_stdin
        )


def _allow_open_files(count: int) -> None:
    """The usual soft limit, 256 or 1,024, is below what a full server needs."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _stop_signals() -> list[signal.Signals]:
    signals = list[signal.Signals](STOP_SIGNALS)
    # Closing the terminal must not leave a port open on the router. But `nohup` ignores it.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signals.append(signal.SIGHUP)
    return signals


async def _run(
    hub: Hub,
    listener: Listener,
    history: History,
    sockets: list[socket.socket],
    announcer: Announcer,
    tasks: list[Task],
    poster: Poster | None,
    exit_with_stdin: bool,
) -> None:
    with trio.open_signal_receiver(*_stop_signals()) as signals:
        stop_when_window_closes()
        hub.restore(history.take_rooms(), trio.current_time())
        announcer.begin()
        async with trio.open_nursery() as connections:
            if poster:
                connections.start_soon(poster.run)  # it outlasts the last save
            async with trio.open_nursery() as running:

                def stop(goodbye: Goodbye) -> None:
                    log.info("stopping: %s", goodbye.reason)
                    hub.shut_down(goodbye)
                    listener.close_all()
                    running.cancel_scope.cancel()

                async def stop_with_stdin() -> None:
                    await trio.to_thread.run_sync(_read_to_end, abandon_on_cancel=True)
                    stop(_HOST_LEFT)

                for sock in sockets:
                    running.start_soon(listener.accept_from, sock, connections)
                for task in (listener.poller.run, announcer.follow, *tasks):
                    running.start_soon(task)
                running.start_soon(_tick, hub)
                running.start_soon(keep_history, history, hub)
                if exit_with_stdin:
                    running.start_soon(stop_with_stdin)
                await anext(signals)
                stop(_SHUTTING_DOWN)
            connections.cancel_scope.relative_deadline = _SHUTDOWN_SECONDS
            await save_the_rest(history)
            if poster:
                poster.stop()


def _read_to_end() -> None:
    with suppress(OSError):
        while os.read(0, 1024):
            pass


async def _pass_invitation_on(invitation: Invitation, hub: Hub) -> None:
    while True:
        hub.invite(invitation.for_clients)
        await invitation.changed.wait()


async def _tick(hub: Hub) -> None:
    due = trio.current_time()
    while True:
        due = max(due + TICK_SECONDS, trio.current_time())
        await trio.sleep_until(due)
        hub.tick(trio.current_time())
