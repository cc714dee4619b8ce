"""All that a client knows of a server, with no I/O. This last layer logs in and hears the news."""

import math

from msgspec.structs import replace

from twinwell_engine import IllegalInputError, RulesError
from twinwell_protocol import messages as m
from twinwell_protocol.codec import ProtocolError
from twinwell_protocol.room_password import from_pass
from twinwell_protocol.text import name_key

from ..errors import ClientError
from .events import Downloaded, JoinRefused, Trouble
from .room_state import RoomState
from .tournament import merged

_PING_SECONDS = 2.0
_PING_SECONDS_IN_PLAY = 1.0
_FIRST_PINGS = 4  # sent back to back, so that the clock is good before the first round
_NEEDED_FEATURES = {m.EVENINGS, m.GLIMPSES, m.PLAYER_KEYS}
_RESTARTED = "The server restarted, so that round is lost and counts for nothing"
_FORGOTTEN = "That round is gone: the link was down for too long, or the server restarted"


class Session(RoomState):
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
        """A seat that we left wins over a `join` of the default room, unless it `insists`."""
        super().__init__(name, join, insists=insists, ready=ready, bot=bot)
        self.asked_to_sign_in = bool(player_key)
        self.password = password  # the server's
        self.operators_key = ""  # if we started the server
        self.invitation: m.Invitation | None = None  # the server's own
        self.claims: list[m.OpenClaim] = []  # others', which we may judge
        self.token = b""
        self.features: list[str] = []  # for those that a server may lack, such as bots
        self.people = 0  # on the whole server, as of the last ping
        self.rooms: list[m.Listing] = []
        self.glimpse = m.Glimpse("")  # the last that we asked for
        self.changes = 0  # counts the messages that a screen should wake for
        self.pings: dict[int, int] = {}
        self._login = m.Login(name, bot=bot, player_key=player_key, brackets=not bot)

    def log_in(self, secret: bytes, token: bytes, now: float) -> None:
        """Call once the server has been greeted and is trusted."""
        login = replace(
            self._login,
            secret=secret,
            resume=self.token or token,
            password=self.password,
            operator=self.operators_key,
        )
        self._round_at_login = self.round
        if self.round:
            have = [len(track.data) for track in self.round.tracks]
            login = replace(login, round=self.round.header.number, have=have)
        self.outbox = [login]
        self._logged_in_at = self._unanswered_since = now
        self.on_output()

    def tick(self, now: float) -> float:
        """Do what is due, and return when to call again."""
        if self.round:
            self.round.advance(now)
        interval = _PING_SECONDS_IN_PLAY if self.round and self.round.playing else _PING_SECONDS
        due = self.round.next_due(now) if self.round else math.inf
        return min(due, self._keep_alive(now, interval))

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
                self.changes += 1 if self.round.receive(message, now) else 0
            return
        if not (isinstance(message, m.Pong) and self.round and self.round.playing):
            self.changes += 1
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
            case m.PlayerKey() | m.Granted() | m.KeptSettings() | m.Daily() | m.DailyPlace():
                self.events.append(message)
            case m.Invitation():
                self.invitation = message
            case m.RightPassword() if not from_pass(self.given_password):
                self._passwords[message.room_pass] = self.given_password
                if self.room and self.joining and message.room_pass == self.room.room_pass:
                    self.joining = replace(self.joining, password=self.given_password)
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
                pass  # we asked just as we were removed, and the player has been told of that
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
            if returning and welcome.name != self.name:
                self.events.append(Trouble(f"you are now {welcome.name}"))
            self._login = replace(self._login, player_key="")  # it may be replaced meanwhile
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
