"""Measure whether automatic handicaps even out bots of unequal speed.

    python -m benchmarks.handicaps [--level N] [--speeds FAST SLOW] [--seed N]

Rounds run in virtual time, so the figures are the same on every machine. The exit status is 1
if the pairing is not one-sided to begin with, or does not settle.
"""

import argparse
import statistics
import sys

from scripts.bot_duel import Side, duel
from twinwell_client.bot.levels import LEVELS
from twinwell_server.logic.rooms.members.handicaps import adjusted

PLAIN_ROUNDS = 40
ONE_SIDED = 0.9
ROUNDS, SETTLING_ROUNDS = 120, 20
EVEN = (0.35, 0.65)


def without_handicaps(fast: Side, slow: Side, seed: int) -> bool:
    wins = sum(duel(fast, slow, seed + n).winner == 0 for n in range(PLAIN_ROUNDS))
    print(f"without handicaps the faster bot won {wins}/{PLAIN_ROUNDS}", flush=True)
    return wins >= ONE_SIDED * PLAIN_ROUNDS


def with_handicaps(fast: Side, slow: Side, seed: int) -> bool:
    sides, played = [fast, slow], []
    for number in range(ROUNDS):
        winner = duel(*sides, seed + number).winner
        played.append((winner, sides))
        if winner is not None:
            sides = [
                side._replace(handicap=adjusted(side.handicap, 1 if seat == winner else 2, 2))
                for seat, side in enumerate(sides)
            ]
    settled = played[SETTLING_ROUNDS:]
    share = sum(winner == 0 for winner, _ in settled) / len(settled)
    print(f"with them it won {share:.0%} of rounds {SETTLING_ROUNDS + 1} to {ROUNDS}")
    for seat, name in enumerate(["faster", "slower"]):
        handicaps = [sides[seat].handicap for _, sides in settled]
        attack = statistics.median_low(handicap.attack_percent for handicap in handicaps)
        rows = statistics.median_low(handicap.garbage_rows for handicap in handicaps)
        print(f"the {name} bot's median handicap: {attack}% attack, {rows} rows of garbage")
    return EVEN[0] <= share <= EVEN[1]


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the automatic handicaps.")
    parser.add_argument("--level", type=int, choices=LEVELS, default=6, help="of both bots")
    parser.add_argument(
        "--speeds", type=float, nargs=2, default=[2.0, 1.0], help="in pieces a second"
    )
    parser.add_argument("--seed", type=int, default=1, help="of the first round")
    options = parser.parse_args()
    if min(options.speeds) <= 0:
        parser.error("--speeds must be above 0")
    fast, slow = (Side(options.level, speed) for speed in sorted(options.speeds, reverse=True))
    met = [measure(fast, slow, options.seed) for measure in (without_handicaps, with_handicaps)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
