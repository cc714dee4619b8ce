"""Where every message enters: greetings, logins, returning players and time-outs."""

import itertools
import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random, SystemRandom

from twinwell_protocol import messages as m
from twinwell_protocol import player_key
from twinwell_protocol.limits import PROTOCOL_VERSION
from twinwell_protocol.text import tidy

from .. import limits
from ..errors import RefusalError
from .admission import Admission
from .bots import Bots
from .people.directory import Directory
from .people.keys import device_of
from .people.person import Person
from .ports import Archive, BotStarter, Link, ServerLock
from .requests import NOBODY, RULES, Asker, authorise
from .rooms.glimpse import glimpse
from .rooms.lobby import Lobby
from .rooms.programme import Phase
from .rooms.runner import Services
from .stored import StoredRoom

log = logging.getLogger(__name__)

_MAX_PING_MS = 9999
_REPLACED = "your seat was resumed from another connection"


@dataclass(slots=True)
class _LinkState:
    number: int  # rises with each connection
    deadline: float
    asker: Asker = Asker.STRANGER  # while in no room
    person: Person | None = None


class Hub:
    def __init__(
        self,
        archive: Archive,
        *,
        lock: ServerLock | None = None,
        max_rooms: int = limits.MAX_ROOMS,
        random: Random | None = None,
        bots: BotStarter | None = None,
        busy_from: int = limits.BUSY_CONNECTIONS,
    ) -> None:
        random = random or SystemRandom()
        self.people = Directory(archive, random)
        self.lobby = Lobby(Services(archive, random, itertools.count(1)))
        self.refusals: Counter[str] = Counter()
        self._archive, self._busy_from = archive, busy_from
        self._admission = Admission(self.lobby, archive, lock or ServerLock(), max_rooms)
        self._bots = Bots(self.lobby, bots)
        self.people.features += [m.BOTS] if bots else []
        self._links: dict[Link, _LinkState] = {}
        self._link_numbers = itertools.count(1)
        self._swept_at: float | None = None

    def restore(self, rooms: Iterable[tuple[StoredRoom, float]], now: float) -> None:
        """Before anyone connects. Each comes with the seconds since it was stored."""
        for room, age in rooms:
            try:
                self.lobby.restore(room, age, self.people, now)
            except Exception:
                log.exception("cannot restore room %s", tidy(room.name))

    def connect(self, link: Link, now: float) -> None:
        self._links[link] = _LinkState(next(self._link_numbers), now + limits.LOGIN_SECONDS)

    def disconnect(self, link: Link, now: float) -> None:
        state = self._links.pop(link, None)
        if not state or not (person := state.person):
            return
        person.link, person.away_since = None, now
        room = self.lobby.room_of.get(person)
        if person.dismissed or room is None:
            self._remove(person, "was dropped by the server", now)
        else:
            log.info("%s lost their link", person.name)
            with self.lobby.guarding(room):
                room.lose_link(person, now)

    def turn_away(self, link: Link, code: str, reason: str, now: float) -> None:
        """Say why and close. A person who is turned away loses their place."""
        person = self._links[link].person if link in self._links else None
        who = person.name if person else "a visitor"
        log.warning("turned away %s from %s: %s", who, link.origin, tidy(reason))
        self.refusals[code] += 1
        link.send(m.Goodbye(code, reason))
        link.close()
        if person:
            person.dismissed = True
        self.disconnect(link, now)

    def shut_down(self, goodbye: m.Goodbye) -> None:
        if goodbye.code == "host_left":
            self.lobby.close_for_good()
        links, self._links = self._links, {}
        for link, state in links.items():
            if state.person:
                state.person.link = None
            link.send(goodbye)
            link.close()

    def receive(self, link: Link, message: m.FromClient, now: float) -> None:
        state = self._links.get(link)
        if state is None or ((person := state.person) and person.dismissed):
            return
        if person and isinstance(message, m.Batch):
            # Nearly every message is one, and anyone who has logged in may send it at any time.
            state.deadline = now + limits.IDLE_SECONDS
            self.lobby.receive(person, message, now)
            return
        if person and person.removal and isinstance(message, m.RoomRequest):
            return  # it crossed the notice, which a refusal would bury
        try:
            self._authorise(state, message, now)
            if person:
                self._serve(link, person, message, now)
            else:
                self._greet(link, state, message, now)
        except RefusalError as refusal:
            if person is None or refusal.code == "protocol":
                self.turn_away(link, refusal.code, str(refusal), now)
            else:
                self.refusals[refusal.code] += 1
                link.send(m.Refused(m.kind_of(message), refusal.code, str(refusal)))
                if refusal.code != "rate":
                    log.info("refused %s: %s", person.name, tidy(str(refusal)))
        if state.person:
            state.deadline = now + limits.IDLE_SECONDS

    def tick(self, now: float) -> None:
        self.lobby.tick(now)
        self._bots.tick()
        if self._swept_at is None or now - self._swept_at >= 1:
            self._sweep(now, 0 if self._swept_at is None else now - self._swept_at - 1)
            self._swept_at = now

    def _sweep(self, now: float, late: float) -> None:
        # Time that the server itself stood still counts against nobody.
        stall = late if late > limits.STALL_SECONDS else 0
        for link, state in list(self._links.items()):
            state.deadline += stall
            if state.person and self._archive.is_banned(state.person.identity, link.origin):
                self.turn_away(link, "banned", "you have been banned from this server", now)
            elif now > state.deadline and state.person:
                link.close()
                self.disconnect(link, now)
            elif now > state.deadline:
                self.turn_away(link, "timeout", "you took too long to log in", now)
        for person in [person for person in self.people.by_token.values() if not person.link]:
            person.away_since += stall
            room = self.lobby.room_of.get(person)
            playing = room and room.roster.standings[person.id].playing
            if now > person.away_since + limits.AWAY_SECONDS and not playing:
                self._remove(person, "lost their connection", now)

    def _authorise(self, state: _LinkState, message: m.FromClient, now: float) -> None:
        rule, person = RULES.get(type(message), NOBODY), state.person
        if person and rule.cost:
            rate = person.chunk_rate if isinstance(message, m.AskReplay) else person.request_rate
            if not rate.take(now, rule.cost):
                raise RefusalError("rate", "too many requests; wait a moment")
        if person and (room := self.lobby.room_of.get(person)):
            standing = room.roster.standings[person.id]
            asker = Asker.HOST if standing in (room.hosts.host, room.hosts.owner) else Asker.GUEST
            about_themselves = getattr(message, "member", None) == person.id
            authorise(rule, asker, room.programme.phase(standing), about_themselves)
        else:
            authorise(rule, state.asker, Phase.IDLE, about_themselves=False)

    def _serve(self, link: Link, person: Person, message: m.FromClient, now: float) -> None:
        if isinstance(message, m.Ping):
            person.ping_ms = min(message.ping_ms, _MAX_PING_MS)
            cadence = limits.BUSY_BATCH_FRAMES if len(self._links) >= self._busy_from else 0
            link.send(m.Pong(message.sent, m.milliseconds(now), self.people.humans, cadence))
        elif isinstance(message, m.Quit):
            del self._links[link]
            link.close()
            self._remove(person, "quit", now)
        elif isinstance(message, m.Join):
            name, room = self._admission.to_room(person, message, now)
            self.lobby.join(person, name, room, message, now)
        elif isinstance(message, m.Leave):
            self.lobby.leave(person, "left", now)
        elif isinstance(message, m.KeyRequest):
            self._serve_key(link, person, message, now)
        elif isinstance(message, m.AskGlimpse):
            link.send(glimpse(message.room, self.lobby.find(message.room)))
        elif isinstance(message, m.AddBot):
            self._bots.add(person, message)
        elif isinstance(message, m.HistoryRequest):
            self._archive.answer(message, person.record_name, link.send, person.identity)
        elif isinstance(message, m.RoomRequest):
            self.lobby.handle(person, message, now)

    def _serve_key(self, link: Link, person: Person, request: m.KeyRequest, now: float) -> None:
        keys = self.people.keys
        if isinstance(request, m.UsePlayerKey):
            self._sign_in(link, person.device, person.wanted_name, request.key, now)
            del self._links[link]
            link.send(m.Goodbye("signed_in", "signing in with your key"))
            link.close()
            self._remove(person, "left", now)
        elif request.replace or not keys.tell(person, request.known, link.send):
            if person.owner:
                self._admission.spend_guess("new keys", link.origin, now)  # each is a disk write
            keys.make(person, link.send)
            self.people.sign_out_others(person)

    def _sign_in(self, link: Link, device: bytes, name: str, key: str, now: float) -> None:
        keys = self.people.keys
        keys.sign_in(self._admission.key_ring(keys, key, link.origin, now), device, name)
        link.send(m.PlayerKey(player_key.parse(key)))

    def _greet(self, link: Link, state: _LinkState, message: m.FromClient, now: float) -> None:
        if isinstance(message, m.Hello):
            link.send(m.Hello(m.APP, PROTOCOL_VERSION))
            if (message.app, message.version) != (m.APP, PROTOCOL_VERSION):
                reason = f"the server speaks protocol {PROTOCOL_VERSION}, you {message.version}"
                raise RefusalError("version", f"{reason}; upgrade the older Twinwell")
            state.asker = Asker.GREETED
        elif isinstance(message, m.Login):
            self._admission.check_not_banned(self.people.identify(message), link.origin)
            if person := self.people.returning(message):
                if person.expected:
                    self._admission.to_server(message, link, now)
                self._take_back(person, link, message, now)
            else:
                name = self._admission.to_server(message, link, now)
                if message.player_key:
                    self._sign_in(link, device_of(message), name, message.player_key, now)
                person = self.people.welcome(name, message, link, now)
                self.lobby.browse(person)
                log.info("%s connected from %s", person.name, link.origin)
            state.asker, state.person = Asker.IN_LOBBY, person

    def _take_back(self, person: Person, link: Link, login: m.Login, now: float) -> None:
        if old := person.link:
            # A login can arrive late, on a connection that its client has long given up.
            if self._links[old].number > self._links[link].number:
                raise RefusalError("replaced", _REPLACED)
            del self._links[old]
            old.send(m.Goodbye("replaced", _REPLACED))
            old.close()
        self.people.take_back(person, login, link)
        room = self.lobby.room_of.get(person)
        if person.removal:
            link.send(person.removal)  # first, or the client would answer the welcome by rejoining
        link.send(self.people.welcome_for(person, now, room.name if room else ""))
        if room:
            with self.lobby.guarding(room):
                room.regain_link(person, login, now)
        else:
            self.lobby.browse(person)
        log.info("%s is back, from %s", person.name, link.origin)

    def _remove(self, person: Person, why: str, now: float) -> None:
        self.people.remove(person)
        self.lobby.forget(person, why, now)
