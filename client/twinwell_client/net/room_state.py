"""The second layer of a session: where we are and as whom, and how a new link gets us back."""

from collections import deque
from collections.abc import Container

from msgspec.structs import replace

from twinwell_engine import Rules
from twinwell_protocol import messages as m
from twinwell_protocol.limits import DEFAULT_ROOM
from twinwell_protocol.text import name_key
from twinwell_protocol.tournaments import Match, State

from .chat import Chat
from .events import Called, Entered, SessionEvent, Trouble
from .link_state import LinkState
from .records import Question, Records
from .round import LiveRound
from .tournament import entrant_of, open_matches

_EVENTS = 100


class RoomState(LinkState):
    def __init__(
        self, name: str, join: m.Join | None, *, insists: bool, ready: bool, bot: bool
    ) -> None:
        super().__init__()
        self.name = name  # the server may change it
        self.record_name = name  # under which our rounds count
        self.held_name = ""  # the one that we asked for, if it is another player's
        self.claim: m.ClaimState | None = None  # ours, to the name that is held
        self.asked_to_sign_in = False  # as a player of another device, by a key or a claim
        self.id = 0
        self.joining = join  # the room we are in, or on our way to
        self.room: m.RoomView | None = None
        self.round: LiveRound | None = None  # stays after its result, until the next
        self.tournament: m.Tournament | None = None  # always whole; stays once it is finished
        self.entrant: int | None = None  # ours, in the tournament
        self.match: Match | None = None  # ours, while it is called or being played
        self.watching: int | None = None  # the match that we asked to `Watch`
        self.bans: list[m.Ban] | None = None  # the room's, once the host has asked
        self.chat = Chat(self.send)
        self.records = Records(self.send)
        self.events: deque[SessionEvent] = deque(maxlen=_EVENTS)  # for the caller to take
        self._ready_on_arrival, self._insists, self._bot = ready, insists, bot
        self.given_password = ""  # for a room, in the last request that had one
        self._passwords: dict[str, str] = {}  # right room passwords, by the pass for each
        self._round_at_login: LiveRound | None = None  # whose streams we said that we have
        self._removed = False  # from the last room that we were in

    @property
    def me(self) -> m.MemberView | None:
        return next((v for v in self.room.members if v.id == self.id), None) if self.room else None

    @property
    def is_owner(self) -> bool:
        return self.room is not None and self.room.owner == self.name

    @property
    def is_host(self) -> bool:
        return self.room is not None and self.room.host == self.id

    def name_among(self, names: Container[str]) -> str:
        """Ours, in what is stored: a second window has its own only where the first played too."""
        return self.name if self.name in names else self.record_name

    def seconds_to_ready(self, match: Match, now: float) -> float:
        """How long the players of a called match have left."""
        return max(0, match.until / 1000 - self.clock.offset - now)

    def request(self, message: m.Message) -> None:
        """Send it, and note what it will change, so that a reconnection asks for the same."""
        match message:
            case m.Join() if self.online and self.joining and not self.room:
                return  # the last join is unanswered, and its refusal would seem to be this one's
            case m.Join():
                self.joining, self.bans = message, None
            case m.SetReady() if self.room:
                message = replace(message, terms=self.room.terms)  # ready for what was on screen
            case m.Say():
                self.chat.say(message.text)
                return
            case m.UsePlayerKey() | m.Claim():
                self.asked_to_sign_in = True
            case m.Leave():
                self._forget_room()
            case m.Watch() if self.round and self.round.playing:
                return
            case m.Watch():
                self.watching, self.round = message.match, None
            case _ if isinstance(message, Question):
                self.records.expect(message)
        self.send(message)

    def send(self, message: m.Message) -> None:
        if self.online and isinstance(message, m.Join | m.Configure) and message.password:
            self.given_password = message.password
        super().send(message)

    def lose_link(self, why: str) -> None:
        self.online, self.trouble, self.outbox = False, why, []
        if self.round:
            self.round.live = False

    def _take_our_place(self, welcome: m.Welcome, *, returning: bool) -> None:
        """After a login, ask for the room and role that we want, or take the seat that we left."""
        join, me = self.joining, self.me
        wanted = name_key(join.room) if join else ""
        any_seat_will_do = wanted in ("", DEFAULT_ROOM) and (welcome.playing or not self._insists)
        if wanted != name_key(welcome.room):
            if welcome.room and any_seat_will_do and not returning:
                self.joining = m.Join(welcome.room)
            else:
                self.room = self.round = None
                self.send(join or m.Leave())
        elif join and not returning:
            if join.password:
                self.send(join)  # to hear whether that is still its password
            if not welcome.playing:
                self.send(m.SetWatching(join.watch))
        elif me and me.ready:
            self.request(m.SetReady(True))  # the server forgot that with the link
        if self.room and self.tournament:
            self._watch_again()

    def _enter(self, room: m.RoomView, joining: m.Join) -> None:
        if name_key(room.name) != name_key(joining.room):
            return  # the room that we are leaving
        Rules.from_data(room.options.rules)
        if self.tournament and self.tournament.id != room.tournament:
            self._set_tournament(None)
        if not self.room:
            self.events.append(Entered())
            self._removed = False
            if self.watching is not None:
                self._watch_again()  # the server has restarted
        self.room = room
        if me := self.me:
            if me.name != self.name and not self.claim:  # records have been merged
                self.events.append(Trouble(f"you are now {me.name}"))
                self.held_name, self.record_name = "", me.name
            self.name = me.name
            # Enough to set the room up again, should the server restart.
            watch = me.role == m.Role.WATCHING
            password = self._passwords.get(room.room_pass, room.room_pass)
            self.joining = m.Join(room.name, password, watch, me.team, room.options)
        if self._ready_on_arrival:
            self._ready_on_arrival = False
            self.send(m.SetReady(True))

    def _follow(self, start: m.RoundStart) -> None:
        held, self._round_at_login = self._round_at_login, None
        if start.seat is not None and start.match != self.watching:
            self.watching = None
        elif not self._bot and start.match not in (None, self.watching):
            return  # it was sent before the server heard that we chose another
        if held and held.header == start.header:
            self.round = held  # even if we have let it go since: only the rest will be sent
        elif not (self.round and self.round.header == start.header):
            self.round = LiveRound(start, self.clock, self.send)

    def _watch_again(self) -> None:
        """Our choice may have been lost with the link."""
        if not self.round:
            self.send(m.Watch(self.watching))

    def _set_tournament(self, tournament: m.Tournament | None) -> None:
        before = self.match and self.match.id
        self.tournament, self.entrant, self.match = tournament, None, None
        if tournament is None:
            self.watching = None
            return
        self.entrant = entrant_of(tournament, self.id)
        self.match = next((x for x in open_matches(tournament) if self.entrant in x.players), None)
        if self.match and self.match.state == State.CALLED and self.match.id != before:
            self.events.append(Called(self.match.id))

    def _forget_room(self) -> None:
        self.joining = self.room = self.round = self.bans = None
        self._set_tournament(None)
        self.chat.clear()
