"""Whether there was something clearly better to do with a piece, given only what could be seen."""

from functools import partial
from statistics import fmean
from typing import NamedTuple

from twinwell_engine import Ending, Rules

from ..bot.search import TOPPED_OUT, Line, Search, Sight
from ..bot.view import Placement, View
from ..bot.weights import TUNED
from .reasons import Reason, explain
from .turns import Turn

# Losses are in lines of attack. benchmarks/review.py measures what these numbers achieve.
_LINE = TUNED.attack
_LEAST_LOSS = 1.0
_MOST_LOSS = 20.0  # that of topping out
_DEPTH = 6
_CHOOSING_WIDTH, _FOLLOWING_WIDTH = 6, 3

# Where only lines count, any clear will do, and a spin earns nothing.
_FOR_LINES = TUNED._replace(
    attack=0, burn=0, burnt_line=12, combo=0, mini=0, back_to_back=0,
    notch=0, slot_2=0, spare_t=0, wasted_t=0,
)  # fmt: skip


class Mistake(NamedTuple):
    turn: Turn
    better: Placement
    loss: float
    reason: Reason


class Judge:
    def __init__(self, rules: Rules, *, alone: bool) -> None:
        race = rules.dig_rows or (rules.goal_lines and rules.gravity != "marathon")
        self._attack_counts = not (alone and (race or rules.scoring == "lines"))
        self._search = Search(rules, TUNED if self._attack_counts else _FOR_LINES, Sight())

    def mistake_in(self, turn: Turn) -> Mistake | None:
        view, search = turn.view, self._search
        firsts = search.first_moves(view)
        # Holding for a piece that cannot be seen is a gamble, which the search cannot price.
        if _is_moot(turn) or all(line.placement.kind != turn.played.kind for line in firsts):
            return None
        played = search.first_move(view, turn.played)
        for beam in search.look_ahead(view, firsts, _DEPTH, _CHOOSING_WIDTH):
            if all(line.first == beam[0].first for line in beam):
                break  # looking further cannot change the choice
        if beam[0].first == played.first:
            return None
        # The best at a glance, and the best in the long run. Each then gets a search to itself.
        wanted = {firsts[0].first, beam[0].first} - {played.first}
        rivals = [line for line in firsts if line.first in wanted]
        own = self._follow(view, played)
        better = max((self._follow(view, rival) for rival in rivals), key=partial(_loss, own))
        if (loss := _loss(own, better)) < _LEAST_LOSS:
            return None
        fatal = turn.ending is Ending.TOPPED_OUT and better[0].value > TOPPED_OUT / 2
        reason = explain(view, own[-1], better[-1], fatal=fatal, attack_counts=self._attack_counts)
        return Mistake(turn, better[0].placement, loss, reason)

    def _follow(self, view: View, first: Line) -> list[Line]:
        """The best line that begins so, for each number of pieces that can be seen."""
        beams = self._search.look_ahead(view, [first], _DEPTH, _FOLLOWING_WIDTH)
        return [beam[0] for beam in beams]


def _loss(own: list[Line], rival: list[Line]) -> float:
    """A mean over all depths: the deepest alone is noisy, and hides what a bot could repair."""
    floor = TOPPED_OUT / 2  # so that a line is not charged twice for topping out
    gaps = [
        (max(theirs.value, floor) - max(ours.value, floor)) / _LINE
        for ours, theirs in zip(own, rival, strict=True)
    ]
    return fmean(max(-_MOST_LOSS, min(gap, _MOST_LOSS)) for gap in gaps[1:] or gaps)


def _is_moot(turn: Turn) -> bool:
    """The piece reached the goal, or lies above all the rows that are still to be cleared."""
    goal, lowest = turn.view.rules.goal_lines, min(y for _, y in turn.played.cells)
    above_the_goal = bool(goal) and lowest >= goal - turn.lines and not turn.ending
    return above_the_goal or turn.ending is Ending.FINISHED
