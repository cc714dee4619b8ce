"""Key-to-screen time, bytes, CPU and start-up of our client, beside three other terminal games.

    python -m benchmarks.keys --vitetris PATH --tetris-terminal PATH --textual-tetris PATH

vitetris is a Debian package. The other two are on PyPI, and each needs a virtual environment of
its own, since one of them also installs a `tetris-server`. A peer that is not named is left out.
Ours plays a real round over TLS, against a second real client that presses no keys.
`--beside VENV` measures the client of another install too, on this one's server.
"""

import argparse
import itertools
import os
import statistics
import tempfile
import threading
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import trio

from benchmarks.probe import Terminal, probe
from tests.support.install import Install
from tests.support.processes import Server, command

PEERS = {
    "vitetris": (["-nomenu", "-mode", "1", "-level", "0"], ["enter", 0.5], (100, 30)),
    "tetris-terminal": (["--disable-config"], ["enter", 1.5], (100, 30)),
    "textual-tetris": ([], [], (120, 50)),
}
FIGURES = ("p50_ms", "p99_ms", "bytes_per_move", "cpu_pct", "first_screen_ms", "rss_mb", "credited")
LOBBY_SECONDS = 20


@contextmanager
def delayed(port, seconds):
    """A port on loopback that forwards to `port`, `seconds` late each way."""

    async def carry(source, sink):
        async def deliver(queue):
            async for due, data in queue:
                await trio.sleep_until(due)
                await sink.send_all(data)

        entry, queue = trio.open_memory_channel(1000)
        async with trio.open_nursery() as nursery, entry:
            nursery.start_soon(deliver, queue)
            async for data in source:
                await entry.send((trio.current_time() + seconds, data))

    async def forward(near):
        with suppress(ExceptionGroup):  # either end has gone
            async with (
                await trio.open_tcp_stream("127.0.0.1", port) as far,
                trio.open_nursery() as both,
            ):
                both.start_soon(carry, near, far)
                both.start_soon(carry, far, near)

    async def serve():
        listeners = await trio.open_tcp_listeners(0, host="127.0.0.1")
        state.update(
            port=listeners[0].socket.getsockname()[1], token=trio.lowlevel.current_trio_token()
        )
        with state["scope"]:
            listening.set()
            await trio.serve_listeners(forward, listeners)

    state, listening = {"scope": trio.CancelScope()}, threading.Event()
    thread = threading.Thread(target=trio.run, args=[serve], daemon=True)
    thread.start()
    listening.wait()
    try:
        yield state["port"]
    finally:
        state["token"].run_sync_soon(state["scope"].cancel)
        thread.join()


@contextmanager
def idle_rival(address):
    rival = Terminal(
        [command("tetris-client"), address, "--ready", "--name=rival"], 80, 24, "xterm"
    )
    done = threading.Event()

    def keep_reading():
        while not done.is_set():
            rival.record(0.5)

    reader = threading.Thread(target=keep_reading)
    rival.record(2)  # so that its start-up does not slow the one being measured
    reader.start()
    try:
        yield
    finally:
        done.set()
        reader.join()
        rival.close()


def ours(program, folder, ping_ms, moves):
    with (
        Server(folder) as server,
        idle_rival(server.address),
        delayed(server.port, ping_ms / 2000) as late_port,
    ):
        address = f"127.0.0.1:{late_port}" if ping_ms else server.address
        client = [
            program,
            address,
            "--ready",
            f"--fingerprint={server.fingerprint}",
        ]
        return probe(client, [4.0], moves=moves)


def lobby_cpu(folder):
    with Server(folder) as server:
        terminal = Terminal([command("tetris-client"), server.address], 100, 30, "screen-256color")
        try:
            terminal.record(3)
            process = psutil.Process(terminal.pid)
            figures = []
            for keys in (b"", b"\x1b"):  # waiting in a room, then in the list of rooms
                os.write(terminal.fd, keys)
                terminal.record(1)
                process.cpu_percent()
                terminal.record(LOBBY_SECONDS)
                figures.append(process.cpu_percent())
            return figures
        finally:
            terminal.close()


def report(name, runs):
    figures = [statistics.median(run[figure] for run in runs) for figure in FIGURES]
    figures.append(sum(run["false_credits"] for run in runs))
    print(f"{name:22}" + "".join(f"{figure:>16g}" for figure in figures))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for peer in PEERS:
        parser.add_argument(f"--{peer}", metavar="PATH", dest=peer)
    parser.add_argument("--beside", metavar="VENV", type=Install, help="another install")
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of these")
    parser.add_argument("--pings", type=int, nargs="+", default=[0, 300], metavar="MS")
    parser.add_argument("--moves", type=int, default=150)
    options = vars(parser.parse_args())
    moves = options["moves"]
    programs = {"twinwell": command("tetris-client")}
    if options["beside"]:
        programs["beside"] = options["beside"].command("tetris-client")
    with tempfile.TemporaryDirectory() as home:
        for name in [
            n for n in os.environ if n.startswith("XDG_") or n in ("COLORTERM", "NO_COLOR")
        ]:
            del os.environ[name]
        os.environ["HOME"] = home
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed game has its bytecode
        games = {
            peer: partial(probe, [options[peer], *flags], start, size=size, moves=moves)
            for peer, (flags, start, size) in PEERS.items()
            if options[peer]
        }
        for ping, (name, program) in itertools.product(options["pings"], programs.items()):
            games[f"{name}, {ping} ms ping"] = partial(ours, program, f"{home}/server", ping, moves)
        # In turns, so that a slow minute on the machine falls on all alike.
        turns = [{name: run() for name, run in games.items()} for _ in range(options["runs"])]
        print(f"{'':22}" + "".join(f"{figure:>16}" for figure in (*FIGURES, "false_credits")))
        for name in games:
            report(name, [turn[name] for turn in turns])
        print("twinwell CPU % waiting in a room, and in the lobby:", *lobby_cpu(f"{home}/server"))


if __name__ == "__main__":
    main()
