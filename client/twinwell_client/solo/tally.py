"""What a game against the clock is measured by, besides its time: splits, keys and faults."""

from collections.abc import Sequence

from twinwell_engine import Locked, Rules, Stats

_SPLITS = 4


def split_lines(rules: Rules) -> list[int]:
    """The lines at which a split is taken: each quarter of the goal."""
    goal = rules.dig_rows + rules.dig_more if rules.dig_rows else rules.goal_lines
    return sorted({-(-goal * part // _SPLITS) for part in range(1, _SPLITS + 1)} - {0})


def even_splits(rules: Rules, frames: int) -> Sequence[int]:
    marks = split_lines(rules)
    return [frames * lines // marks[-1] for lines in marks]


class Tally:
    """It knows nothing of undo, which no ranked game has."""

    def __init__(self, rules: Rules) -> None:
        self.keys = 0
        self.splits: list[int] = []  # frames
        self.faulty: list[tuple[int, str]] = []  # each piece's number and kind
        self._marks, self._digging = split_lines(rules), bool(rules.dig_rows)

    def note_lock(self, lock: Locked, stats: Stats, *, fault: bool) -> None:
        if fault:
            self.faulty.append((stats.pieces, lock.piece.kind))
        done = stats.garbage_cleared if self._digging else stats.lines
        self.splits += [lock.frame for lines in self._marks[len(self.splits) :] if lines <= done]
