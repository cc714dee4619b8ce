"""A room: its members' requests, and the run of rounds that they play."""

import logging
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from twinwell_engine import FPS, Handicap, Rules
from twinwell_protocol import checks
from twinwell_protocol import messages as m
from twinwell_protocol.limits import MAX_CHAT_CHARACTERS
from twinwell_protocol.rounds import Header, Placing, winners
from twinwell_protocol.text import tidy

from .. import limits
from ..history.keeper import History
from .match import Match
from .member import Member, RefusalError, Role, refusing
from .roster import Roster, can_play, seat_count
from .round import Round

log = logging.getLogger(__name__)

_LISTED_NAMES = 3
_HOST_ONLY = (m.SetHandicap, m.Configure, m.Start, m.Kick, m.HandOver)


class Services(NamedTuple):
    """What all rooms share."""

    history: History
    random: Random  # draws seeds and holes, so players must not be able to predict it
    round_numbers: Iterator[int]


def check_settings(options: m.RoomOptions, password: str) -> Rules:
    with refusing("rules"):
        rules = Rules.from_data(options.rules)
    if rules.solo_only:
        raise RefusalError("rules", "goals, dig rows and losing=never are for solo play")
    if options.teams and options.winner_stays:
        raise RefusalError("rules", "winner stays on is one against one, so it cannot have teams")
    with refusing("length"):
        checks.password(password)
    return rules


class Room:
    def __init__(self, name: str, options: m.RoomOptions, password: str, shared: Services) -> None:
        self._rules = check_settings(options, password)
        self.name = name
        self.options = options
        self.password = password
        self.roster = Roster()
        self.round: Round | None = None  # the last stays, for those who missed its result
        self.playing = False
        self.listing: m.Listing | None = None  # None while unlisted
        self._shared = shared
        self._changed = False
        self._idle_since = -limits.HOST_PATIENCE_SECONDS
        self._match = Match(self.roster)
        self._pings_due = 0.0

    def join(self, member: Member, watch: bool, team: int, now: float) -> None:
        member.role = Role.WATCHING if watch else Role.QUEUED
        member.joined_at, member.ready_since = now, None
        member.team, member.wins, member.handicap = team, 0, Handicap()
        self._tell(m.Chat(f"{member.name} joined"))
        self.roster.members.append(member)
        self.roster.arrange(self.options, now)
        member.send(self.view())
        if self.round and self.playing:
            self.round.admit(member)
        self._settle(now)
        log.info("%s joined room %s", member.name, self.name)

    def leave(self, member: Member, why: str, now: float) -> None:
        """`why` finishes a sentence that starts with their name."""
        self.roster.members.remove(member)
        self._tell(m.Chat(f"{member.name} {why}"))
        if self.round:
            self.round.leave(member, why, now)
        self._settle(now)
        log.info("%s %s (room %s)", member.name, why, self.name)

    def lose_link(self, member: Member, now: float) -> None:
        member.ready_since = None
        if self.round:
            self.round.lose_link(member)
        self._settle(now)

    def regain_link(self, member: Member, login: m.Login, now: float) -> None:
        member.send(self.view())
        if self.round:
            knows_round = login.round == self.round.header.number
            if self.playing or knows_round:
                self.round.admit(member, login.have if knows_round else ())
        self._settle(now)

    def is_playing(self, member: Member) -> bool:
        return self.round is not None and self.round.is_playing(member)

    def receive(self, member: Member, batch: m.Batch, now: float) -> None:
        if self.round and self.playing:
            self.round.receive(member, batch, now)
            if self.round.placings:
                self._settle(now)

    def tick(self, now: float) -> None:
        if self.round:
            self.round.tick(now)
            if self.playing and self.round.placings:
                self._settle(now)
        if not self.playing:
            self._start_if_all_ready(now)
        if not self.playing and (heir := self.roster.longest_kept_waiting(self._idle_since, now)):
            self._make_host(heir, now, " after a minute of waiting")
            self._changed = True
        self._publish()
        if now >= self._pings_due:
            self._pings_due = now + limits.PINGS_SECONDS
            self._tell(m.Pings([(member.id, member.ping_ms) for member in self.roster.members]))

    def authorise(self, member: Member, request: m.RoomRequest) -> None:
        for_another = isinstance(request, m.SetTeam) and request.member != member.id
        if (for_another or isinstance(request, _HOST_ONLY)) and member is not self.roster.host:
            raise RefusalError("not_host", "only the host can do that")
        if self.playing and isinstance(request, m.Configure | m.Start | m.SetTeam | m.SetHandicap):
            raise RefusalError("playing", "wait for the round to end")

    def handle(self, member: Member, request: m.RoomRequest, now: float) -> None:
        """Grant a request that `authorise` has passed. Kicks are the lobby's to carry out."""
        match request:
            case m.Say():
                self._say(member, request.text, now)
                return
            case m.Aim() if self.round:
                self.round.aim(member, request)
                return
            case m.SetReady():
                self._set_ready(member, request.ready, now)
            case m.SetWatching():
                self._set_watching(member, request.watch)
            case m.SetTeam():
                self.roster.find(request.member).team = request.team
            case m.SetHandicap():
                self._set_handicap(request)
            case m.Configure():
                self._configure(request)
            case m.Start():
                self._start_without_stragglers(now)
            case m.HandOver():
                self._make_host(self.roster.find(request.member), now)
        self._settle(now)

    def _say(self, member: Member, text: str, now: float) -> None:
        text = tidy(text)
        if len(text) > MAX_CHAT_CHARACTERS:
            raise RefusalError("length", f"a line is at most {MAX_CHAT_CHARACTERS} characters")
        if not member.chat_rate.take(now):
            raise RefusalError("rate", "too fast: chat allows five lines, then one a second")
        if text:
            self._tell(m.Chat(text, member.name))

    def _set_ready(self, member: Member, ready: bool, now: float) -> None:
        if member.role is Role.WATCHING and ready:
            raise RefusalError("watching", "take a seat first")
        if ready != member.ready and not self.is_playing(member):
            member.ready_since = now if ready else None
            seated = self.roster.seated
            if len(seated) > 1 and all(other.ready for other in seated) and not can_play(seated):
                self._tell(m.Chat("Everyone is on one team: someone must change sides"))

    def _set_watching(self, member: Member, watch: bool) -> None:
        if self.is_playing(member):
            raise RefusalError("playing", "wait for the round to end")
        if watch != (member.role is Role.WATCHING):
            self.roster.send_to_back(member, Role.WATCHING if watch else Role.QUEUED)

    def _set_handicap(self, request: m.SetHandicap) -> None:
        with refusing("rules"):
            handicap = Handicap(request.attack_percent, request.garbage_rows)
        self.roster.find(request.member).handicap = handicap

    def _configure(self, request: m.Configure) -> None:
        old, new = self.options, request.options
        self._rules = check_settings(new, request.password or "")
        self.options = new
        if request.password is not None:
            self.password = request.password
        if new == old:
            return
        self._tell(m.Chat("The host changed the rules"))
        for member in self.roster.members:
            member.ready_since = None
        self._match.change_options(old, new)

    def _make_host(self, member: Member, now: float, because: str = "") -> None:
        if member.bot:
            raise RefusalError("bot", "a bot cannot be host")
        self.roster.make_host(member, now)
        self._tell(m.Chat(f"{member.name} is now the host{because}"))

    def _start_without_stragglers(self, now: float) -> None:
        players = self.roster.willing(self.options)
        if not can_play(players):
            raise RefusalError("too_few", "a round needs two ready players on different sides")
        self.roster.seat(players, self.options)
        self._start(players, now)

    def _start_if_all_ready(self, now: float) -> None:
        present = [member for member in self.roster.seated if member.link]
        rested = now >= self._idle_since + limits.INTERMISSION_SECONDS
        if rested and all(member.ready for member in present) and can_play(present):
            self._start(present, now)

    def _start(self, players: list[Member], now: float) -> None:
        self._match.begin_round()
        for member in players:
            member.ready_since = None
        number, random = next(self._shared.round_numbers), self._shared.random
        entrants = [member.player() for member in players]
        header = Header(number, random.randrange(1, 2**31 - 1), self._rules.to_data(), entrants)
        self.round = Round(header, players, self.options.pause, random, now)
        self.playing = self._changed = True
        for member in self.roster.members:
            if member.link:
                self.round.admit(member)
        log.info("round %d started in room %s: %s", number, self.name, _names(players))

    def _conclude(self, ended: Round, placings: list[Placing], now: float) -> None:
        self.playing, self._idle_since = False, now
        won = [ended.players[seat] for seat in winners(ended.header, placings)]
        wins = self._match.score(ended.players, placings, won, self.options)
        number = ended.header.number
        ended.announce(m.Result(number, placings, wins, self._match.over))
        replay = ended.replay(placings)
        self._shared.history.record(replay, [p.owner for p in ended.players], ended.announce)
        outcome = f"won by {_names(won)}" if won else "drawn"
        log.info("round %d in room %s %s in %d s", number, self.name, outcome, replay.frames // FPS)

    def _settle(self, now: float) -> None:
        """Follow up on whatever has just changed."""
        if self.playing and self.round and self.round.placings:
            self._conclude(self.round, self.round.placings, now)
        self.roster.arrange(self.options, now)
        if not self.playing:
            self._start_if_all_ready(now)
        self._changed = True
        if len(self.roster.members) <= limits.SMALL_ROOM:
            self._publish()

    def _publish(self) -> None:
        if not self._changed:
            return
        self._changed = False
        self._tell(self.view())
        seated = self.roster.seated
        listing = m.Listing(
            self.name,
            self._rules.preset + ("+" if "," in str(self._rules) else ""),
            len(seated),
            seat_count(self.options),
            [member.name for member in seated[:_LISTED_NAMES]],
            len(self.roster.members) - len(seated),
            self.playing,
            bool(self.password),
        )
        self.listing = None if self.options.unlisted else listing

    def view(self) -> m.RoomView:
        host = self.roster.host.id if self.roster.host else 0
        views = [member.view() for member in self.roster.members]
        return m.RoomView(self.name, self.options, host, views, self.playing, bool(self.password))

    def _tell(self, message: m.Message) -> None:
        for member in self.roster.members:
            member.send(message)


def _names(members: Sequence[Member]) -> str:
    return ", ".join(member.name for member in members)
