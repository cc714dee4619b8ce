"""Everyone plays everyone once."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

from .tournament import Fixture, Tally, Tournament


class RoundRobin(Tournament):
    def _lay_out(self) -> dict[int, Fixture]:
        return _fixtures(len(self.ledger.entries))

    def _merit(self, tallies: Sequence[Tally]) -> Sequence[tuple[float, ...]]:
        among_equals = [0] * len(tallies)
        for score in self.ledger.scores.values():
            first, second = score.players
            if score.winner is not None and tallies[first].wins == tallies[second].wins:
                among_equals[score.winner] += 1
        return [
            (tally.wins, wins, tally.round_difference, tally.attack)
            for tally, wins in zip(tallies, among_equals, strict=True)
        ]


@cache
def _fixtures(entrants: int) -> dict[int, Fixture]:
    """By the circle method. A pair's id does not depend on how many entrants there are."""
    turns = entrants - 1 + entrants % 2

    def stage(a: int, b: int) -> int:
        # Counted down, so that the two best seeds meet last.
        return turns - ((a + (a if b == turns else b)) - 1) % turns

    pairs = sorted(combinations(range(entrants), 2), key=lambda pair: stage(*pair))
    fixtures = (Fixture(b * (b - 1) // 2 + a, stage(a, b), (a, b)) for a, b in pairs)
    return {fixture.id: fixture for fixture in fixtures}
