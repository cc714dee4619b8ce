"""All that a client knows of a server, with no I/O."""

import math
from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from twinwell_engine import IllegalInputError, Rules, RulesError
from twinwell_protocol import messages as m
from twinwell_protocol.codec import ProtocolError
from twinwell_protocol.limits import DEFAULT_ROOM
from twinwell_protocol.room_password import from_pass
from twinwell_protocol.text import name_key
from twinwell_protocol.tournaments import Match, State

from ..errors import ClientError
from .chat import Chat
from .events import Called, Downloaded, Entered, JoinRefused, SessionEvent, Trouble
from .records import Question, Records
from .round import LiveRound
from .server_clock import ServerClock
from .tournament import entrant_of, merged, open_matches

DEAD_LINK_SECONDS = 3.0  # with a ping unanswered
_PING_SECONDS = 2.0
_PING_SECONDS_IN_PLAY = 1.0
_FIRST_PINGS = 4  # sent back to back, so that the clock is good before the first round
_EVENTS = 100
_NEEDED_FEATURES = {m.EVENINGS, m.GLIMPSES, m.PLAYER_KEYS}
_RESTARTED = "The server restarted, so that round is lost and counts for nothing"
_FORGOTTEN = "That round is gone: the link was down for too long, or the server restarted"


class Session:
    def __init__(
        self,
        name: str,
        *,
        join: m.Join | None = None,
        insists: bool = False,
        ready: bool = False,
        password: str = "",
        bot: bool = False,
        player_key: str = "",
    ) -> None:
        """Unless it `insists`, a `join` of the default room gives way to a seat that was left."""
        self.name = name  # the server may change it
        self.record_name = name  # under which our rounds count
        self.held_name = ""  # the one that we asked for, if it is another player's
        self.password = password  # the server's
        self.operators_key = ""  # if we started the server
        self.invitation: m.Invitation | None = None  # the server's own
        self.claim: m.ClaimState | None = None  # ours, to the name that is held
        self.claims: list[m.OpenClaim] = []  # others', which we may judge
        self.id = 0
        self.token = b""
        self.features: list[str] = []  # for those that a server may lack, such as bots
        self.online = False
        self.quitting = False
        self.trouble = ""  # why we are offline
        self.clock = ServerClock()
        self.people = 0  # on the whole server, as of the last ping
        self.rooms: list[m.Listing] = []
        self.glimpse = m.Glimpse("")  # the last that we asked for
        self.joining = join  # the room we are in, or on our way to
        self.room: m.RoomView | None = None
        self.round: LiveRound | None = None  # stays after its result, until the next
        self.tournament: m.Tournament | None = None  # always whole; stays once it is finished
        self.entrant: int | None = None  # ours, in the tournament
        self.match: Match | None = None  # ours, while it is called or being played
        self.watching: int | None = None  # the match that we asked to `Watch`
        self.bans: list[m.Ban] | None = None  # the room's, once the host has asked
        self.news = 0  # counts messages, except those that change nothing to be seen yet
        self.pings: dict[int, int] = {}
        self.chat = Chat(self.send)
        self.records = Records(self.send)
        self.events: deque[SessionEvent] = deque(maxlen=_EVENTS)  # for the caller to take
        self.outbox: list[m.Message] = []
        self.on_output: Callable[[], None] = lambda: None  # the driver's, to come for the outbox
        self._login = m.Login(name, bot=bot, player_key=player_key, brackets=not bot)
        self._ready_on_arrival, self._insists = ready, insists
        self._given_password = ""  # for a room, in the last request that had one
        self._passwords: dict[str, str] = {}  # that we gave and were right, by their pass
        self._logged_in_at = 0.0
        self._claimed: LiveRound | None = None  # what our login said that we hold
        self._removed = False  # from the last room that we were in
        self._pinged_at = -math.inf
        self._unanswered_since = math.inf

    @property
    def me(self) -> m.MemberView | None:
        return next((v for v in self.room.members if v.id == self.id), None) if self.room else None

    @property
    def is_owner(self) -> bool:
        return self.room is not None and self.room.owner == self.name

    @property
    def is_host(self) -> bool:
        return self.room is not None and self.room.host == self.id

    def seconds_to_ready(self, match: Match, now: float) -> float:
        """How long the players of a called match have left."""
        return max(0, match.until / 1000 - self.clock.offset - now)

    def send(self, message: m.Message) -> None:
        """Requests made while the link is down are dropped."""
        if self.online:
            if isinstance(message, m.Join | m.Configure) and message.password:
                self._given_password = message.password
            self.outbox.append(message)
            self.on_output()

    def request(self, message: m.Message) -> None:
        """Send it, and note what it will change, so that a reconnection asks for the same."""
        match message:
            case m.Join() if self.online and self.joining and not self.room:
                return  # a refusal of the last one would be taken for this one's
            case m.Join():
                self.joining, self.bans = message, None
            case m.SetReady() if self.room:
                message = replace(message, terms=self.room.terms)  # ready for what was on screen
            case m.Say():
                self.chat.say(message.text)
                return
            case m.Leave():
                self._forget_room()
            case m.Watch() if self.round and self.round.playing:
                return
            case m.Watch():
                self.watching, self.round = message.match, None
            case _ if isinstance(message, Question):
                self.records.expect(message)
        self.send(message)

    def quit(self) -> None:
        self.send(m.Quit())
        self.quitting = True
        self.on_output()

    def log_in(self, secret: bytes, token: bytes, now: float) -> None:
        """Call once the server has been greeted and is trusted."""
        login = replace(
            self._login,
            secret=secret,
            resume=self.token or token,
            password=self.password,
            operator=self.operators_key,
        )
        self._claimed = self.round
        if self.round:
            have = [len(track.data) for track in self.round.tracks]
            login = replace(login, round=self.round.header.number, have=have)
        self.outbox = [login]
        self._logged_in_at = self._unanswered_since = now
        self.on_output()

    def lose_link(self, why: str) -> None:
        self.online, self.trouble = False, why
        self.outbox = []
        if self.round:
            self.round.live = False

    def note_life(self) -> None:
        """Bytes have come, if not yet a whole message: a slow link is not a dead one."""
        if self.online:
            self._unanswered_since = math.inf

    def wait_afresh(self, now: float) -> None:
        """Our login has only now gone out, or is still held back."""
        if not self.online:
            self._logged_in_at = self._unanswered_since = now

    def link_is_dead(self, now: float) -> bool:
        return now >= self._unanswered_since + DEAD_LINK_SECONDS

    def tick(self, now: float) -> float:
        """Do what is due, and return when to call again."""
        if self.round:
            self.round.advance(now)
        due = self.round.next_due(now) if self.round else math.inf
        if self.online:
            interval = _PING_SECONDS_IN_PLAY if self.round and self.round.playing else _PING_SECONDS
            if now >= self._pinged_at + interval:
                self._ping(now)
            due = min(due, self._pinged_at + interval)
        dead_at = self._unanswered_since + DEAD_LINK_SECONDS
        return min(due, dead_at) if dead_at > now else due

    def receive(self, message: m.FromServer, now: float) -> None:
        """Raises ClientError when the server says goodbye, and ProtocolError on nonsense."""
        if self.round and self.round.fault:
            raise ProtocolError(f"an impossible stream ({self.round.fault})")
        try:
            self._receive(message, now)
        except IllegalInputError as error:
            raise ProtocolError(str(error)) from error
        except RulesError as error:
            raise ClientError(f"this room needs a newer Twinwell: {error}") from error

    def _receive(self, message: m.FromServer, now: float) -> None:
        if isinstance(message, m.RoundNews):
            if self.round and message.round == self.round.header.number:
                self.news += self.round.receive(message, now)
            return
        self.news += 1
        match message:
            case m.Pong():
                self.people = message.people
                if self.round and self.round.own:
                    self.round.own.set_cadence(message.batch_frames)
                self.clock.add(message.sent / 1000, message.time / 1000, now)
                if self.clock.samples <= _FIRST_PINGS:
                    self._ping(now)
            case m.Welcome():
                self._welcome(message, now)
            case m.PlayerKey() | m.Granted():
                self.events.append(message)
            case m.Invitation():
                self.invitation = message
            case m.RightPassword() if not from_pass(self._given_password):
                self._passwords[message.room_pass] = self._given_password
                if self.room and self.joining and message.room_pass == self.room.room_pass:
                    self.joining = replace(self.joining, password=self._given_password)
            case m.ClaimState():
                self._hear_of_claim(message)
            case m.Claims():
                self.claims = message.claims
            case m.Goodbye():
                raise ClientError(message.reason, message.code)
            case m.Refused(request="join") if self.joining and not self.room:
                self.events.append(JoinRefused(self.joining, message))
                self.request(m.Leave())  # or we might still be seated where we were
            case m.Refused(code="no_room") if self._removed:
                pass  # it crossed our removal, which is the news
            case m.Refused():
                if message.request == "say":
                    self.chat.take_refusal()
                if not self.records.take_refusal(message):
                    self.events.append(message)
            case m.Removed():
                self._removed = True
                self.events.append(message)
                # Not if we have asked for another room since.
                if self.joining and name_key(self.joining.room) == name_key(message.room):
                    self._forget_room()
            case m.Glimpse():
                self.glimpse = message
            case m.Lobby():
                self.rooms = message.rooms
            case m.RoomView() if self.joining:
                self._enter(message, self.joining)
            case m.RoundStart() if self.room:
                self._follow(message)
            case m.Tournament() if self.room:
                self._set_tournament(merged(self.tournament, message))
            case m.Bans():
                self.bans = message.bans
                self.records.answered("ask_bans")
            case m.Chat():
                self.chat.hear(message)
            case m.Pings():
                self.pings = dict(message.members)
            case _ if isinstance(message, m.HistoryNews):
                if (replay := self.records.receive(message)) is not None:
                    self.events.append(Downloaded(replay))

    def _welcome(self, welcome: m.Welcome, now: float) -> None:
        if self.online:
            raise ProtocolError("a second welcome")
        if not _NEEDED_FEATURES.issubset(welcome.features):
            raise ClientError("that server is an older Twinwell; its host should upgrade it")
        returning = self.token != b""
        if welcome.resume != self.token:
            if self.round and not self.round.result:
                self._tell(_RESTARTED if welcome.room else _FORGOTTEN)
            self.room = self.round = self.match = None  # the server has restarted, or forgotten us
            self._explain_name(welcome)
        self.held_name, self.claim, self.claims = welcome.held, None, []
        self.record_name = welcome.stands_for or welcome.name
        self.id, self.name, self.token = welcome.member, welcome.name, welcome.resume
        self.online, self.trouble, self.features = True, "", welcome.features
        self.note_life()
        self.clock.reset()
        self.clock.add(self._logged_in_at, welcome.time / 1000, now)
        self._ping(now)
        self.records.ask_again()
        self._take_our_place(welcome, returning=returning)
        self.chat.say_again()

    def _take_our_place(self, welcome: m.Welcome, *, returning: bool) -> None:
        """We go where we asked to, in the role that we asked for, unless that gives way."""
        join, me = self.joining, self.me
        wanted = name_key(join.room) if join else ""
        gives_way = wanted in ("", DEFAULT_ROOM) and (welcome.playing or not self._insists)
        if wanted != name_key(welcome.room):
            if welcome.room and gives_way and not returning:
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

    def _explain_name(self, welcome: m.Welcome) -> None:
        if self.token and welcome.name != self.name:
            self.events.append(Trouble(f"you are now {welcome.name}"))
        # The key may be replaced before we next log in.
        self._login = replace(self._login, player_key="")

    def _hear_of_claim(self, claim: m.ClaimState) -> None:
        self.claim, self.name = claim, claim.shown_as
        if claim.outcome == m.Outcome.APPROVED:
            self.held_name, self.record_name = "", claim.name
            text = f"Approved: you are {claim.name} here too"
        elif claim.outcome == m.Outcome.REFUSED:
            text = f"Your claim to be {claim.name} was refused"
        else:
            text = f"Code {claim.code}: approve it on {claim.name}'s other device, or ask the host"
        self._tell(text)

    def _tell(self, text: str) -> None:
        self.chat.append(m.Chat(text))  # where it stays in sight
        self.events.append(Trouble(text))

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
        claimed, self._claimed = self._claimed, None
        if start.seat is not None and start.match != self.watching:
            self.watching = None
        elif self._login.brackets and start.match not in (None, self.watching):
            return  # it crossed our choice of another
        if claimed and claimed.header == start.header:
            self.round = claimed  # even if we have let it go since: only the rest will be sent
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

    def _ping(self, now: float) -> None:
        self._pinged_at = now
        self._unanswered_since = min(self._unanswered_since, now)
        self.send(m.Ping(m.milliseconds(now), m.milliseconds(self.clock.ping)))
