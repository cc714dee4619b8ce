"""Measure whether the review is right, and how long it takes.

    python -m benchmarks.review [--seed N]

Bots play `modern` rounds in virtual time, so only the timings depend on the machine. They are CPU
time on one core. The judge was tuned on seeds below 1000. The exit status is 1 if a target is
missed.
"""

import argparse
import gc
import random
import sys
import time
from itertools import count

from tests.support.replays import bot_duel
from twinwell_client.bot.board import from_rows, shadow
from twinwell_client.bot.levels import LEVELS, LevelBrain
from twinwell_client.replays.timeline import Timeline
from twinwell_client.review.analysis import Analysis
from twinwell_client.review.turns import Turn, follow
from twinwell_engine import FPS

TOP = max(LEVELS)
TWO_MINUTES = 120 * FPS
SPEED = LEVELS[TOP].pieces_per_second
RIVAL, RIVAL_SPEED = 8, 1.5

SLIP_SHARE, SLIPS = 0.15, 100
LEAST_SLIPS_FLAGGED = 0.8
PIECES_A_LEVEL = 1000
MOST_OWN_MOVES_FLAGGED = 0.03
MOST_SECONDS = 10


class Slipping:
    """The top level, some of whose pieces land a column from where they were meant to."""

    def __init__(self, seed):
        self._brain, self._chance = LevelBrain(LEVELS[TOP], seed), random.Random(seed)
        self.holing = {}  # the slips that leave a hole, by the piece's number

    def __call__(self, view):
        choices = self._brain(view)
        if not choices or self._chance.random() >= SLIP_SHARE:
            return choices
        meant, dx = choices[0], self._chance.choice((-1, 1))
        slips = [each for each in choices if outline(each, 0) == outline(meant, dx)]
        if not slips:
            return choices
        slip = max(slips, key=lambda each: each.cells[0][1])  # as a straight drop leaves it
        if holes(view.after(slip)) > max(holes(view.rows), holes(view.after(meant))):
            self.holing[view.placed + 1] = slip
        return [slip, *choices]


def outline(placement, dx):
    return [(x + dx, y - placement.cells[0][1]) for x, y in placement.cells]


def holes(rows):
    board = from_rows(rows)
    return (shadow(board) ^ board).bit_count()


class Stopwatch:
    """Runs every review, and keeps the worst of each timing."""

    def __init__(self):
        self.two_minutes = self.first_finding = self.step = 0.0

    def review(self, replay, seat):
        gc.collect()  # what the bots left behind is not the review's cost
        started = time.process_time()
        analysis, first = Analysis(Timeline(replay), seat), 0.0
        before = time.process_time()
        for _ in analysis.steps:
            now = time.process_time()
            self.step, before = max(self.step, now - before), now
            if analysis.mistakes and not first:
                first = now - started
        self.first_finding = max(self.first_finding, first)
        self.two_minutes = max(self.two_minutes, (before - started) * TWO_MINUTES / replay.frames)
        return analysis


def slips_are_flagged(watch, first_seed):
    made = flagged = 0
    for seed in count(first_seed):
        brain = Slipping(seed)
        replay = bot_duel("modern", seed, (brain, RIVAL), (SPEED, RIVAL_SPEED), TWO_MINUTES)
        turns = (each for each in follow(replay, 0) if isinstance(each, Turn))
        slips = {turn.number for turn in turns if brain.holing.get(turn.number) == turn.played}
        found = {mistake.turn.number for mistake in watch.review(replay, 0).mistakes}
        made, flagged = made + len(slips), flagged + len(slips & found)
        if made >= SLIPS:
            break
    print(f"slips that leave a hole: {flagged} of {made} flagged, {flagged / made:.0%}", flush=True)
    return flagged >= LEAST_SLIPS_FLAGGED * made


def mistakes_a_piece(watch, level, first_seed):
    """Every level plays at one speed, with the same pieces, against the same slower rival."""
    pieces = mistakes = 0
    for seed in count(first_seed):
        replay = bot_duel("modern", seed, (level, RIVAL), (SPEED, RIVAL_SPEED), TWO_MINUTES)
        analysis = watch.review(replay, 0)
        pieces, mistakes = pieces + analysis.pieces, mistakes + len(analysis.mistakes)
        if pieces >= PIECES_A_LEVEL:
            break
    print(f"level {level:2}: {mistakes} of {pieces} flagged, {mistakes / pieces:.1%}", flush=True)
    return mistakes / pieces


def main():
    parser = argparse.ArgumentParser(description="Measure the accuracy and speed of the review.")
    parser.add_argument("--seed", type=int, default=1000, help="of the first round")
    seed, watch = parser.parse_args().seed, Stopwatch()
    met = [slips_are_flagged(watch, seed)]
    rates = [mistakes_a_piece(watch, level, seed) for level in LEVELS]
    met.append(rates[-1] <= MOST_OWN_MOVES_FLAGGED)
    # As in benchmarks.bots, each level is set against the one two below it.
    met.append(all(lower > higher for lower, higher in zip(rates, rates[2:], strict=False)))
    print(
        f"at worst, at {SPEED} pieces a second: {watch.two_minutes:.1f} s for two minutes of play,"
        f" {watch.first_finding:.1f} s to the first finding, {1000 * watch.step:.0f} ms a step"
    )
    met.append(watch.two_minutes < MOST_SECONDS)
    print(f"{sum(met)} of {len(met)} targets met in {time.process_time():.0f} s")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
