"""Everyone plays everyone once."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

from twinwell_protocol.tournaments import Verdict

from .ledger import Score
from .tournament import Fixture, Tally, Tournament


class RoundRobin(Tournament):
    def _lay_out(self) -> dict[int, Fixture]:
        return _fixtures(len(self.ledger.entries))

    def _results(self) -> dict[int, Score]:
        """Who withdraws loses even the matches that they played, or it would matter who met them
        first. The ledger keeps those, for if they are taken back."""
        results, withdrawn = super()._results(), self._withdrawn()
        for match, score in results.items():
            if not withdrawn.isdisjoint(score.players):
                results[match] = _walkover(
                    score.players, self._left_standing(score.players, withdrawn)
                )
        return results

    def _merit(self, tallies: Sequence[Tally]) -> Sequence[tuple[float, ...]]:
        among_equals = [0] * len(tallies)
        for score in self.results.values():
            first, second = score.players
            if score.winner is not None and tallies[first].wins == tallies[second].wins:
                among_equals[score.winner] += 1
        return [
            (tally.wins, wins, *margin)
            for tally, wins, margin in zip(tallies, among_equals, self._margins(), strict=True)
        ]


@cache  # the tallies and the view tell that a result is unchanged by its identity
def _walkover(players: tuple[int, ...], winner: int | None) -> Score:
    return Score(players, (), True, winner, Verdict.WALKOVER.value)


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
