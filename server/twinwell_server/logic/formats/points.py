"""Everyone plays each round, for a point and one more for each player that they outlast."""

from collections.abc import Collection, Sequence

from twinwell_protocol.limits import MIN_SEATS

from .ledger import Score, Showing, Showings, sole_winner
from .tournament import Fixture, Tally, Tournament


class Points(Tournament):
    def score_of(self, fixture: Fixture) -> list[int]:
        score = self.ledger.scores.get(fixture.id)
        points = _points(score.rounds[0]) if score else {}
        return [points.get(who, 0) for who in fixture.entrants]

    def forfeit(self, match: int, absent: Collection[int]) -> None:
        """Too few came to play the round. If one player did, they get a point."""
        present = [who for who in self.called[match] if who not in absent]
        self.record(match, tuple(Showing(who, 1) for who in present))
        self.note_no_shows(absent)

    def _lay_out(self) -> dict[int, Fixture]:
        """With too few left to play, the rounds to come are dropped."""
        scores, withdrawn = self.ledger.scores, self._withdrawn()
        active = tuple(who for who in range(len(self.ledger.entries)) if who not in withdrawn)
        return {
            match: Fixture(match, match + 1, scores[match].players if match in scores else active)
            for match in range(self.ledger.rounds)
            if match in scores or len(active) >= MIN_SEATS
        }

    def _with_round(self, match: int, showings: Showings) -> Score:
        players = tuple(sorted(showing.entrant for showing in showings))
        return Score(players, (showings,), True, sole_winner(showings))

    def _count(self, score: Score, sign: int) -> None:
        for who, points in _points(score.rounds[0]).items():
            tally = self.tallies[who]
            tally.points += sign * points
            if who == score.winner:
                tally.wins = tally.rounds_won = tally.wins + sign
            else:
                tally.losses = tally.rounds_lost = tally.losses + sign

    def _merit(self, tallies: Sequence[Tally]) -> Sequence[tuple[float, ...]]:
        return [(tally.points, tally.wins, tally.knockouts, tally.attack) for tally in tallies]


def _points(showings: Showings) -> dict[int, int]:
    last_first = sorted((showing.place for showing in showings), reverse=True)
    return {showing.entrant: 1 + last_first.index(showing.place) for showing in showings}
