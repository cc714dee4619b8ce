"""What all tournaments share: calling matches, taking in results, and the host's corrections."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from twinwell_protocol.formats import traits_of
from twinwell_protocol.limits import MAX_ENTRANTS
from twinwell_protocol.matches import takes_the_match
from twinwell_protocol.tournaments import Bracket, Verdict

from .ledger import Entry, Ledger, Score, Showings

NO_SHOWS_ALLOWED = 1  # in a row; with the next, they are withdrawn


class CorrectionError(ValueError):
    """A correction that the tournament cannot take. The message says why."""


class Fixture(NamedTuple):
    """A match's place in the plan. A player is None while unknown, or if it is a bye."""

    id: int
    stage: int
    players: tuple[int | None, ...]
    bracket: Bracket = Bracket.MAIN
    winner_to: int | None = None
    loser_to: int | None = None
    bye: bool = False

    @property
    def entrants(self) -> tuple[int, ...]:
        return tuple(who for who in self.players if who is not None)


@dataclass(slots=True)
class Tally:
    wins: int = 0
    losses: int = 0
    rounds_won: int = 0
    rounds_lost: int = 0
    points: int = 0
    knockouts: int = 0
    attack: int = 0


class Tournament(ABC):
    """After every change, all of its attributes follow from the ledger.

    The methods here suit matches of two; `Points` replaces those that do not suit it.
    """

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.traits = traits_of(ledger.format)
        self.duels = not self.traits.for_points
        self.fixtures: dict[int, Fixture] = {}  # by id, in the order in which to play them
        self.called: dict[int, tuple[int, ...]] = {}  # the players of each match that is up
        self.remaining: set[int] = set()  # the entrants with something left to play
        self.tallies: list[Tally] = []  # by entrant
        self.results: dict[int, Score] = {}  # by match, as they count in the tallies
        self._settle()

    @abstractmethod
    def _lay_out(self) -> dict[int, Fixture]: ...

    @abstractmethod
    def _merit(self, tallies: Sequence[Tally]) -> Sequence[tuple[float, ...]]:
        """By entrant: the higher, the better their place. Seeds settle what is left."""

    @property
    def finished(self) -> bool:
        return self.ledger.finished

    @property
    def latest(self) -> int | None:
        """The match with the newest result that can be undone."""
        by_order = {each.order: match for match, each in self.ledger.scores.items() if each.order}
        return by_order[max(by_order)] if by_order else None

    def score_of(self, fixture: Fixture) -> list[int]:
        score = self.results.get(fixture.id)
        return [score.round_winners.count(who) for who in score.players] if score else [0, 0]

    def ranking(self) -> list[int]:
        """The entrants, best first."""
        merit, entries = self._merit(self.tallies), self.ledger.entries
        best_first = sorted(range(len(merit)), key=lambda who: (merit[who], -who), reverse=True)
        return sorted(best_first, key=lambda who: entries[who].withdrawn)

    def record(self, match: int, showings: Showings) -> None:
        """Take in a round of a match that is called."""
        for showing in showings:
            self.amend(showing.entrant, no_shows=0)
        self._write(match, self._with_round(match, showings))
        self._settle()

    def forfeit(self, match: int, absent: Collection[int]) -> None:
        """Settle a called match that the `absent` did not come to."""
        self._rule(match, self._left_standing(self.called[match], absent), Verdict.NO_SHOW)
        self.note_no_shows(absent)

    def note_no_shows(self, absent: Collection[int]) -> None:
        for who in absent:
            no_shows = self.ledger.entries[who].no_shows + 1
            self.amend(who, no_shows=no_shows, withdrawn=no_shows > NO_SHOWS_ALLOWED)
        self._settle()

    def amend(self, entrant: int, **changes: object) -> None:
        self.ledger.entries[entrant] = replace(self.ledger.entries[entrant], **changes)

    def has_room(self, in_play: Collection[int]) -> bool:
        return not self.finished and len(self.ledger.entries) < MAX_ENTRANTS

    def add(self, entry: Entry, in_play: Collection[int]) -> None:
        if not self.has_room(in_play):
            raise CorrectionError("this tournament has no place left for a late arrival")
        self._make_place(len(self.ledger.entries), in_play)
        self.ledger.entries.append(entry)
        self._settle()

    def withdraw(self, entrant: int) -> None:
        if entrant not in self.remaining:
            raise CorrectionError("they have nothing left to play")
        self.amend(entrant, withdrawn=True)
        self._settle()

    def reinstate(self, entrant: int, in_play: Collection[int]) -> None:
        """They get back the matches that they lost by being withdrawn."""
        if not self.ledger.entries[entrant].withdrawn:
            raise CorrectionError("they are in the tournament already")
        walkovers = [
            match
            for match, score in self.ledger.scores.items()
            if score.verdict == Verdict.WALKOVER and entrant in score.players
        ]
        if any(self._has_consequences(match, in_play) for match in walkovers):
            raise CorrectionError("matches that followed have begun; they would have to be undone")
        self.amend(entrant, withdrawn=False, no_shows=0)
        for match in walkovers:
            self._reopen(match, self.ledger.scores[match].rounds)
        self._settle()

    def award(self, match: int, entrant: int) -> None:
        if not self.duels:
            raise CorrectionError("a round for points cannot be awarded, but it can be replayed")
        if entrant not in self._playable(match).entrants:
            raise CorrectionError("they are not in that match")
        self._check_not_withdrawn([entrant])
        self._rule(match, entrant, Verdict.AWARDED)
        self._settle()

    def replay(self, match: int) -> None:
        fixture = self._playable(match)
        self._check_not_withdrawn(fixture.entrants if self.duels else ())
        self.ledger.stopped = False
        self._reopen(match, ())
        self._settle()

    def undo(self, match: int) -> None:
        if not (score := self.ledger.scores.get(match)):
            raise CorrectionError("that match has no result to undo")
        self._check_not_withdrawn(score.players if self.duels else ())
        if score.verdict == Verdict.NO_SHOW:
            for who in score.players:
                self.amend(who, no_shows=0)
        self.ledger.stopped = False
        self._reopen(match, score.rounds if score.verdict else score.rounds[:-1])
        self._settle()

    def stop(self) -> None:
        if self.finished:
            raise CorrectionError("the tournament is over already")
        self.ledger.stopped = True
        self._settle()

    def _make_place(self, entrant: int, in_play: Collection[int]) -> None:
        """For a late arrival, if the plan does not follow from the number of entrants alone."""
        return

    def _left_standing(self, players: Sequence[int], absent: Collection[int]) -> int | None:
        """Who wins a match that is not played."""
        present = [who for who in players if who not in absent]
        return present[0] if present else None

    def _results(self) -> dict[int, Score]:
        return dict(self.ledger.scores)

    def _margins(self) -> list[tuple[int, int]]:
        """By entrant: rounds won less rounds lost, and attack.

        Neither counts against someone who has missed a match, since not everyone got to play them.
        """
        leavers = self._withdrawn() | {
            who
            for score in self.results.values()
            if score.verdict == Verdict.NO_SHOW
            for who in score.players
            if who != score.winner
        }
        rounds = [tally.rounds_won - tally.rounds_lost for tally in self.tallies]
        attacks = [tally.attack for tally in self.tallies]
        for score in self.results.values() if leavers else ():
            for (who, _, attack), rival in zip(score.totals, score.players[::-1], strict=True):
                if rival in leavers:
                    rounds[who] -= score.round_winners.count(who) - score.round_winners.count(rival)
                    attacks[who] -= attack
        return list(zip(rounds, attacks, strict=True))

    def _count(self, score: Score, sign: int) -> None:
        """Add it to the tallies, or with a sign of -1 take it out."""
        for who in score.players:
            tally, won = self.tallies[who], score.round_winners.count(who)
            tally.rounds_won += sign * won
            tally.rounds_lost += sign * (len(score.round_winners) - won)
            if score.winner == who:
                tally.wins += sign
            elif score.over:
                tally.losses += sign

    def _with_round(self, match: int, showings: Showings) -> Score:
        return self._judged(self.called[match], (*self._rounds(match), showings))

    def _judged(self, players: tuple[int, ...], rounds: tuple[Showings, ...]) -> Score:
        winners = Score(players, rounds).round_winners
        won, ledger = winners.count(winners[-1]) if winners else 0, self.ledger
        over = takes_the_match(won, [len(winners) - won], ledger.first_to, ledger.win_by)
        return Score(players, rounds, over, winners[-1] if over else None)

    def _rounds(self, match: int) -> tuple[Showings, ...]:
        return self.ledger.scores[match].rounds if match in self.ledger.scores else ()

    def _rule(self, match: int, winner: int | None, verdict: Verdict) -> None:
        players = self.fixtures[match].entrants
        self._write(match, Score(players, self._rounds(match), True, winner, verdict.value))

    def _reopen(self, match: int, rounds: tuple[Showings, ...]) -> None:
        score = self.ledger.scores.pop(match, None)
        if score and rounds:
            judged = self._judged(score.players, rounds)
            self.ledger.scores[match] = replace(judged, order=score.order)

    def _write(self, match: int, score: Score) -> None:
        scores = self.ledger.scores
        # A walkover gets no `order`, since it cannot be undone by itself.
        if score.verdict != Verdict.WALKOVER:
            score = replace(score, order=1 + max((s.order for s in scores.values()), default=0))
        scores[match] = score

    def _playable(self, match: int) -> Fixture:
        fixture = self.fixtures.get(match)
        if fixture is None or None in fixture.players:
            raise CorrectionError("there is no such match, or its players are not known yet")
        return fixture

    def _check_not_withdrawn(self, entrants: Collection[int]) -> None:
        for who in entrants:
            if (entry := self.ledger.entries[who]).withdrawn:
                raise CorrectionError(f"{entry.name} was withdrawn; add them back first")

    def _has_consequences(self, match: int, in_play: Collection[int]) -> bool:
        """Whether anything has happened in a match that this one leads to."""
        later, seen = [self.fixtures[match]], set()
        for fixture in later:
            for each in (fixture.winner_to, fixture.loser_to):
                if each is not None and each not in seen:
                    seen.add(each)
                    later.append(self.fixtures[each])
        scores = [self.ledger.scores[each] for each in seen & self.ledger.scores.keys()]
        played = any(score.rounds or score.verdict != Verdict.WALKOVER for score in scores)
        return played or not seen.isdisjoint(in_play)

    def _settle(self) -> None:
        self.fixtures = self._lay_out()
        while self._give_walkovers():
            self.fixtures = self._lay_out()
        unplayed = [] if self.ledger.stopped else self._unplayed()
        self.remaining = {who for each in unplayed for who in each.players if who is not None}
        self.remaining -= self._withdrawn()
        self._call([fixture for fixture in unplayed if None not in fixture.players])
        self.ledger.finished = not self.called
        self._recount()

    def _recount(self) -> None:
        """Only what has changed, since a round robin has up to 2,016 matches."""
        self.tallies += (Tally() for _ in self.ledger.entries[len(self.tallies) :])
        old, new = self.results, self._results()
        for sign, these, those in ((-1, old, new), (1, new, old)):
            for score in [each for match, each in these.items() if those.get(match) is not each]:
                self._count(score, sign)
                for who, knockouts, attack in score.totals:
                    self.tallies[who].knockouts += sign * knockouts
                    self.tallies[who].attack += sign * attack
        self.results = new

    def _withdrawn(self) -> set[int]:
        return {who for who, entry in enumerate(self.ledger.entries) if entry.withdrawn}

    def _unplayed(self) -> list[Fixture]:
        over = {match for match, score in self.ledger.scores.items() if score.over}
        return [each for each in self.fixtures.values() if not each.bye and each.id not in over]

    def _give_walkovers(self) -> bool:
        if not (withdrawn := self._withdrawn()):
            return False
        lost = [
            fixture
            for fixture in self._unplayed()
            if not withdrawn.isdisjoint(fixture.players) and None not in fixture.players
        ]
        for fixture in lost:
            winner = self._left_standing(fixture.entrants, withdrawn)
            self._rule(fixture.id, winner, Verdict.WALKOVER)
        return bool(lost)

    def _call(self, playable: list[Fixture]) -> None:
        """Call as many as can play at once: those called already, those begun, then the rest."""
        called, begun = set(self.ledger.called), self.ledger.scores
        playable.sort(key=lambda fixture: (fixture.id not in called, fixture.id not in begun))
        busy: set[int | None] = set()
        self.called = {}
        for fixture in playable:
            if busy.isdisjoint(fixture.players):
                busy.update(fixture.players)
                self.called[fixture.id] = fixture.entrants
        self.ledger.called = list(self.called)
