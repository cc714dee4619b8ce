"""Duels at 2 pieces a second on the real server, with TLS, validation and replays, on one core.

    python -m benchmarks.load [--players N ...] [--seconds N]

Recorded play is fed in, and a relay is timed from one player's send to the other's receive.
The exit status is 1 if a target at 500 players is missed.
"""

import argparse
import gc
import math
import statistics
import sys
import tempfile
import time
from contextlib import closing
from typing import NamedTuple

from benchmarks.gauge import Gauge
from benchmarks.playback import Stage
from benchmarks.recording import record_duels
from tests.support.processes import Server

MOST_P99_MS = 10
MOST_KILOBYTES = 150
MOST_COST_RATIO = 1.5  # for each player, at 500 against 50
_WARM_UP_SECONDS = 5  # readying and the countdown
_HEADING = "players  relays/s  p50 ms  p99 ms  server  feeder  KB each  attacks  saved  dropped"


class Figures(NamedTuple):
    p99_ms: float
    core_share_each: float
    kilobytes_each: float


def measure(players: int, seconds: float, recordings) -> Figures:
    program = [sys.executable, "-m", "benchmarks.recording"]
    room = ["--max-connections", players, "--max-per-address", players, "--max-rooms", players]
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, *room, program=program) as server,
        closing(Stage(server.port, recordings)) as stage,
    ):
        gauge = Gauge(server)
        gauge.confine_to_one_core()
        empty = gauge.kilobytes
        for _ in range(players // 2):
            stage.add_duel()
            stage.run(0.002)
        stage.begin()
        stage.run(_WARM_UP_SECONDS)
        stage.delays.clear()
        stage.counts.clear()
        gauge.reset()
        own_cpu = time.process_time()
        stage.run(seconds)
        share, each = gauge.core_share, (gauge.kilobytes - empty) / players
        feeder = (time.process_time() - own_cpu) / seconds
    cuts, counts = statistics.quantiles(stage.delays, n=100), stage.counts
    print(
        f"{players:7}{len(stage.delays) / seconds:10.0f}{cuts[49] * 1000:8.2f}"
        f"{cuts[98] * 1000:8.2f}{share:8.0%}{feeder:8.0%}{each:9.0f}"
        f"{counts['attacks']:9}{counts['saved'] // 2:7}{stage.dropped:9}",
        flush=True,
    )
    return Figures(math.inf if stage.dropped else cuts[98] * 1000, share / players, each)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--players", type=int, nargs="+", default=[50, 150, 250, 500, 650])
    parser.add_argument("--seconds", type=float, default=15, help="to measure each for")
    options = parser.parse_args()
    recordings = record_duels()
    gc.disable()  # the feeder's own pauses would be counted against the server
    print(_HEADING)
    found = {count: measure(count, options.seconds, recordings) for count in options.players}
    slow = [count for count, figures in found.items() if figures.p99_ms >= MOST_P99_MS]
    print(f"p99 reaches {MOST_P99_MS} ms at {min(slow)} players" if slow else "not saturated")
    if 50 in found and 500 in found:
        ratio = found[500].core_share_each / found[50].core_share_each
        print(f"a player costs {ratio:.2f} times as much at 500 as at 50")
        too_large = found[500].kilobytes_each >= MOST_KILOBYTES
        sys.exit(500 in slow or too_large or ratio > MOST_COST_RATIO)


if __name__ == "__main__":
    main()
