"""Measure the bots: each level against the one two below it, then level 10 alone.

    python -m benchmarks.bots [--rounds N] [--seed N] [--levels L ...]

Rounds run in virtual time and searches have fixed budgets, so only the timings depend on the
machine. The rounds are shared among its cores; level 10 alone has one. The exit status is 1 if a
target is missed.
"""

import argparse
import sys
import time
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial

from scripts.bot_duel import Side, duel
from twinwell_client.bot.levels import LEVELS, LevelBrain
from twinwell_client.bot.virtual_player import VirtualPlayer
from twinwell_engine import FPS, Rules, Well

LEAST_WIN_RATE = 0.75
# From this level up, both sides play at one speed, so that only skill is measured.
EQUAL_SPEED_FROM = 6
EQUAL_SPEED = 2.0

SOLO_PIECES = 1000
LEAST_PIECES_PER_SECOND = 2.5
LEAST_ATTACK_PER_PIECE = 0.5


def ladder_step(cores: Executor, level: int, rounds: int, first_seed: int) -> bool:
    speed = EQUAL_SPEED if level >= EQUAL_SPEED_FROM else None
    play = partial(duel, Side(level, speed), Side(level - 2, speed))
    outcomes = list(cores.map(play, range(first_seed, first_seed + rounds)))
    wins = sum(outcome.winner == 0 for outcome in outcomes)
    seconds = sum(outcome.frames for outcome in outcomes) / FPS / rounds
    print(
        f"level {level:2} beat level {level - 2} in {wins}/{rounds} rounds"
        f" at {'equal speed' if speed else 'their own speeds'},"
        f" {seconds:.0f} s a round",
        flush=True,
    )
    return wins >= LEAST_WIN_RATE * rounds


def top_level_alone(seed: int) -> bool:
    level = LEVELS[max(LEVELS)]
    # Attacks grow late in a round, which would flatter the figure.
    well = Well(Rules(margin_seconds=0), seed)
    player = VirtualPlayer(well, LevelBrain(level, seed), level.pieces_per_second)
    stats = player.stats
    started = time.process_time()
    slowest = 0.0
    while stats.pieces < SOLO_PIECES and not well.ended:
        before = time.process_time()
        player.play_frame()
        slowest = max(slowest, time.process_time() - before)
    capacity = stats.pieces / (time.process_time() - started)
    played = stats.pieces_per_second(well.frame)
    attack = stats.attack / stats.pieces
    print(
        f"level {max(LEVELS)} alone: {stats.pieces} pieces at {played:.2f} a second,"
        f" {attack:.2f} attack a piece; one core allows {capacity:.0f} a second,"
        f" and the slowest thought took {1000 * slowest:.0f} ms"
    )
    return (
        stats.pieces == SOLO_PIECES
        and min(played, capacity) >= LEAST_PIECES_PER_SECOND
        and attack >= LEAST_ATTACK_PER_PIECE
    )


def main() -> int:
    upper_levels = [level for level in LEVELS if level - 2 in LEVELS]
    parser = argparse.ArgumentParser(description="Measure the strength and speed of the bots.")
    parser.add_argument("--rounds", type=int, default=40, help="for each pair of levels")
    parser.add_argument("--seed", type=int, default=1, help="of the first round")
    parser.add_argument("--levels", type=int, nargs="*", choices=upper_levels, default=upper_levels)
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    started = time.monotonic()
    with ProcessPoolExecutor() as cores:
        met = [ladder_step(cores, level, options.rounds, options.seed) for level in options.levels]
    met.append(top_level_alone(options.seed))
    print(f"{sum(met)} of {len(met)} targets met in {time.monotonic() - started:.0f} s")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
