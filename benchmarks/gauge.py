"""What the server's process costs."""

import os
import time

import psutil

_CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []


class Gauge:
    def __init__(self, server) -> None:
        self._process = psutil.Process(server.process.pid)
        self.reset()

    def reset(self) -> None:
        self._since, self._cpu_before = time.monotonic(), self._cpu_seconds()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._since

    @property
    def core_share(self) -> float:
        """Of one core, by all its threads, since the last reset."""
        return (self._cpu_seconds() - self._cpu_before) / self.seconds

    @property
    def kilobytes(self) -> float:
        return self._process.memory_info().rss / 1000

    @property
    def open_files(self) -> int:
        return self._process.num_fds()

    def confine_to_one_core(self) -> None:
        """This process keeps to the others."""
        if len(_CORES) > 1:
            os.sched_setaffinity(0, _CORES[:-1])
            for thread in self._process.threads():
                os.sched_setaffinity(thread.id, _CORES[-1:])

    def _cpu_seconds(self) -> float:
        return sum(self._process.cpu_times()[:2])
