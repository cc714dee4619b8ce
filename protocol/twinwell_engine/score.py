"""Points for a lock."""

from .events import Locked
from .spins import Spin

# By the number of lines cleared.
POINTS = {
    Spin.NONE: (0, 100, 300, 500, 800),
    Spin.MINI: (100, 200, 400, 800, 1600),
    Spin.FULL: (400, 800, 1200, 1600),
}
PERFECT_CLEAR = (0, 800, 1200, 1800, 2000)
BACK_TO_BACK_PERFECT_QUAD = 3200
COMBO = 50


def points(scoring: str, lock: Locked) -> int:
    clear, chain = lock.clear, lock.chain
    if scoring == "lines":
        return clear.lines
    chained = clear.difficult and chain.back_to_back > 0
    if clear.perfect and clear.lines == 4 and chained:
        earned = BACK_TO_BACK_PERFECT_QUAD
    elif clear.perfect:
        earned = PERFECT_CLEAR[clear.lines]
    else:
        earned = POINTS[clear.spin][clear.lines] * (3 if chained else 2) // 2
    earned += COMBO * max(0, chain.combo)
    return earned * lock.level + lock.soft_rows + 2 * lock.hard_rows
