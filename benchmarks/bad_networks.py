"""Rounds in virtual time with delay, jitter, stalls and cuts.

    python -m benchmarks.bad_networks [--rounds N] [--first-seed N]

The real server logic and client sessions play. The exit status is 1 if any round diverges,
drops an honest player or takes a well back.
"""

import argparse
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from tests.support.bad_networks import play_a_bad_round


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    totals, failed = Counter(), []
    for seed in range(options.first_seed, options.first_seed + options.rounds):
        with tempfile.TemporaryDirectory() as folder:
            try:
                totals += play_a_bad_round(Path(folder), seed)
            except Exception:
                failed.append(seed)
                print(f"seed {seed}:", traceback.format_exc(limit=-2), flush=True)
    print(", ".join(f"{count} {what}" for what, count in sorted(totals.items())))
    print(f"{len(failed)} of {options.rounds} rounds failed", *failed)
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
