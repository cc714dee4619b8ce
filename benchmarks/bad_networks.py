"""Play in virtual time, with delay, jitter, stalls, cuts and server restarts.

    python -m benchmarks.bad_networks [--rounds N] [--first-seed N] [--jobs N]

The real server logic and client sessions play, over TCP's stream and over WebSockets. Each seed is
a round, a tournament, a few matches, or matches in which a new device claims a player.
Its results pages are then read. The exit status is 1 if any round diverges, drops an honest player,
takes a well back, or is lost once it has finished; if a match or a page differs from what the
players were told; or if a device ends up as the wrong player.
"""

import argparse
import gc
import logging
import multiprocessing
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from tests.support.bad_claims import play_a_bad_claim
from tests.support.bad_matches import play_bad_matches
from tests.support.bad_networks import play_a_bad_round, play_a_bad_tournament

# By seed. Their number is prime, so that every format and every answer to a claim has its turn.
_TURNS = (play_a_bad_tournament, play_bad_matches, play_a_bad_claim, *[play_a_bad_round] * 8)
_REPORT_EVERY = 100


def play(seed: int) -> Counter:
    chosen = _TURNS[seed % len(_TURNS)]
    logging.getLogger("twinwell_server").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        try:
            return chosen(Path(folder), seed)
        except Exception:
            print(f"{chosen.__name__}({seed}):", traceback.format_exc(limit=-2), flush=True)
            return Counter(rounds=1, failures=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=10_000, help="counting those of matches")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, help="processes; by default, one a core")
    options = parser.parse_args()
    totals, started = Counter(failures=0), time.monotonic()
    seeds = range(options.first_seed, options.first_seed + options.rounds)
    with multiprocessing.Pool(options.jobs, gc.freeze) as pool:
        for done, counts in enumerate(pool.imap(play, seeds), 1):
            totals.update(counts)
            finished = totals["rounds"] >= options.rounds
            if finished or done % _REPORT_EVERY == 0:
                found = ", ".join(f"{count} {what}" for what, count in sorted(totals.items()))
                minutes = (time.monotonic() - started) / 60
                print(f"to seed {seeds[done - 1]}, in {minutes:.1f} minutes: {found}", flush=True)
            if finished:
                break
    sys.exit(totals["failures"] > 0)


if __name__ == "__main__":
    main()
