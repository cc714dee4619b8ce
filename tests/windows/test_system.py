"""Pipes, files, clocks and signals, where Windows has ways of its own."""

import asyncio
import subprocess
import sys
import threading

import pytest

from tests.support.processes import PATIENCE, Server, command
from twinwell_client.cli.event_loop import run_loop
from twinwell_system.files import write_whole

# Runs a command, and tells it that its window has closed as Windows would: on another thread.
CLOSING = """
import importlib, os, sys, threading
from twinwell_system import process
close = lambda: os.read(0, 1) and process._on_console_event(2)
threading.Thread(target=close, daemon=True).start()
importlib.import_module(sys.argv.pop(1)).main()
"""
INTERRUPTED_TWICE = """
import asyncio, signal
from twinwell_client.cli.event_loop import on_stop_signals, run_loop
async def main():
    heard = asyncio.Queue()
    on_stop_signals(heard.put_nowait)
    for number in (signal.SIGINT, signal.SIGINT, signal.SIGBREAK):
        signal.raise_signal(number)
        assert await heard.get() == number
run_loop(main())
"""


@pytest.mark.parametrize(
    "words", [("tetris-server", "--port", "ゆき"), ("tetris-client", "--solo", "ゆき")]
)
def test_any_text_is_printed_into_a_pipe_as_utf8(words):
    ended = subprocess.run([command(words[0]), *words[1:]], input=b"", capture_output=True)
    assert "ゆき" in ended.stderr.decode()


def test_a_file_is_saved_once_its_reader_lets_go(tmp_path):
    (path := tmp_path / "bests.json").write_bytes(b"old")
    threading.Timer(0.2, path.open("rb").close).start()
    write_whole(path, b"new")
    assert path.read_bytes() == b"new"


def test_the_loops_clock_is_fine_and_no_timer_fires_early():
    async def lateness():
        loop = asyncio.get_running_loop()
        assert len({loop.time() for _ in range(1000)}) > 10
        due = loop.time() + 0.005
        await asyncio.sleep(0.005)
        return loop.time() - due

    assert all(run_loop(lateness()) > -1e-5 for _ in range(20))


def test_a_second_ctrl_c_is_heard_like_the_first_and_raises_nothing():
    ended = subprocess.run(
        [sys.executable, "-c", INTERRUPTED_TWICE], input=b"", capture_output=True
    )
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_a_server_whose_window_closes_stops_in_good_order(tmp_path):
    program = [sys.executable, "-c", CLOSING, "twinwell_server.cli.command"]
    with Server(tmp_path, program=program, stdin=subprocess.PIPE) as server:
        print(file=server.process.stdin, flush=True)
        assert server.process.wait(PATIENCE) == 0
        assert "the server is shutting down" in server.log
