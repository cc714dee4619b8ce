"""Wiring the logic to sockets, the disk, the clock and signals."""

import gc
import logging
import os
import signal
import socket
import sys
from argparse import Namespace
from contextlib import ExitStack, closing, suppress

import trio

from twinwell_protocol.messages import Goodbye

from .certificate import load_context, own_context
from .history.keeper import History
from .invitation import invitation
from .limits import TICK_SECONDS
from .listener import Listener, open_sockets
from .logic.hub import Hub

log = logging.getLogger(__name__)

_OTHER_FILES = 100
_OWNERS_SECONDS = 1.0
_SHUTDOWN_SECONDS = 5.0
_SHUTTING_DOWN = Goodbye("shutdown", "the server is shutting down")
_HOST_LEFT = Goodbye("host_left", "the host quit, and their server closed with them")


def serve(options: Namespace) -> None:
    _allow_open_files(options.max_connections + _OTHER_FILES)
    with ExitStack() as stack:
        sockets = [stack.enter_context(sock) for sock in open_sockets(options.host, options.port)]
        history = History(options.data_dir, round(options.replay_megabytes * 2**20))
        stack.enter_context(closing(history))
        if options.cert:
            context, fingerprint = load_context(options.cert, options.key)
        else:
            context, fingerprint = own_context(options.data_dir)
        hub = Hub(history, password=options.password, max_rooms=options.max_rooms)
        listener = Listener(hub, context, options.max_connections, options.max_per_address)
        host, port = sockets[0].getsockname()[:2]
        lines = invitation(host, port, fingerprint, bool(options.password))
        if options.metrics_port is not None:
            from .metrics import serve_metrics

            lines.insert(
                -1, f"metrics: {serve_metrics(options.metrics_port, hub, listener, history)}"
            )
        gc.freeze()
        sys.setswitchinterval(0.001)  # the disk's thread must not keep the loop waiting for long
        trio.run(_run, hub, listener, history, sockets, lines, options.exit_with_stdin)


def _allow_open_files(count: int) -> None:
    """The usual soft limit, 256 or 1,024, is below what a full server needs."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def _run(
    hub: Hub,
    listener: Listener,
    history: History,
    sockets: list[socket.socket],
    announcement: list[str],
    exit_with_stdin: bool,
) -> None:
    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        print(*announcement, sep="\n", flush=True)
        async with trio.open_nursery() as connections:
            async with trio.open_nursery() as running:

                def stop(goodbye: Goodbye) -> None:
                    log.info("stopping: %s", goodbye.reason)
                    hub.shut_down(goodbye)
                    running.cancel_scope.cancel()

                async def stop_with_stdin() -> None:
                    await trio.to_thread.run_sync(_read_to_end, abandon_on_cancel=True)
                    stop(_HOST_LEFT)

                for sock in sockets:
                    running.start_soon(listener.accept_from, sock, connections)
                running.start_soon(listener.poller.run)
                running.start_soon(_tick, hub)
                running.start_soon(_keep_history, history)
                if exit_with_stdin:
                    running.start_soon(stop_with_stdin)
                await anext(signals)
                stop(_SHUTTING_DOWN)
            connections.cancel_scope.relative_deadline = _SHUTDOWN_SECONDS
            await _do_jobs(history)


def _read_to_end() -> None:
    with suppress(OSError):
        while os.read(0, 1024):
            pass


async def _tick(hub: Hub) -> None:
    due = trio.current_time()
    while True:
        due = max(due + TICK_SECONDS, trio.current_time())
        await trio.sleep_until(due)
        hub.tick(trio.current_time())


async def _keep_history(history: History) -> None:
    while True:
        queued = trio.Event()
        history.on_job = queued.set
        await _do_jobs(history)
        await trio.to_thread.run_sync(history.refresh_owners)
        with trio.move_on_after(_OWNERS_SECONDS):
            await queued.wait()


async def _do_jobs(history: History) -> None:
    while history.jobs:
        job = history.jobs[0]
        try:
            answer = await trio.to_thread.run_sync(history.perform, job)
        except Exception:
            log.exception("internal error in the history")
            answer = job.excuse("the server had an internal error")
        history.jobs.popleft()
        job.reply(answer)
