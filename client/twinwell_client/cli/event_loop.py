"""Starting asyncio, and hearing that we are to stop, on any system."""

import asyncio
import signal
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from time import perf_counter
from typing import TypeVar

from twinwell_system.process import STOP_SIGNALS, stop_when_window_closes

T = TypeVar("T")

if sys.platform == "win32":
    import ctypes

    class _Loop(asyncio.ProactorEventLoop):
        """The usual clock and timers step by 15.6 ms, which is half of a key's repeat."""

        def __init__(self) -> None:
            super().__init__()
            self._clock_resolution = 1e-6  # a timer fires up to this much early
            ctypes.windll.winmm.timeBeginPeriod(1)

        def time(self) -> float:
            return perf_counter()
else:
    _Loop = asyncio.SelectorEventLoop


def run_loop(main: Coroutine[None, None, T]) -> T:
    with asyncio.Runner(loop_factory=_Loop) as runner:
        return runner.run(main)


def on_stop_signals(stop: Callable[[int], object]) -> None:
    """`stop` gets every such signal from now on, so a second Ctrl-C cannot cut the exit short."""
    loop = asyncio.get_running_loop()

    def hear(number: int, _: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(stop, number)

    for number in STOP_SIGNALS:
        if sys.platform == "win32":
            signal.signal(number, hear)
        else:
            loop.add_signal_handler(number, stop, number)
    stop_when_window_closes()
