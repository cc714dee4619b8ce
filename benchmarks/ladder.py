"""Measure how long the ladder takes to read from a large history.

    python -m benchmarks.ladder [--rounds N] [--players N]

The history is built in a temporary folder by the server's own code, which takes a minute or two.
The exit status is 1 if the target is missed.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random

from tests.support.replays import made_up, owners_of
from twinwell_protocol.codec import encode
from twinwell_protocol.messages import Message
from twinwell_server.history.database import FILE_NAME
from twinwell_server.history.store import Store

MOST_MILLISECONDS = 50
READS = 50
ROUND_SIZES = (2, 2, 2, 2, 2, 2, 3, 4)


def build(folder: Path, rounds: int, names: list[str]) -> None:
    chance = Random(1)
    with closing(Store(folder, replay_cap_bytes=0)) as store:
        # Waiting for the disk after every round would make this take an hour.
        store.database.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
        for _ in range(rounds):
            replay = made_up(*chance.sample(names, chance.choice(ROUND_SIZES)), pieces=100)
            store.rounds.record(replay, owners_of(replay))


def slowest_read(what: str, read: Callable[[], Message]) -> float:
    times = []
    for _ in range(READS):
        started = time.perf_counter()
        encode(read())
        times.append(1000 * (time.perf_counter() - started))
    print(f"{what}: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms")
    return max(times)


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure reading the ladder.")
    parser.add_argument("--rounds", type=int, default=100_000)
    parser.add_argument("--players", type=int, default=1000)
    options = parser.parse_args()
    if options.players < max(ROUND_SIZES):
        parser.error(f"--players must be at least {max(ROUND_SIZES)}")
    names = [f"player{number}" for number in range(options.players)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build(folder, options.rounds, names)
        megabytes = (folder / FILE_NAME).stat().st_size / 2**20
        print(f"{options.rounds} rounds of {options.players} players take {megabytes:.1f} MB")
        started = time.perf_counter()
        with closing(Store(folder, replay_cap_bytes=0)) as store:
            print(f"opening and checking it: {1000 * (time.perf_counter() - started):.0f} ms")
            slowest = slowest_read("the ladder", lambda: store.ladder.top(names[0]))
            slowest_read("a page of past rounds", lambda: store.rounds.page(0))
    return 0 if slowest < MOST_MILLISECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
