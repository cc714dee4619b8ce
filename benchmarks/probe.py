"""Key-to-screen time of any terminal Tetris, measured from outside on a pty.

Output is only timestamped while the game runs and is parsed afterwards, so the
emulator's own cost never lands in a latency.  A key is credited at the first
read after which a piece has visibly moved sideways in the key's direction;
gravity and clocks cannot satisfy that.  `false_credits` checks this claim by
scoring keys that were never sent during a closing idle phase, and should be 0.
"""

import fcntl
import math
import os
import pty
import random
import select
import signal
import struct
import termios
import time
from collections import Counter
from operator import sub
from pathlib import Path

import psutil
import pyte

NAMED_KEYS = {"enter": "\r", "space": " ", "tab": "\t", "esc": "\x1b", "comma": ","}
ARROWS = {"up": "A", "down": "B", "right": "C", "left": "D"}


class Terminal:
    """A command on a pty, with everything it writes logged as (time, bytes)."""

    def __init__(self, command, cols, rows, term):
        self.chunks = []
        self.launched = time.perf_counter()
        self.pid, self.fd = pty.fork()
        if self.pid == 0:
            try:
                fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", rows, cols, 0, 0))
                os.execvpe(command[0], command, {**os.environ, "TERM": term, "LC_ALL": "C.UTF-8"})
            finally:
                os._exit(127)

    def record(self, seconds):
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            if select.select([self.fd], [], [], left)[0]:
                try:
                    data = os.read(self.fd, 65536)
                except OSError:
                    data = b""
                if not data:
                    raise RuntimeError(f"the game exited: {self.output()[-400:]!r}")
                self.chunks.append((time.perf_counter(), data))

    def output(self, start=0, end=math.inf):
        return b"".join(data for at, data in self.chunks if start <= at < end)

    def encode(self, key):
        if key not in ARROWS:
            return NAMED_KEYS.get(key, key).encode()
        seen = self.output()
        application_mode = seen.rfind(b"\x1b[?1h") > seen.rfind(b"\x1b[?1l")
        return (b"\x1bO" if application_mode else b"\x1b[") + ARROWS[key].encode()

    def close(self):
        os.killpg(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.fd)


def replay(chunks, cols, rows):
    """Yield (time, screen) after each chunk; a screen is a tuple of rows of cells."""
    screen = pyte.Screen(cols, rows)
    stream = pyte.ByteStream(screen)
    lines = [()] * rows
    for at, data in chunks:
        stream.feed(data)
        for y in screen.dirty & set(range(rows)):
            lines[y] = tuple(screen.buffer[y][x] for x in range(cols))
        screen.dirty.clear()
        yield at, tuple(lines)


def first_screen_ms(terminal, cols, rows):
    screens = replay(terminal.chunks, cols, rows)
    drawn = (at for at, lines in screens if sum(c.data != " " for row in lines for c in row) >= 40)
    return (next(drawn) - terminal.launched) * 1000


def sideways(before, after):
    """Return -1 or +1 if a piece moved left or right between two screens, else 0.

    Falling leaves every column's cells unchanged as a set; a shift conserves a
    kind of cell but moves its centre.  The background does the same the other
    way, so the rarest such kind decides.  Digits (clocks, scores) are ignored.
    """
    count, moment = Counter(), Counter()
    for old_row, new_row in zip(before, after, strict=True):
        if old_row != new_row:
            for x, (old, new) in enumerate(zip(old_row, new_row, strict=True)):
                if old != new and not (old.data.isdigit() or new.data.isdigit()):
                    count[old] -= 1
                    count[new] += 1
                    moment[old] -= x
                    moment[new] += x
    moved = [cell for cell, shift in moment.items() if abs(shift) >= 4 and not count[cell]]
    if not moved:
        return 0
    piece = min(moved, key=lambda cell: sum(row.count(cell) for row in after))
    return 1 if moment[piece] > 0 else -1


def latencies(screens, presses):
    """Milliseconds to a visible shift for each (sent, until, direction) that had one."""
    found = []
    for sent, until, direction in presses:
        before = next(screen for at, screen in reversed(screens) if at <= sent)
        for at, screen in screens:
            if sent < at < until and sideways(before, screen) == direction:
                found.append((at - sent) * 1000)
                break
    return found


def alternate(terminal, keys, moves, gap):
    """Press keys[0] and keys[1] in turn (an empty key is a control: nothing is sent)."""
    rng, presses = random.Random(1), []
    for n in range(moves):
        terminal.record(0.001)
        sent = time.perf_counter()
        if keys[n % 2]:
            os.write(terminal.fd, keys[n % 2])
        terminal.record(rng.uniform(*gap))
        presses.append((sent, time.perf_counter(), 1 if n % 2 else -1))
    return presses


def cpu_and_clock(pid):
    """In seconds. The scheduler's count is exact, where psutil's goes in steps of 10 ms."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) / 1e9, time.perf_counter()


def percentile(values, fraction):
    return round(sorted(values)[math.ceil(fraction * len(values)) - 1], 2) if values else None


def probe(
    command,
    start=(),
    *,
    keys=("left", "right"),
    moves=150,
    gap=(0.08, 0.15),
    size=(100, 30),
    term="screen-256color",
    boot=3.0,
):
    """Measure one run.  `start` holds key names (str) and pauses in seconds (float)."""
    terminal = Terminal(command, *size, term)
    try:
        terminal.record(boot)
        for step in start:
            if isinstance(step, str):
                os.write(terminal.fd, terminal.encode(step))
            terminal.record(0.2 if isinstance(step, str) else step)
        process = psutil.Process(terminal.pid)
        before = cpu_and_clock(terminal.pid)
        played = alternate(terminal, [terminal.encode(key) for key in keys], moves, gap)
        used, passed = map(sub, cpu_and_clock(terminal.pid), before)
        cpu, rss = round(100 * used / passed, 2), process.memory_info().rss
        process.cpu_percent()
        idle = alternate(terminal, [b"", b""], 30, gap)
        idle_cpu = process.cpu_percent()
    finally:
        terminal.close()

    screens = list(replay(terminal.chunks, *size))
    found = latencies(screens, played)
    return {
        "p50_ms": percentile(found, 0.5),
        "p99_ms": percentile(found, 0.99),
        "credited": len(found),
        "false_credits": len(latencies(screens, idle)),
        "bytes_per_move": round(len(terminal.output(played[0][0], played[-1][1])) / moves),
        "idle_bytes_per_s": round(len(terminal.output(idle[0][0])) / (idle[-1][1] - idle[0][0])),
        "cpu_pct": cpu,
        "idle_cpu_pct": idle_cpu,
        "rss_mb": round(rss / 2**20, 1),
        "first_screen_ms": round(first_screen_ms(terminal, *size)),
    }
