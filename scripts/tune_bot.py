"""Tune the bots' weights by self-play, and print the result for pasting into weights.py.

    python scripts/tune_bot.py [--steps N] [--seed N] [--check ROUNDS]

Each step nudges every weight up or down at random, lets that bot play its mirror image, and moves
the weights a little towards whichever did better (simultaneous perturbation). The result is the
average over the second half of the run, and it is then played against the starting weights.
"""

import argparse
import random
from statistics import fmean

from bot_duel import Outcome, Side, duel

from twinwell_client.bot.levels import Level
from twinwell_client.bot.search import Sight
from twinwell_client.bot.weights import TUNED, Weights

# Deep enough to plan a spin, and cheap enough for thousands of rounds.
SIGHT = Sight(depth=3, width=3)
SPEED = 2.0
NUDGE = 0.4  # of a weight's starting size
LEAST_NUDGE = 1.0
LEARNING_RATE = 0.06  # nudges moved for a win
ATTACK_LEAD_WORTH_A_WIN = 25


def play(first: Weights, second: Weights, seed: int) -> Outcome:
    return duel(Side(Level(SPEED, first, SIGHT)), Side(Level(SPEED, second, SIGHT)), seed)


def advantage(outcome: Outcome) -> float:
    """For the first side. Who won is mostly luck, so the lead in attack counts as well."""
    lead = (outcome.stats[0].attack - outcome.stats[1].attack) / ATTACK_LEAD_WORTH_A_WIN
    return {0: 1, 1: -1, None: 0}[outcome.winner] + max(-1, min(1, lead))


def moved(weights: Weights, direction: list[float], distance: float) -> Weights:
    return Weights(*(w + distance * d for w, d in zip(weights, direction, strict=True)))


def tune(start: Weights, steps: int, chance: random.Random) -> Weights:
    nudges = [max(LEAST_NUDGE, NUDGE * abs(weight)) for weight in start]
    history = [start]
    for step in range(1, steps + 1):
        weights = history[-1]
        direction = [chance.choice((-nudge, nudge)) for nudge in nudges]
        rivals = moved(weights, direction, 1), moved(weights, direction, -1)
        outcome = play(*rivals, chance.getrandbits(31))
        history.append(moved(weights, direction, LEARNING_RATE * advantage(outcome)))
        if step % 100 == 0:
            print(f"step {step}:", *(f"{weight:.1f}" for weight in history[-1]), flush=True)
    settled = history[len(history) // 2 :]
    return Weights(*(round(fmean(values), 1) for values in zip(*settled, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description="Tune the bots' weights by self-play.")
    parser.add_argument("--steps", type=int, default=600, help="one round each")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--check", type=int, default=100, metavar="ROUNDS")
    options = parser.parse_args()
    chance = random.Random(options.seed)
    tuned = tune(TUNED, options.steps, chance)
    print(f"TUNED = {tuned!r}", flush=True)
    wins = sum(play(tuned, TUNED, chance.getrandbits(31)).winner == 0 for _ in range(options.check))
    print(f"It beat the starting weights in {wins} of {options.check} rounds.")


if __name__ == "__main__":
    main()
