"""Out after one loss, or after two."""

import math
from collections.abc import Collection, Sequence
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from twinwell_protocol.tournaments import Bracket

from .ledger import Ledger
from .tournament import Fixture, Tally, Tournament


class _Role(IntEnum):
    LINE = auto()  # of the draw
    WINNER = auto()  # of a match
    LOSER = auto()


_Source = tuple[_Role, int]


class _Slot(NamedTuple):
    """A match in the plan, where its id is its index. Its sources come before it."""

    bracket: Bracket
    stage: int
    sources: tuple[_Source, _Source]


class Knockout(Tournament):
    def __init__(self, ledger: Ledger) -> None:
        ledger.lines = ledger.lines or _draw(len(ledger.entries))
        super().__init__(ledger)

    def has_room(self, in_play: Collection[int]) -> bool:
        return super().has_room(in_play) and self._free_line(in_play) is not None

    def _make_place(self, entrant: int, in_play: Collection[int]) -> None:
        if (line := self._free_line(in_play)) is not None:
            self.ledger.lines[line] = entrant

    def _free_line(self, in_play: Collection[int]) -> int | None:
        """A line of the draw for a late arrival: the lowest seed's bye that can still be undone."""
        lines = self.ledger.lines
        byes = [line for line, who in enumerate(lines) if who is None]
        byes.sort(key=lambda line: lines[line ^ 1] or 0, reverse=True)
        return next((line for line in byes if not self._has_consequences(line // 2, in_play)), None)

    def _left_standing(self, players: Sequence[int], absent: Collection[int]) -> int | None:
        """Somebody has to go on: if neither came, the better seed."""
        return min(players, key=lambda who: (who in absent, who))

    def _lay_out(self) -> dict[int, Fixture]:
        """Also drops each result whose players are no longer those of its match."""
        ledger = self.ledger
        fixtures: dict[int, Fixture] = {}
        plan = _plan(len(ledger.lines), self.traits.lives > 1)
        # Who each source gives: None for a bye, and no entry while it is undecided.
        known: dict[_Source, int | None] = {
            (_Role.LINE, line): who for line, who in enumerate(ledger.lines)
        }
        kept = {}
        for match, slot in enumerate(plan):
            first, second = players = tuple(known.get(source) for source in slot.sources)
            if (slot.bracket, slot.stage) == (Bracket.FINAL, 2):
                unbeaten = fixtures[match - 1].players[0]
                if first in (None, unbeaten):
                    break
            bye = any(source in known and known[source] is None for source in slot.sources)
            fixtures[match] = Fixture(match, slot.stage, players, slot.bracket, bye=bye)
            if bye:
                known[_Role.LOSER, match] = None
                if all(source in known for source in slot.sources):
                    known[_Role.WINNER, match] = second if first is None else first
            elif (score := ledger.scores.get(match)) and score.players == players:
                kept[match] = score
                if score.over:
                    known[_Role.WINNER, match] = score.winner
                    known[_Role.LOSER, match] = second if score.winner == first else first
        ledger.scores = kept
        leads_to = {source: match for match in fixtures for source in plan[match].sources}
        return {
            match: fixture._replace(
                winner_to=leads_to.get((_Role.WINNER, match)),
                loser_to=leads_to.get((_Role.LOSER, match)),
            )
            for match, fixture in fixtures.items()
        }

    def _merit(self, tallies: Sequence[Tally]) -> Sequence[tuple[float, ...]]:
        out_at = [(math.inf, math.inf)] * len(tallies)
        for match, score in self.ledger.scores.items():
            fixture = self.fixtures[match]
            if score.over and fixture.loser_to is None:
                [loser] = [who for who in score.players if who != score.winner]
                out_at[loser] = (fixture.bracket is Bracket.FINAL, fixture.stage)
        return [
            (*reached, -tally.losses, *margin)
            for reached, tally, margin in zip(out_at, tallies, self._margins(), strict=True)
        ]


def _draw(entrants: int) -> list[int | None]:
    """The best seeds get the byes, and meet as late as they can."""
    seeds = [0]
    while len(seeds) < entrants:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    return [seed if seed < entrants else None for seed in seeds]


@cache
def _plan(lines: int, double: bool) -> list[_Slot]:
    plan: list[_Slot] = []

    def add_stage(bracket: Bracket, left: list[_Source], right: list[_Source]) -> list[_Source]:
        """Returns its winners."""
        stage = 1 + max((slot.stage for slot in plan if slot.bracket is bracket), default=0)
        plan.extend(_Slot(bracket, stage, pair) for pair in zip(left, right, strict=True))
        return [(_Role.WINNER, match) for match in range(len(plan) - len(left), len(plan))]

    def losers(winners: list[_Source]) -> list[_Source]:
        return [(_Role.LOSER, match) for _, match in winners]

    unbeaten: list[_Source] = [(_Role.LINE, line) for line in range(lines)]
    dropping = []
    while len(unbeaten) > 1:
        unbeaten = add_stage(Bracket.MAIN, unbeaten[::2], unbeaten[1::2])
        dropping.append(losers(unbeaten))
    if double:
        beaten = dropping[0]
        for number, dropped in enumerate(dropping[1:]):
            beaten = add_stage(Bracket.LOSERS, beaten[::2], beaten[1::2])
            # Every other stage drops in upside down, which puts off rematches.
            beaten = add_stage(Bracket.LOSERS, dropped if number % 2 else dropped[::-1], beaten)
        final = add_stage(Bracket.FINAL, unbeaten, beaten)
        add_stage(Bracket.FINAL, final, losers(final))
    return plan
