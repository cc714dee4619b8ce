"""Where every message enters: greetings, logins, returning players and time-outs."""

import itertools
import logging
from collections import Counter
from dataclasses import dataclass
from random import Random, SystemRandom

from twinwell_protocol import messages as m
from twinwell_protocol.checks import player_name
from twinwell_protocol.limits import MAX_NAME_COLUMNS, PROTOCOL_VERSION
from twinwell_protocol.text import cut, name_key, tidy

from .. import limits
from ..history.keeper import History
from .lobby import Lobby
from .member import Link, Member, RefusalError, refusing
from .passwords import Guesses, digest
from .room import Services

log = logging.getLogger(__name__)

_TOKEN_BYTES = 16
_MAX_PING_MS = 9999
_REPLACED = "your seat was resumed from another connection"


@dataclass(slots=True)
class _Visitor:
    number: int  # rises with each connection
    deadline: float
    greeted: bool = False
    member: Member | None = None


class Hub:
    def __init__(
        self,
        history: History,
        *,
        password: str = "",
        max_rooms: int = limits.MAX_ROOMS,
        random: Random | None = None,
    ) -> None:
        self.members: dict[bytes, Member] = {}  # by resume token
        self.refusals: Counter[str] = Counter()
        self._history = history
        self._password = password
        self._random = random or SystemRandom()
        self._guesses = Guesses()
        shared = Services(history, self._random, itertools.count(1))
        self.lobby = Lobby(shared, self._guesses, max_rooms)
        self._visitors: dict[Link, _Visitor] = {}
        self._people = 0
        self._names: set[str] = set()
        self._visitor_numbers = itertools.count(1)
        self._member_ids = itertools.count(1)
        self._swept_at: float | None = None

    def connect(self, link: Link, now: float) -> None:
        self._visitors[link] = _Visitor(next(self._visitor_numbers), now + limits.LOGIN_SECONDS)

    def disconnect(self, link: Link, now: float) -> None:
        visitor = self._visitors.pop(link, None)
        if not visitor or not (member := visitor.member):
            return
        member.link, member.away_since = None, now
        room = self.lobby.room_of.get(member)
        if member.dismissed or room is None:
            self._remove(member, "was dropped by the server", now)
        else:
            log.info("%s lost their link", member.name)
            with self.lobby.guarding(room):
                room.lose_link(member, now)

    def turn_away(self, link: Link, code: str, reason: str, now: float) -> None:
        """Say why and close. A member who is turned away loses their place."""
        visitor = self._visitors.get(link)
        who = visitor.member.name if visitor and visitor.member else "a visitor"
        log.warning("turned away %s from %s: %s", who, link.address, tidy(reason))
        self.refusals[code] += 1
        link.send(m.Goodbye(code, reason))
        link.close()
        if visitor and visitor.member:
            visitor.member.dismissed = True
        self.disconnect(link, now)

    def shut_down(self, goodbye: m.Goodbye) -> None:
        visitors, self._visitors = self._visitors, {}
        for link, visitor in visitors.items():
            if visitor.member:
                visitor.member.link = None
            link.send(goodbye)
            link.close()

    def receive(self, link: Link, message: m.FromClient, now: float) -> None:
        visitor = self._visitors.get(link)
        if visitor is None:
            return
        member = visitor.member
        try:
            if member is None:
                self._greet(link, visitor, message, now)
            elif not member.dismissed:
                visitor.deadline = now + limits.IDLE_SECONDS
                self._serve(link, member, message, now)
        except RefusalError as refusal:
            if member is None or refusal.code == "protocol":
                self.turn_away(link, refusal.code, str(refusal), now)
            else:
                self.refusals[refusal.code] += 1
                link.send(m.Refused(m.kind_of(message), refusal.code, str(refusal)))
                if refusal.code != "rate":
                    log.info("refused %s: %s", member.name, tidy(str(refusal)))

    def tick(self, now: float) -> None:
        self.lobby.tick(now)
        if self._swept_at is None or now - self._swept_at >= 1:
            self._sweep(now, 0 if self._swept_at is None else now - self._swept_at - 1)
            self._swept_at = now

    def _sweep(self, now: float, late: float) -> None:
        # Time that the server itself stood still counts against nobody.
        stall = late if late > limits.STALL_SECONDS else 0
        for link, visitor in list(self._visitors.items()):
            visitor.deadline += stall
            if now > visitor.deadline and visitor.member:
                link.close()
                self.disconnect(link, now)
            elif now > visitor.deadline:
                self.turn_away(link, "timeout", "you took too long to log in", now)
        for member in [member for member in self.members.values() if member.link is None]:
            member.away_since += stall
            room = self.lobby.room_of.get(member)
            if now > member.away_since + limits.AWAY_SECONDS and not (
                room and room.is_playing(member)
            ):
                self._remove(member, "lost their connection", now)

    def _serve(self, link: Link, member: Member, message: m.FromClient, now: float) -> None:
        if isinstance(message, m.Batch):
            if room := self.lobby.room_of.get(member):
                try:
                    room.receive(member, message, now)
                except Exception:
                    with self.lobby.guarding(room):  # too dear to enter for every batch
                        raise
        elif isinstance(message, m.Ping):
            member.ping_ms = min(message.ping_ms, _MAX_PING_MS)
            link.send(m.Pong(message.sent, m.milliseconds(now), self._people))
        elif isinstance(message, m.Quit):
            del self._visitors[link]
            link.close()
            self._remove(member, "quit", now)
        elif isinstance(message, m.Hello | m.Login):
            raise RefusalError("protocol", "your client logged in twice")
        elif not member.request_rate.take(now):
            raise RefusalError("rate", "too many requests; wait a moment")
        elif isinstance(message, m.Join):
            self.lobby.join(member, message, link.address, now)
        elif isinstance(message, m.Leave):
            self.lobby.leave(member, "left", now)
        elif isinstance(message, m.HistoryRequest):
            self._history.answer(message, member.name, link.send)
        else:
            self.lobby.handle(member, message, now)

    def _greet(self, link: Link, visitor: _Visitor, message: m.FromClient, now: float) -> None:
        if isinstance(message, m.Hello) and not visitor.greeted:
            link.send(m.Hello(m.APP, PROTOCOL_VERSION))
            if (message.app, message.version) != (m.APP, PROTOCOL_VERSION):
                reason = f"the server speaks protocol {PROTOCOL_VERSION}, you {message.version}"
                raise RefusalError("version", f"{reason}; upgrade the older Twinwell")
            visitor.greeted = True
        elif isinstance(message, m.Login) and visitor.greeted:
            returning = self.members.get(message.resume)
            if returning and not returning.dismissed:
                visitor.member = self._take_back(returning, link, message, now)
            else:
                visitor.member = self._admit(link, message, now)
            visitor.deadline = now + limits.IDLE_SECONDS
        else:
            raise RefusalError("protocol", "a connection starts with hello and login")

    def _admit(self, link: Link, login: m.Login, now: float) -> Member:
        self._guesses.check(login.password, self._password, link.address, now, of="this server")
        with refusing("name"):
            wanted = player_name(login.name)
        owner = digest(login.secret) if login.secret and not login.bot else b""
        name = self._free_name(wanted, owner)
        token = self._random.randbytes(_TOKEN_BYTES)
        member = Member(next(self._member_ids), name, owner, token, login.bot, link)
        self.members[token] = member
        self._names.add(name_key(name))
        self._people += not member.bot
        link.send(m.Welcome(member.id, name, token, m.milliseconds(now)))
        if self._history.belongs_to_another(name_key(wanted), owner):
            link.send(m.Chat(f"{wanted} is another player's name here, so you are {name}"))
        elif name != wanted:
            link.send(m.Chat(f"{wanted} is already here, so you are {name}"))
        self.lobby.browse(member)
        log.info("%s connected from %s", name, link.address)
        return member

    def _free_name(self, wanted: str, owner: bytes) -> str:
        name = wanted
        for number in itertools.count(2):
            key = name_key(name)
            if key not in self._names and not self._history.belongs_to_another(key, owner):
                break
            suffix = f"-{number}"
            name = cut(wanted, MAX_NAME_COLUMNS - len(suffix)) + suffix
        return name

    def _take_back(self, member: Member, link: Link, login: m.Login, now: float) -> Member:
        if old := member.link:
            # A login can arrive late, on a connection that its client has long given up.
            if self._visitors[old].number > self._visitors[link].number:
                raise RefusalError("replaced", _REPLACED)
            del self._visitors[old]
            old.send(m.Goodbye("replaced", _REPLACED))
            old.close()
        member.link = link
        room = self.lobby.room_of.get(member)
        where = room.name if room else ""
        link.send(m.Welcome(member.id, member.name, member.token, m.milliseconds(now), where))
        if room:
            with self.lobby.guarding(room):
                room.regain_link(member, login, now)
        else:
            self.lobby.browse(member)
        log.info("%s is back, from %s", member.name, link.address)
        return member

    def _remove(self, member: Member, why: str, now: float) -> None:
        member.link = None
        del self.members[member.token]
        self._people -= not member.bot
        self._names.discard(name_key(member.name))
        self.lobby.forget(member, why, now)
