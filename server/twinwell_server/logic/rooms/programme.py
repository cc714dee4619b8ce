"""What a room plays next: rounds among whoever is seated, or the matches of a tournament."""

from collections.abc import Callable
from enum import Enum, auto

from twinwell_protocol import messages as m
from twinwell_protocol.limits import MIN_SEATS
from twinwell_protocol.rounds import Placing, winners
from twinwell_protocol.text import name_key
from twinwell_protocol.tournaments import Seeding

from ...errors import RefusalError
from ..formats import tournament_of
from ..formats.ledger import Ledger
from ..ports import Filing
from ..rounds.round import Round
from ..stored import StoredRoom
from .bulletin import Bulletin
from .contest import Contest, entry_for
from .hosts import Hosts
from .roster import Lineups, Roster, can_play
from .runner import Runner, Services
from .standing import Standing

_WARNING_SECONDS = 30  # before a round starts without those who are not ready


class Phase(Enum):
    """Of a room, as one of its people finds it."""

    IDLE = auto()
    BETWEEN_MATCHES = auto()  # a tournament is under way, and they are not playing
    OTHERS_PLAYING = auto()
    PLAYING = auto()


class Programme:
    def __init__(
        self, roster: Roster, hosts: Hosts, runner: Runner, bulletin: Bulletin, shared: Services
    ) -> None:
        self.contest: Contest | None = None  # stays once finished, until the next
        self.gathering_until = 0.0  # after a restart, no round starts without those not yet back
        self._roster, self._runner, self._bulletin, self._shared = roster, runner, bulletin, shared
        self._hosts = hosts
        self._last_call: float | None = None  # when a round starts without those who are not ready
        self._warned = False

    @property
    def under_way(self) -> Contest | None:
        return self.contest if self.contest and not self.contest.tournament.finished else None

    def has_more_to_play(self, standing: Standing) -> bool:
        """In a tournament."""
        return self.contest is not None and self.contest.has_more_to_play(standing)

    def phase(self, standing: Standing) -> Phase:
        if standing.playing:
            return Phase.PLAYING
        if self.under_way:
            return Phase.BETWEEN_MATCHES
        return Phase.OTHERS_PLAYING if self._runner.in_play else Phase.IDLE

    def take_up(self, ledger: Ledger, now: float) -> None:
        self.contest = Contest(tournament_of(ledger), self._roster, self._runner, self._bulletin)
        self.contest.follow_up(now)

    def arrange(self, now: float) -> None:
        if self.contest and self.contest.tournament.ledger.format != self._roster.options.format:
            self.contest = None
            self._roster.new_match()
        if self.contest:
            self.contest.arrange(now)
        if not self.under_way:
            self._roster.arrange()

    def show_a_round(self, newcomer: Standing) -> None:
        if not self.under_way:
            self._runner.follow(newcomer, next(iter(self._runner.in_play.values()), None))

    def start_the_due(self, now: float) -> bool:
        """Whether anything happened."""
        if contest := self.under_way:
            return contest.start_the_due(now)
        if now < self.gathering_until and any(each.person.expected for each in self._roster.seated):
            return False
        started = False
        for table, lineup in self._roster.lineups.items():
            if table not in self._runner.in_play:
                present = [standing for standing in lineup if standing.person.link]
                eager = all(standing.ready and now >= standing.free_at for standing in present)
                if eager and can_play(present) and not self._waits_for_a_person(present):
                    self._start(table, present, now)
                    started = True
        return self._start_if_overdue(now) or started

    def put_off(self, seconds: float) -> None:
        self.gathering_until += seconds
        if self._last_call is not None:
            self._last_call += seconds
        if self.contest:
            self.contest.put_off(seconds)

    def start_without_stragglers(self, host: Standing, now: float) -> None:
        """The host is ready by starting."""
        if not (contest := self.under_way):
            if not (lineups := self._roster.lineups_of_the_ready(host)):
                raise RefusalError("too_few", "a round needs two ready players on different sides")
            self._start_with(lineups, now)
            return
        if contest.tournament.duels or not contest.deadlines:
            raise RefusalError("tournament", "a match starts when its players are ready")
        [match] = contest.deadlines
        lineup_of = {who: contest.standing_of(who) for who in contest.tournament.called[match]}
        ready = {who: s for who, s in lineup_of.items() if s and (s.ready or s is host)}
        if len(ready) < MIN_SEATS:
            raise RefusalError("too_few", "a round needs two ready players")
        contest.start(match, ready, now)

    def conclude_the_decided(self, snapshot: Callable[[], StoredRoom], now: float) -> None:
        for table, ended in list(self._runner.in_play.items()):
            if (placings := ended.placings) and table in self._runner.in_play:
                self._runner.take_off(table, now)
                places = {who.id: p.place for who, p in zip(ended.players, placings, strict=True)}
                contest = self.contest if ended.match is not None else None
                if not ended.fair:
                    wins = self._roster.wins_of(places)
                    result = m.Result(ended.header.number, placings, wins, void=True)
                else:
                    self._roster.adjust_handicaps(places)
                    result = (
                        contest.score(table, ended, placings)
                        if contest
                        else self._score(ended, placings, places)
                    )
                if contest:
                    contest.note_round_over(table, now)
                self._runner.conclude(ended, result, Filing(snapshot(), ended.match), now)

    def _score(self, ended: Round, placings: list[Placing], places: dict[int, int]) -> m.Result:
        won = [ended.players[seat].id for seat in winners(ended.header, placings)]
        wins = self._roster.score(places, won)
        return m.Result(ended.header.number, placings, wins, self._roster.match_over)

    def _start_if_overdue(self, now: float) -> bool:
        """A tournament is not begun so, since those left out could not join the next round."""
        roster = self._roster
        may_call = (
            not (self._runner.in_play or roster.options.tournament) and roster.is_kept_waiting
        )
        if not (lineups := roster.lineups_of_the_ready() if may_call else None):
            self._last_call, self._warned = None, False
            return False
        if self._last_call is None:
            self._last_call = now + roster.options.call_seconds
        if not self._warned and (left := self._last_call - now) <= _WARNING_SECONDS:
            self._warned = True
            self._bulletin.say(f"The round starts in {round(left)} seconds, with whoever is ready")
        if is_overdue := now >= self._last_call:
            self._start_with(lineups, now)
        return is_overdue

    def _start_with(self, lineups: Lineups, now: float) -> None:
        self._roster.seat(lineups)
        for table, lineup in lineups.items():
            self._start(table, lineup, now)

    def _waits_for_a_person(self, lineup: list[Standing]) -> bool:
        """Bots are always ready. They would start without the people, or wipe a podium at once."""
        if not self._roster.options.tournament or not all(each.person.bot for each in lineup):
            return False
        contest = self.contest
        played = contest and any(contest.entrant_of(each) is not None for each in lineup)
        return bool(played or self._hosts.owner or self._roster.was_made_by_a_person)

    def _start(self, table: int, lineup: list[Standing], now: float) -> None:
        if self._roster.options.tournament:
            self._open_tournament(lineup, now)
        else:
            self._roster.begin_round(lineup)
            self._runner.start(table, lineup, now)

    def _open_tournament(self, lineup: list[Standing], now: float) -> None:
        options, (archive, random, _) = self._roster.options, self._shared
        seeds = random.sample(lineup, len(lineup))
        if options.seeding == Seeding.RATING:
            seeds.sort(key=lambda each: -archive.rating(name_key(each.person.record_name)))
        entries = [entry_for(standing) for standing in seeds]
        number, first_to = random.randrange(1, 2**53), max(1, options.first_to)
        self._bulletin.say(f"The tournament begins: {options.tournament}, {len(entries)} entrants")
        self.take_up(Ledger(number, options.tournament, entries, first_to, options.rounds), now)
        for standing in self._roster:
            standing.watching = None
        for standing in lineup:
            # One who has to wait is called later, and readies then.
            standing.ready_since = now if standing.role is m.Role.SEATED else None
        self.start_the_due(now)
