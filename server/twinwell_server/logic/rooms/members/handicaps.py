"""Automatic handicaps: after each round the winner goes one step up and the last one step down."""

from twinwell_engine import Handicap

# From the most help to the heaviest burden.
STEPS = (
    *(Handicap(percent) for percent in (400, 340, 290, 245, 205, 170, 140, 120, 100)),
    Handicap(85),
    Handicap(70, 1),
    Handicap(60, 2),
    Handicap(50, 4),
    Handicap(40, 6),
    Handicap(30, 8),
    Handicap(20, 10),
    Handicap(10, 12),
)


def adjusted(handicap: Handicap, place: int, last_place: int) -> Handicap:
    change = (place == 1) - (place == last_place)
    if not change:
        return handicap
    nearest = min(STEPS, key=lambda step: abs(step.attack_percent - handicap.attack_percent))
    return STEPS[max(0, min(STEPS.index(nearest) + change, len(STEPS) - 1))]
