"""A tournament as clients are shown it."""

from collections.abc import Collection, Mapping

from twinwell_protocol import messages as m
from twinwell_protocol.tournaments import Award, Entrant, Match, State, Verdict

from .awards import awards
from .ledger import Score
from .tournament import Fixture, Tournament


class Viewer:
    """It caches each match that is not called, so a large tournament is cheap to show again."""

    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._closed: dict[int, tuple[Fixture, Score | None, Match]] = {}
        self._awards: tuple[dict[int, Score], list[Award]] = ({}, [])

    def view(
        self,
        room: str,
        members: Mapping[int, int] = {},
        deadlines: Mapping[int, int] = {},
        in_play: Collection[int] = (),
    ) -> m.Tournament:
        """`members` is by entrant. `deadlines` is by match, in milliseconds."""
        tournament, ledger = self._tournament, self._tournament.ledger
        return m.Tournament(
            ledger.id,
            room,
            ledger.format,
            _entrants(tournament, members),
            self._matches(deadlines, in_play),
            ledger.first_to,
            tournament.finished,
            self.awards() if tournament.finished else [],
            tournament.latest,
            tournament.has_room(in_play),
            win_by=ledger.win_by,
        )

    def awards(self) -> list[Award]:
        if (scores := self._tournament.ledger.scores) != self._awards[0]:
            self._awards = dict(scores), awards(self._tournament)
        return self._awards[1]

    def _matches(self, deadlines: Mapping[int, int], in_play: Collection[int]) -> list[Match]:
        tournament, scores, matches = self._tournament, self._tournament.results, []
        for id in sorted(tournament.fixtures):
            fixture, score, kept = tournament.fixtures[id], scores.get(id), self._closed.get(id)
            if id in tournament.called:
                matches.append(_match(tournament, fixture, deadlines, in_play))
                continue
            if not kept or kept[0] is not fixture or kept[1] is not score:
                kept = self._closed[id] = fixture, score, _match(tournament, fixture, {}, ())
            matches.append(kept[2])
        return matches


def view_of(tournament: Tournament, room: str) -> m.Tournament:
    """For a stored tournament, whose entrants are not in a room."""
    return Viewer(tournament).view(room)


def _entrants(tournament: Tournament, members: Mapping[int, int]) -> list[Entrant]:
    places = {who: place for place, who in enumerate(tournament.ranking(), 1)}
    rows = zip(tournament.ledger.entries, tournament.tallies, strict=True)
    return [
        Entrant(
            entry.name,
            places[who],
            members.get(who, 0),
            entry.bot,
            tally.wins,
            tally.losses,
            tally.rounds_won,
            tally.rounds_lost,
            tally.points,
            tally.knockouts,
            tally.attack,
            who not in tournament.remaining,
            entry.withdrawn,
            entry.attack_percent,
            entry.garbage_rows,
        )
        for who, (entry, tally) in enumerate(rows)
    ]


def _match(
    tournament: Tournament, fixture: Fixture, deadlines: Mapping[int, int], in_play: Collection[int]
) -> Match:
    state, winner, verdict, until = State.WAITING, None, "", 0
    if fixture.bye:
        state, winner, verdict = State.OVER, min(fixture.entrants, default=None), Verdict.BYE.value
    elif (score := tournament.results.get(fixture.id)) and score.over:
        state, winner, verdict = State.OVER, score.winner, score.verdict
    elif fixture.id in in_play:
        state = State.PLAYING
    elif fixture.id in tournament.called:
        state, until = State.CALLED, deadlines.get(fixture.id, 0)
    return Match(
        fixture.id,
        fixture.stage,
        list(fixture.players),
        tournament.score_of(fixture),
        str(state),
        winner,
        verdict,
        until,
        str(fixture.bracket),
        fixture.winner_to,
        fixture.loser_to,
    )
