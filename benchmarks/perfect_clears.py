"""How long the solver, a new puzzle and a hint take, and their longest step.

    python -m benchmarks.perfect_clears

A step is what a browser tab runs between two frames. Each board of a puzzle is also solved with
a random queue: many of those cannot be cleared, which takes the whole search to show.
"""

import statistics
import time
from itertools import permutations
from random import Random

from tests.support.steps import finish
from twinwell_client.bot.view import view_of
from twinwell_client.training.hint import hint
from twinwell_client.training.position import Position, drawn_rows
from twinwell_client.training.puzzles import SIZES, make_puzzle
from twinwell_client.training.solver import solve
from twinwell_engine import Rules
from twinwell_engine.pieces import KINDS

PUZZLES = 200
PUBLISHED_BOARD = drawn_rows("XXXXX....X XXXXX...XX XXXXX..XXX XXXXX...XX")


def report(name, jobs):
    totals, longest_step, answered = [], 0, 0
    for steps in jobs:
        totals.append(0)
        while steps:
            started = time.process_time()
            try:
                next(steps)
            except StopIteration as end:
                steps, answered = None, answered + (end.value is not None)
            took = 1000 * (time.process_time() - started)
            totals[-1], longest_step = totals[-1] + took, max(longest_step, took)
    print(
        f"{name}: {answered} of {len(totals)}, median {statistics.median(totals):.1f} ms, "
        f"slowest {max(totals):.0f} ms, longest step {longest_step:.0f} ms"
    )


def main():
    rules, dice = Rules(), Random(1)
    published = (Position(PUBLISHED_BOARD, "".join(queue)) for queue in permutations(KINDS, 4))
    report("the published board", (solve(Rules(rotation="srs"), each, 4) for each in published))
    for size in SIZES:
        boards = [finish(make_puzzle(rules, size, dice)).position for _ in range(PUZZLES)]
        dealt = [each._replace(queue="".join(dice.sample(KINDS, size + 1))) for each in boards]
        report(f"solving {size} pieces", (solve(rules, each, 4) for each in dealt))
    report("making 5 pieces", (make_puzzle(rules, 5, dice) for _ in range(PUZZLES)))
    report("a hint", (hint(view_of(each.well(rules, 1))) for each in dealt[:50]))


if __name__ == "__main__":
    main()
