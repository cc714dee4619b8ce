"""A match as it is stored, whether it is a room's first to N or part of a tournament."""

from collections.abc import Iterator

from twinwell_protocol.matches import Contender

from ...formats.ledger import Score
from ...formats.tournament import Tournament
from ...stored import StoredMatch
from ..members.roster import Roster


def tally_as_match(roster: Roster) -> StoredMatch:
    members = [each for each in roster.everyone() if each.played or each.wins]
    sides = {each.side: each.wins for each in sorted(members, key=lambda each: each.wins)}
    players = {
        each.number: Contender(
            each.person.name,
            1 + sum(wins > sides[each.side] for wins in sides.values()),
            each.wins,
            team=each.team,
            bot=each.person.bot,
        )
        for each in members
    }
    rounds, options = [*range(1, roster.match_rounds + 1)], roster.options
    terms = options.first_to, options.win_by
    return StoredMatch(roster.match_id, players, rounds, roster.match_over, "", *terms)


class TournamentMatches:
    """In `points`, where everyone plays every round, the whole tournament is one match."""

    def __init__(self, tournament: Tournament) -> None:
        self._tournament, self._ledger = tournament, tournament.ledger
        self._scores = dict(self._ledger.scores)  # as they were last stored
        self._whole = None if tournament.duels else self._among_all()

    def after_round(self, fixture: int) -> tuple[StoredMatch, int]:
        """With the round's number in it."""
        if self._whole:
            self._whole = self._among_all()
            return self._whole, fixture + 1
        score = self._scores[fixture] = self._ledger.scores[fixture]
        return self._duel(fixture, score), len(score.rounds)

    def changed(self) -> Iterator[StoredMatch]:
        """By a no-show or a correction, since the last call."""
        if self._whole:
            if (whole := self._among_all()) != self._whole:
                self._whole = whole
                yield whole
            return
        before, self._scores = self._scores, dict(self._ledger.scores)
        for fixture, old in before.items():
            if old.rounds and (new := self._scores.get(fixture)) is not old:
                yield self._duel(fixture, new or Score(old.players))

    def _duel(self, fixture: int, score: Score) -> StoredMatch:
        ledger, players = self._ledger, {}
        wins = {who: score.round_winners.count(who) for who in score.players}
        for who, won in wins.items():
            leads, entry = won == max(wins.values()), ledger.entries[who]
            is_first = who == score.winner if score.over else leads
            players[entry.who] = Contender(entry.name, 1 if is_first else 2, won, bot=entry.bot)
        rounds, terms = [*range(1, len(score.rounds) + 1)], (ledger.first_to, ledger.win_by)
        id = (ledger.id + 1 + fixture) % 2**53
        return StoredMatch(
            id, players, rounds, score.over, score.verdict, *terms, ledger.id, fixture
        )

    def _among_all(self) -> StoredMatch:
        ledger, players = self._ledger, {}
        for place, who in enumerate(self._tournament.ranking(), 1):
            entry, tally = ledger.entries[who], self._tournament.tallies[who]
            players[entry.who] = Contender(
                entry.name, place, tally.wins, tally.points, bot=entry.bot
            )
        rounds = [fixture + 1 for fixture in ledger.scores]
        return StoredMatch(ledger.id, players, rounds, ledger.finished, tournament=ledger.id)
