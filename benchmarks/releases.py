"""How late the client learns that a key has come up, in real terminals under Xvfb.

    python -m benchmarks.releases

xterm and tmux are polled through X11. kitty, if it is installed, reports releases by itself, and is
the figure to compare with. Each runs our real console, with nothing drawn.
"""

import argparse
import asyncio
import ctypes
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.processes import wait_until
from tests.support.x11 import Display
from twinwell_client.asyncio_runtime import AsyncioRuntime
from twinwell_client.cells.keys import Key, Phase
from twinwell_client.terminal.posix import PosixConsole

LEFT, ESCAPE = 113, 9


async def listen(log):
    """Inside the terminal: writes a line once held keys are on, and the time of each release."""
    console = PosixConsole(AsyncioRuntime(asyncio.get_running_loop()), os.environ)
    done = asyncio.Event()

    def hear(event):
        if console.held_keys and not log.tell():
            print(console.source.name, file=log, flush=True)
        if isinstance(event, Key) and event.base == "escape":
            done.set()
        elif isinstance(event, Key) and event.phase is Phase.PRESS:
            console.watch(event)
        elif isinstance(event, Key) and event.phase is Phase.RELEASE:
            print("nan" if event.tapped else time.monotonic(), file=log, flush=True)

    with console.opened(hear):
        await done.wait()


def keys_of(display):
    xlib, xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    link = ctypes.c_void_p(xlib.XOpenDisplay(display.name.encode()))

    def set_key(code, down):
        xtest.XTestFakeKeyEvent(link, code, down, ctypes.c_ulong(0))
        xlib.XFlush(link)

    return set_key


def measure(terminal, log, holds):
    with Display() as display:
        log.write_text("")
        display.xdotool("mousemove", 50, 50)
        environment = {**os.environ, "DISPLAY": display.name, "LIBGL_ALWAYS_SOFTWARE": "1"}
        inside = [sys.executable, "-m", "benchmarks.releases", "--listen", str(log)]
        window = subprocess.Popen([*terminal, *inside], env=environment, stderr=subprocess.DEVNULL)
        wait_until(log.read_text, "held keys")
        set_key, released, lengths = keys_of(display), [], random.Random(1)
        for _ in range(holds):
            set_key(LEFT, True)
            time.sleep(lengths.uniform(0.05, 0.15))
            released.append(time.monotonic())
            set_key(LEFT, False)
            time.sleep(0.06)
        set_key(ESCAPE, True)
        set_key(ESCAPE, False)
        window.wait()
    source, *seen = log.read_text().splitlines()
    pairs = zip(seen, released, strict=True)
    return source, [1000 * (float(at) - up) for at, up in pairs if at != "nan"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--holds", type=int, default=100)
    parser.add_argument("--listen", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.listen:
        with options.listen.open("a") as log:
            asyncio.run(listen(log))
        return
    with tempfile.TemporaryDirectory() as folder:
        terminals = {
            "xterm": ["xterm", "-e"],
            "tmux": ["xterm", "-e", "tmux", "-S", f"{folder}/tmux", "-f", os.devnull, "new"],
            "kitty": ["kitty", "--config", "NONE", "-o", "update_check_interval=0"],
        }
        print(f"{'':8}{'source':20}{'median_ms':>10}{'worst_ms':>10}{'missed':>8}")
        for name in filter(shutil.which, terminals):
            source, delays = measure(terminals[name], Path(folder, "log"), options.holds)
            figures = f"{statistics.median(delays):10.1f}{max(delays):10.1f}"
            print(f"{name:8}{source:20}{figures}{options.holds - len(delays):8}")


if __name__ == "__main__":
    main()
