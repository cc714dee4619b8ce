"""A tournament in a room: calling its players, starting their rounds, and no-shows."""

from collections.abc import Iterable
from dataclasses import asdict

from twinwell_protocol import messages as m
from twinwell_protocol.limits import MAX_CALL_SECONDS, MIN_SEATS
from twinwell_protocol.messages import Role
from twinwell_protocol.rounds import Placing
from twinwell_protocol.tournaments import Verdict
from twinwell_protocol.track import Track

from ....errors import RefusalError
from ...formats.ledger import Entry, Showing
from ...formats.tournament import Tournament
from ...formats.view import Viewer
from ...ports import MatchPart
from ...rounds.round import Round
from ..members.member import Member
from ..members.news import News
from ..members.roster import Roster
from .match_records import TournamentMatches
from .room_rounds import RoomRounds

_PODIUM = ("1st", "2nd", "3rd")


def entry_for(member: Member) -> Entry:
    person, handicap = member.person, member.handicap
    figures = handicap.attack_percent, handicap.garbage_rows
    return Entry(member.number, person.name, person.bot, *figures)


def _showing(entrant: int, placing: Placing, track: Track) -> Showing:
    biggest_attack = max((lines for _, lines in track.attacks), default=0)
    totals = placing.knockouts, placing.attack, placing.received
    return Showing(entrant, placing.place, *totals, biggest_attack, track.longest_combo)


class TournamentOrganiser:
    def __init__(
        self, tournament: Tournament, roster: Roster, rounds: RoomRounds, news: News
    ) -> None:
        self.tournament = tournament
        self.deadlines: dict[int, float] = {}  # by match, for those called and not in play
        self.in_play: dict[int, list[int]] = {}  # by match: the entrants of its round, by seat
        self._roster, self._rounds, self._news = roster, rounds, news
        self._viewer = Viewer(tournament)
        self._matches = TournamentMatches(tournament)
        self._running_on: dict[int, tuple[int, ...]] = {}  # by match: its players, between rounds
        self._present: dict[int, Member] = {}  # by entrant
        self._announced: dict[int, tuple[int, ...]] = {}  # the calls, by match
        self._end_announced = tournament.finished
        self._on_a_break = False  # a call has run out with nobody waiting

    @property
    def awaited(self) -> set[Member]:
        """Those who are called, and whose round has yet to start."""
        return {each for match in self.deadlines for each in self._lineup(match).values()}

    def entrant_of(self, member: Member) -> int | None:
        entries = enumerate(self.tournament.ledger.entries)
        return next((who for who, entry in entries if entry.who == member.number), None)

    def has_more_to_play(self, member: Member) -> bool:
        return self.entrant_of(member) in self.tournament.remaining

    def names(self, entrants: Iterable[int]) -> list[str]:
        return [self.tournament.ledger.entries[who].name for who in entrants]

    def view(self, room: str) -> m.Tournament:
        members = {who: member.person.id for who, member in self._present.items()}
        deadlines = {match: m.milliseconds(until) for match, until in self.deadlines.items()}
        return self._viewer.view(room, members, deadlines, self.in_play)

    def arrange(self, now: float) -> None:
        """Bring the room into line with the tournament."""
        tournament = self.tournament
        by_number = {member.number: member for member in self._roster}
        entries = enumerate(tournament.ledger.entries)
        self._present = {who: by_number[e.who] for who, e in entries if e.who in by_number}
        self._call(now)
        if tournament.finished and not self._end_announced:
            self._announce_end()
        self._end_announced = tournament.finished
        if not tournament.finished:
            seated = {each for match in tournament.called for each in self._lineup(match).values()}
            for member in self._roster:
                if member.role is not Role.WATCHING:
                    member.role = Role.SEATED if member in seated else Role.QUEUED

    def follow_up(self, now: float, touched: int | None = None) -> None:
        """After any change to the tournament. A round that no longer fits it is called off."""
        tournament = self.tournament
        entries = tournament.ledger.entries
        for match, seats in list(self.in_play.items()):
            players = tournament.called.get(match, ())
            fits = all(who in players or entries[who].withdrawn for who in seats)
            if match == touched or not players or not fits:
                del self.in_play[match]
                self._rounds.call_off(match, now)
        if touched is not None:
            self.deadlines.pop(touched, None)
        for match, players in list(self._running_on.items()):
            called = tournament.called.get(match)
            if match == touched or not called or (tournament.duels and called != players):
                for who in self._present.keys() & self._running_on.pop(match):
                    self._present[who].stop_running_on()
        for changed in self._matches.changed():
            self._rounds.keep_match(changed)
        tallies = tournament.tallies
        wins = {entry.who: tally.wins for entry, tally in zip(entries, tallies, strict=True)}
        for member in self._roster.everyone():
            member.wins = wins.get(member.number, 0)
        self._news.tournament_changed = True
        self.arrange(now)

    def start_the_due(self, now: float) -> bool:
        """Start each match whose players are ready, and settle those past their deadline."""
        changed = False
        if self._on_a_break and self._anyone_is_waiting():
            self._on_a_break = False
            self.give_time(now)
        for match in list(self.deadlines):
            if match not in self.deadlines:
                continue  # a no-show in an earlier one has settled it
            ready = {who: each for who, each in self._lineup(match).items() if each.ready}
            if len(ready) == len(self.tournament.called[match]):
                if all(member.may_start(now) for member in ready.values()):
                    self._start(match, ready, now)
                    changed = True
            elif now >= self.deadlines[match]:
                self._give_up_waiting(match, ready, now)
                changed = True
        return changed

    def score(
        self, match: int, ended: Round, placings: list[Placing]
    ) -> tuple[list[int], MatchPart]:
        """Returns the wins by seat, too."""
        tournament, seats = self.tournament, self.in_play[match]
        tournament.record(match, tuple(map(_showing, seats, placings, ended.tracks)))
        self._announce_winner(match)
        stored, number = self._matches.after_round(match)
        members = [tournament.ledger.entries[who].who for who in seats]
        if not stored.over:
            following = match if tournament.duels else next(iter(tournament.called))
            self._running_on[following] = tournament.called[following]
        return [stored.players[who].wins for who in members], MatchPart(stored, number, members)

    def note_round_over(self, match: int, now: float) -> None:
        """If the round was not scored, its match is called again."""
        del self.in_play[match]
        self.follow_up(now)

    def withdraw(self, entrant: int, now: float) -> None:
        self.tournament.withdraw(entrant)
        self._news.say(f"{self.names([entrant])[0]} is withdrawn")
        member = self._present.get(entrant)
        in_play = member.round.match if member and member.round and member.playing else None
        self.follow_up(now, touched=in_play)  # nobody wins a round by having a rival taken out

    def start_without_stragglers(self, host: Member, now: float) -> None:
        if self.tournament.duels or not self.deadlines:
            raise RefusalError("tournament", "a match starts when its players are ready")
        [match] = self.deadlines
        lineup = self._lineup(match)
        ready = {who: each for who, each in lineup.items() if each.ready or each is host}
        if len(ready) < MIN_SEATS:
            raise RefusalError("too_few", "a round needs two ready players")
        self._start(match, ready, now)

    def extend(self, match: int, seconds: float, now: float) -> None:
        self.deadlines[match] = min(self.deadlines[match] + seconds, now + MAX_CALL_SECONDS)
        self._news.tournament_changed = True

    def give_time(self, now: float) -> None:
        """Every call has its whole time again, or more if the host had extended it."""
        least = now + self._roster.options.call_seconds
        self.deadlines = {match: max(until, least) for match, until in self.deadlines.items()}
        self._news.tournament_changed = True

    def put_off(self, seconds: float) -> None:
        self.deadlines = {match: until + seconds for match, until in self.deadlines.items()}
        self._news.tournament_changed = True

    def _name_for(self, entrant: int, member: Member) -> str:
        """The player's own and not their second window's, unless both windows have entered."""
        entries, person = self.tournament.ledger.entries, member.person
        others = (each.name for who, each in enumerate(entries) if who != entrant)
        return person.name if person.record_name in others else person.record_name

    def _start(self, match: int, lineup: dict[int, Member], now: float) -> None:
        del self.deadlines[match]
        self._running_on.pop(match, None)
        self.in_play[match] = list(lineup)
        for who, member in lineup.items():
            self.tournament.amend(who, name=self._name_for(who, member), **asdict(member.handicap))
        self._rounds.start(list(lineup.values()), now, match)
        self._news.tournament_changed = True

    def _announce_winner(self, match: int) -> None:
        score = self.tournament.ledger.scores[match]
        if score.winner is not None and self.tournament.duels:
            [loser] = [who for who in score.players if who != score.winner]
            won, lost = (score.round_winners.count(who) for who in (score.winner, loser))
            how = f"{won}-{lost}" if score.verdict == Verdict.PLAYED else f"({score.verdict})"
            self._news.say(f"{' beat '.join(self.names([score.winner, loser]))} {how}")

    def _lineup(self, match: int) -> dict[int, Member]:
        present = self._present
        return {who: present[who] for who in self.tournament.called[match] if who in present}

    def _call(self, now: float) -> None:
        called, seconds = self.tournament.called, self._roster.options.call_seconds
        duels = self.tournament.duels
        for match, players in called.items():
            if match not in self._announced or (duels and self._announced[match] != players):
                self.deadlines.pop(match, None)
                what = " v ".join(self.names(players)) if duels else f"Round {match + 1}"
                for member in self._lineup(match).values():
                    if not member.ready or match not in self._running_on:
                        member.person.send(m.Chat(f"{what} is up: ready within {seconds} seconds"))
        self._announced = dict(called)
        waiting = [match for match in called if match not in self.in_play]
        self.deadlines = {match: self.deadlines.get(match, now + seconds) for match in waiting}

    def _anyone_is_waiting(self) -> bool:
        hopeful = (each for who, each in self._present.items() if who in self.tournament.remaining)
        if not self.awaited and not self.in_play:  # all who are called have left
            return any(member.person.link for member in hopeful)
        return any(member.ready or member.playing for member in hopeful)

    def _give_up_waiting(self, match: int, ready: dict[int, Member], now: float) -> None:
        tournament = self.tournament
        if not self._anyone_is_waiting():
            if not self._on_a_break:
                self._news.say("Nobody is ready, so this is a break until someone is")
            self._on_a_break = True
            self.give_time(now)
            return
        absent = [who for who in tournament.called[match] if who not in ready]
        gone = [who for who in absent if who not in self._present]
        if tournament.duels and gone:
            absent = gone  # whoever stayed in the room beats one who did not
        self._news.say(f"Not ready in time: {', '.join(self.names(absent[:8]))}")
        if len(ready) >= MIN_SEATS:
            self._start(match, ready, now)
            tournament.note_no_shows(absent)
        else:
            tournament.forfeit(match, absent)
            self._announce_winner(match)
        if withdrawn := [who for who in absent if tournament.ledger.entries[who].withdrawn]:
            self._news.say(f"Withdrawn after two no-shows: {', '.join(self.names(withdrawn[:8]))}")
        self.follow_up(now)

    def _announce_end(self) -> None:
        for member in self._roster:
            member.ready_since = None
        tournament = self.tournament
        if tournament.duels and (final := tournament.latest) is not None:
            fixture = tournament.fixtures[final]
            names, figures = self.names(fixture.entrants), tournament.score_of(fixture)
            self._roster.note_match(zip(names, figures, strict=True))
        elif not tournament.duels:
            rows = zip(tournament.ledger.entries, tournament.tallies, strict=True)
            self._roster.note_match((entry.name, tally.points) for entry, tally in rows)
        best = self.names(tournament.ranking())
        podium = ", ".join(f"{place} {name}" for place, name in zip(_PODIUM, best, strict=False))
        self._news.say(f"The tournament is over: {podium}")
        for award in self._viewer.awards():
            self._news.say(f"{award.title}: {self.names([award.entrant])[0]}, {award.feat}")
