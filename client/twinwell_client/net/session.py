"""All that a client knows of a server, with no I/O."""

import math
from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from twinwell_engine import IllegalInputError, Rules, RulesError
from twinwell_protocol import messages as m
from twinwell_protocol.codec import ProtocolError
from twinwell_protocol.limits import DEFAULT_ROOM
from twinwell_protocol.text import name_key

from ..errors import ClientError
from .records import Records
from .round import LiveRound
from .server_clock import ServerClock

DEAD_LINK_SECONDS = 3.0  # with a ping unanswered
_PING_SECONDS = 2.0
_PING_SECONDS_IN_PLAY = 1.0
_FIRST_PINGS = 4  # sent back to back, so that the clock is good before the first round
_CHAT_LINES = 500


class Session:
    def __init__(
        self,
        name: str,
        *,
        join: m.Join | None = None,
        ready: bool = False,
        password: str = "",
        bot: bool = False,
    ) -> None:
        self.name = name  # the server may change it
        self.id = 0
        self.token = b""
        self.online = False
        self.quitting = False
        self.trouble = ""  # why we are offline
        self.clock = ServerClock()
        self.people = 0  # on the whole server, as of the last ping
        self.rooms: list[m.Listing] = []
        self.joining = join  # the room we are in, or on our way to
        self.room: m.RoomView | None = None
        self.round: LiveRound | None = None  # stays after its result, until the next
        self.pings: dict[int, int] = {}
        self.chat: deque[m.Chat] = deque(maxlen=_CHAT_LINES)
        self.unsent_chat = ""  # half typed when its box was closed, as by the start of a round
        self.records = Records(self.send)
        self.refusal: m.Refused | m.Removed | None = None  # for the caller to show and clear
        self.outbox: list[m.Message] = []
        self.on_output: Callable[[], None] = lambda: None
        self.on_change: Callable[[], None] = lambda: None
        self._login = m.Login(name, password=password, bot=bot)
        self._ready_on_arrival = ready
        self._logged_in_at = 0.0
        self._pinged_at = -math.inf
        self._unanswered_since = math.inf

    @property
    def me(self) -> m.MemberView | None:
        return next((v for v in self.room.members if v.id == self.id), None) if self.room else None

    @property
    def is_host(self) -> bool:
        return self.room is not None and self.room.host == self.id

    def send(self, message: m.Message) -> None:
        """Requests made while the link is down are dropped."""
        if self.online:
            self.outbox.append(message)
            self.on_output()

    def join(self, request: m.Join) -> None:
        self.joining = request
        self.send(request)

    def configure(self, options: m.RoomOptions, password: str | None) -> None:
        if self.joining and password is not None:
            self.joining = replace(self.joining, password=password)
        self.send(m.Configure(options, password))

    def leave(self) -> None:
        self.send(m.Leave())
        self._forget_room()

    def quit(self) -> None:
        self.send(m.Quit())
        self.quitting = True
        self.on_output()

    def log_in(self, secret: bytes, token: bytes, now: float) -> None:
        """Call once the server has been greeted and is trusted."""
        login = replace(self._login, secret=secret, resume=self.token or token)
        if self.round:
            have = [len(track.data) for track in self.round.tracks]
            login = replace(login, round=self.round.header.number, have=have)
        self.outbox = [login]
        self._logged_in_at = self._unanswered_since = now

    def lose_link(self, why: str) -> None:
        self.online, self.trouble = False, why
        self.outbox = []
        if self.round:
            self.round.live = False
        self.on_change()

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
        if self.online or isinstance(message, m.Welcome):
            self._unanswered_since = math.inf
        if self.round and self.round.fault:
            raise ProtocolError(f"an impossible stream ({self.round.fault})")
        try:
            self._receive(message, now)
        except IllegalInputError as error:
            raise ProtocolError(str(error)) from error
        except RulesError as error:
            raise ClientError(f"this room needs a newer Twinwell: {error}") from error
        self.on_change()

    def _receive(self, message: m.FromServer, now: float) -> None:
        if isinstance(message, m.RoundNews):
            if self.round and message.round == self.round.header.number:
                self.round.receive(message, now)
            return
        match message:
            case m.Pong():
                self.people = message.people
                self.clock.add(message.sent / 1000, message.time / 1000, now)
                if self.clock.samples <= _FIRST_PINGS:
                    self._ping(now)
            case m.Welcome():
                self._welcome(message, now)
            case m.Goodbye():
                raise ClientError(message.reason, message.code)
            case m.Refused():
                self.refusal = message
                if message.request == "join" and not self.room:
                    self.joining = None
            case m.Removed():
                self.refusal = message
                # Not if we have asked for another room since.
                if self.joining and name_key(self.joining.room) == name_key(message.room):
                    self._forget_room()
            case m.Lobby():
                self.rooms = message.rooms
            case m.RoomView() if self.joining:
                self._enter(message, self.joining)
            case m.RoundStart() if self.room:
                if not (self.round and self.round.header == message.header):
                    self.round = LiveRound(message, self.clock, self.send)
            case m.Chat():
                self.chat.append(message)
            case m.Pings():
                self.pings = dict(message.members)
            case m.Ladder() | m.Replays() | m.ReplayChunk():
                self.records.receive(message)

    def _welcome(self, welcome: m.Welcome, now: float) -> None:
        if self.online:
            raise ProtocolError("a second welcome")
        returning = self.token != b""
        if welcome.resume != self.token:
            self.room = self.round = None  # the server has forgotten us
        self.id, self.name, self.token = welcome.member, welcome.name, welcome.resume
        self.online, self.trouble = True, ""
        self.clock.reset()
        self.clock.add(self._logged_in_at, welcome.time / 1000, now)
        self._ping(now)
        wanted = name_key(self.joining.room) if self.joining else ""
        # A restarted client that names no other room goes back to the seat it had.
        if welcome.room and not returning and wanted in ("", DEFAULT_ROOM):
            self.joining = replace(self.joining or m.Join(""), room=welcome.room)
        elif wanted != name_key(welcome.room):
            self.room = self.round = None
            self.send(self.joining or m.Leave())

    def _enter(self, room: m.RoomView, joining: m.Join) -> None:
        if name_key(room.name) != name_key(joining.room):
            return  # the room that we are leaving
        Rules.from_data(room.options.rules)
        self.room = room
        if me := self.me:
            # Enough to set the room up again, should the server restart.
            watch = me.role == "watching"
            self.joining = m.Join(room.name, joining.password, watch, me.team, room.options)
        if self._ready_on_arrival:
            self._ready_on_arrival = False
            self.send(m.SetReady(True))

    def _forget_room(self) -> None:
        self.joining = self.room = self.round = None
        self.chat.clear()

    def _ping(self, now: float) -> None:
        self._pinged_at = now
        self._unanswered_since = min(self._unanswered_since, now)
        self.send(m.Ping(m.milliseconds(now), m.milliseconds(self.clock.ping)))
