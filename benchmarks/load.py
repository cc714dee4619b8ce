"""Duels at 2 pieces a second on the real server, with TLS, validation and replays, on one core.

    python -m benchmarks.load [--players N ...] [--seconds N] [--runs N] [--websockets]
                              [--beside VENV]

Recorded play is fed in, and a relay is timed from one player's send to the other's receive.
With --beside, the server of another install is measured too. The set-ups take turns; each figure
is the median of its runs.
The exit status is 1 if a target at 300 or 500 players is missed.
"""

import argparse
import gc
import statistics
import sys
import tempfile
import time
from contextlib import closing
from functools import cache
from typing import NamedTuple

from benchmarks.gauge import Gauge
from benchmarks.playback import Stage
from benchmarks.recording import record_duels
from tests.support.install import Install
from tests.support.processes import Server

MOST_P99_MS = 10
MOST_KILOBYTES = 150
MOST_COST_RATIO = 1.5  # for each player, at 500 against 50
_WARM_UP_SECONDS = 5  # readying and the countdown
_PING_SECONDS = 1.5  # for everyone to hear what the server asks
_HEADING = "players  set-up      relays/s  p50 ms  p99 ms   core  feeder  KB each  saved  dropped"
_ROW = "{:7}  {:11}{:9.0f}{:8.2f}{:8.2f}{:7.1%}{:8.0%}{:9.0f}{:7.0f}{:9.0f}"

recordings = cache(record_duels)


class Figures(NamedTuple):
    relays_a_second: float
    median_ms: float
    p99_ms: float
    core_share: float
    feeder_share: float
    kilobytes_each: float
    saved: float
    dropped: float


def start_server(install: Install, folder: str, players: int) -> Server:
    room = ["--max-connections", players, "--max-per-address", players, "--max-rooms", players]
    return Server(folder, *room, program=[install.command("python"), "-m", "benchmarks.recording"])


def measure(which: str, players: int, options) -> Figures:
    seconds, websockets = options.seconds, which == "websocket"
    install = options.beside if which == "beside" else Install()
    with (
        tempfile.TemporaryDirectory() as folder,
        start_server(install, folder, players) as server,
        closing(Stage(server.port, recordings(busy=False), websockets)) as stage,
    ):
        gauge = Gauge(server)
        gauge.confine_to_one_core()
        empty = gauge.kilobytes
        for _ in range(players // 2):
            stage.add_duel()
            stage.run(0.002)
        stage.run(_PING_SECONDS)
        if stage.asked_for_fewer_batches:
            stage.recordings = recordings(busy=True)
        stage.begin()
        stage.run(_WARM_UP_SECONDS)
        stage.delays.clear()
        stage.counts.clear()
        gauge.reset()
        own_cpu = time.process_time()
        stage.run(seconds)
        share, each = gauge.core_share, (gauge.kilobytes - empty) / players
        feeder = (time.process_time() - own_cpu) / seconds
    cuts = [1000 * cut for cut in statistics.quantiles(stage.delays, n=100)]
    relays, saved = len(stage.delays) / seconds, stage.counts["saved"] // 2
    return Figures(relays, cuts[49], cuts[98], share, feeder, each, saved, stage.dropped)


def compare(set_ups: list[str], players: int, options) -> dict[str, Figures]:
    runs = {which: [] for which in set_ups}
    for which in set_ups * options.runs:
        runs[which].append(measure(which, players, options))
    found = {}
    for which, figures in runs.items():
        medians = Figures(*map(statistics.median, zip(*figures, strict=True)))
        found[which] = medians._replace(dropped=sum(each.dropped for each in figures))
        print(_ROW.format(players, which, *found[which]), flush=True)
    if "beside" in found:
        ratio = found["tls"].core_share / found["beside"].core_share
        print(f"a player costs {ratio:.0%} of what they cost the other install")
    return found


def misses_a_target(found: dict[int, dict[str, Figures]]) -> bool:
    missed = False
    if 50 in found and 500 in found:
        few, many = found[50]["tls"], found[500]["tls"]
        ratio = (many.core_share / 500) / (few.core_share / 50)
        print(f"a player costs {ratio:.2f} times as much at 500 as at 50")
        missed |= ratio > MOST_COST_RATIO or many.kilobytes_each >= MOST_KILOBYTES
        missed |= many.p99_ms >= MOST_P99_MS or many.dropped > 0
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--players", type=int, nargs="+", default=[50, 150, 300, 500, 650])
    parser.add_argument("--seconds", type=float, default=15, help="to measure each for")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--beside", metavar="VENV", type=Install, help="another install")
    parser.add_argument("--websockets", action="store_true", help="and players in tabs")
    options = parser.parse_args()
    set_ups = ["beside", "tls"] if options.beside else ["tls"]
    if options.websockets:
        set_ups.append("websocket")
    for busy in (False, True):
        recordings(busy=busy)  # now, while nobody waits
    gc.disable()  # the feeder's own pauses would be counted against the server
    print(_HEADING)
    found = {count: compare(set_ups, count, options) for count in options.players}
    sys.exit(misses_a_target(found))


if __name__ == "__main__":
    main()
