"""What a room plays next: rounds among whoever is seated, or the matches of a tournament."""

from collections.abc import Callable
from enum import Enum, auto

from twinwell_protocol import messages as m
from twinwell_protocol.formats import traits_of
from twinwell_protocol.rounds import Placing, winners
from twinwell_protocol.tournaments import Seeding

from ....errors import RefusalError
from ...formats import tournament_of
from ...formats.ledger import Ledger
from ...ports import MatchPart, Services
from ...rounds.round import Round
from ...stored import StoredRoom
from ..members import tonight
from ..members.hosts import Hosts
from ..members.member import Member
from ..members.news import News
from ..members.roster import Roster, can_play
from .match_records import tally_as_match
from .room_rounds import RoomRounds
from .tournament_organiser import TournamentOrganiser, entry_for

_WARNING_SECONDS = 30  # before a round starts without those who are not ready


class Phase(Enum):
    """Of a room, as one of its people finds it."""

    IDLE = auto()
    BETWEEN_MATCHES = auto()  # a tournament is under way, and they are not playing
    OTHERS_PLAYING = auto()
    PLAYING = auto()


class Schedule:
    def __init__(
        self, roster: Roster, hosts: Hosts, rounds: RoomRounds, news: News, shared: Services
    ) -> None:
        self.organiser: TournamentOrganiser | None = None  # stays once finished, until the next
        self.gathering_until = 0.0  # after a restart, no round starts without those not yet back
        self._roster, self._rounds, self._news, self._shared = roster, rounds, news, shared
        self._hosts = hosts
        self._last_call: float | None = None  # when a round starts without those who are not ready
        self._warned = False

    @property
    def under_way(self) -> TournamentOrganiser | None:
        return self.organiser if self.organiser and not self.organiser.tournament.finished else None

    @property
    def tournament_id(self) -> int:
        return self.organiser.tournament.ledger.id if self.organiser else 0

    @property
    def entered(self) -> list[int]:
        """The numbers of the members in its tournament, finished or not."""
        entries = self.organiser.tournament.ledger.entries if self.organiser else ()
        return [entry.who for entry in entries]

    def has_more_to_play(self, member: Member) -> bool:
        """In a tournament."""
        return self.organiser is not None and self.organiser.has_more_to_play(member)

    def phase(self, member: Member) -> Phase:
        if member.playing:
            return Phase.PLAYING
        if self.under_way:
            return Phase.BETWEEN_MATCHES
        return Phase.OTHERS_PLAYING if self._rounds.in_play else Phase.IDLE

    def take_up(self, ledger: Ledger, now: float) -> None:
        self.organiser = TournamentOrganiser(
            tournament_of(ledger), self._roster, self._rounds, self._news
        )
        self.organiser.follow_up(now)

    def arrange(self, now: float) -> None:
        format = self._roster.options.format
        if self.organiser and self.organiser.tournament.ledger.format != format:
            self.organiser = None
            self._roster.new_match()
        if self.organiser:
            self.organiser.arrange(now)
        if not self.under_way:
            self._roster.arrange()
            if not self._roster.contenders:
                for member in self._roster:
                    member.stop_running_on()

    def start_the_due(self, now: float) -> bool:
        """Start every round that is due. Returns whether anything happened."""
        if organiser := self.under_way:
            return organiser.start_the_due(now)
        if self._rounds.in_play:
            return False
        seated = self._roster.seated
        if now < self.gathering_until and any(each.person.expected for each in seated):
            return False
        if contenders := self._roster.contenders:
            awaited, lineup = contenders, self._roster.lineup_of_the_ready()
        else:
            awaited = lineup = [member for member in seated if member.person.link]
        all_ready = all(member.may_start(now) for member in awaited)
        if all_ready and can_play(lineup) and not self._waits_for_a_person(lineup):
            self._start(lineup, now)
            return True
        return self._give_up_on_the_gone(contenders, now) or self._start_if_overdue(now)

    def put_off(self, seconds: float) -> None:
        self.gathering_until += seconds
        if self._last_call is not None:
            self._last_call += seconds
        for member in self._roster.everyone():
            if member.runs_on_at is not None:
                member.runs_on_at += seconds
            if member.awaited_until is not None:
                member.awaited_until += seconds
        if self.organiser:
            self.organiser.put_off(seconds)

    def start_without_stragglers(self, host: Member, now: float) -> None:
        """The host counts as ready."""
        if organiser := self.under_way:
            organiser.start_without_stragglers(host, now)
        elif lineup := self._roster.lineup_of_the_ready(host):
            self._start(lineup, now)
        else:
            raise RefusalError("too_few", "a round needs two ready players on different sides")

    def conclude_the_decided(self, snapshot: Callable[[], StoredRoom], now: float) -> None:
        for match, ended in list(self._rounds.in_play.items()):
            # One match's result may have called off the round of another.
            if ended.placings and match in self._rounds.in_play:
                self._rounds.take_off(match, now)
                result, part = self._score(ended, ended.placings)
                if part and not part.match.over and (idle := self._rounds.run_on(ended, now)):
                    self._news.say(f"The match is held: {', '.join(idle[:8])} placed no piece")
                if self.organiser and match is not None:
                    self.organiser.note_round_over(match, now)
                self._rounds.conclude(ended, result, snapshot(), part, now)

    def _score(self, ended: Round, placings: list[Placing]) -> tuple[m.Result, MatchPart | None]:
        roster, number = self._roster, ended.header.number
        places = {who.id: p.place for who, p in zip(ended.players, placings, strict=True)}
        if not ended.fair:
            return m.Result(number, placings, roster.wins_of(places), void=True), None
        roster.adjust_handicaps(places)
        seats = winners(ended.header, placings)
        numbers = {ended.members[seat] for seat in seats}
        won = [each for each in roster.everyone() if each.number in numbers]
        tonight.note_round(roster, ended.header, placings, self._shared.archive.date())
        if self.organiser and ended.match is not None:
            wins, part = self.organiser.score(ended.match, ended, placings)
            is_duel = not traits_of(roster.options.format).for_points
            tonight.credit(won, took_a_match=is_duel and part.match.over)  # as played, not as ruled
            return m.Result(number, placings, wins, part.match.over), part
        roster.score(places, [ended.players[seat].id for seat in seats])
        tonight.credit(won, took_a_match=roster.match_over)
        result = m.Result(number, placings, roster.wins_of(places), roster.match_over)
        if not roster.options.first_to:
            return result, None
        roster.match_id = roster.match_id or self._shared.random.randrange(1, 2**53)
        roster.match_rounds += 1
        return result, MatchPart(tally_as_match(roster), roster.match_rounds, ended.members)

    def _give_up_on_the_gone(self, contenders: list[Member], now: float) -> bool:
        gone = [x for x in contenders if x.awaited_until is not None and now >= x.awaited_until]
        for member in gone:
            member.awaited_until = None
        return bool(gone)

    def _start_if_overdue(self, now: float) -> bool:
        """Start without stragglers after `call_seconds`. Not a tournament: they would miss it."""
        roster = self._roster
        may_call = not roster.options.tournament and roster.is_kept_waiting
        if not (may_call and (lineup := roster.lineup_of_the_ready())):
            self._last_call, self._warned = None, False
            return False
        if self._last_call is None:
            self._last_call = now + roster.options.call_seconds
        if not self._warned and (left := self._last_call - now) <= _WARNING_SECONDS:
            self._warned = True
            self._news.say(f"The round starts in {round(left)} seconds, with whoever is ready")
        if is_overdue := now >= self._last_call:
            self._start(lineup, now)
        return is_overdue

    def _waits_for_a_person(self, lineup: list[Member]) -> bool:
        """Bots alone may not open a person's tournament: always ready, they would start at once."""
        if not self._roster.options.tournament or not all(each.person.bot for each in lineup):
            return False
        played = any(each.number in self.entered for each in lineup)
        return bool(played or self._hosts.owner or self._roster.was_made_by_a_person)

    def _start(self, lineup: list[Member], now: float) -> None:
        self._last_call, self._warned = None, False
        self._roster.seat(lineup)
        if self._roster.options.tournament:
            self._open_tournament(lineup, now)
        else:
            self._roster.begin_round(lineup)
            self._rounds.start(lineup, now)

    def _open_tournament(self, lineup: list[Member], now: float) -> None:
        options, (archive, random, _) = self._roster.options, self._shared
        seeds = random.sample(lineup, len(lineup))
        if options.seeding == Seeding.RATING:
            seeds.sort(key=lambda each: -archive.records.rating(each.person.record_name))
        entries = [entry_for(member) for member in seeds]
        number, first_to = random.randrange(1, 2**53), max(1, options.first_to)
        self._news.say(f"The tournament begins: {options.tournament}, {len(entries)} entrants")
        terms = options.tournament, entries, first_to, options.rounds
        self.take_up(Ledger(number, *terms, win_by=options.win_by), now)
        for member in self._roster:
            member.watching = None
        for member in lineup:
            # One who has to wait is called later, and readies then.
            member.ready_since = now if member.role is m.Role.SEATED else None
        self.start_the_due(now)
