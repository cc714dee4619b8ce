"""Where every message enters: greetings, logins, returning players and time-outs."""

import hmac
import itertools
import logging
import math
import secrets
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from random import Random, SystemRandom
from typing import Any

from twinwell_protocol import messages as m
from twinwell_protocol.limits import PROTOCOL_VERSION
from twinwell_protocol.text import tidy

from .. import limits
from ..errors import RefusalError, StartupError, damaged_room
from .admission import Admission
from .bots import Bots
from .identities import Identities
from .orders import obey
from .passwords import Passwords, Slow
from .people.directory import Directory, ticket_of
from .people.keys import device_of
from .people.person import Person
from .ports import Archive, BotStarter, Link, OffLoop, ServerLock
from .requests import NOBODY, RULES, Asker, authorise
from .rooms.glimpse import glimpse
from .rooms.lobby import Lobby
from .rooms.programme import Phase
from .rooms.runner import Services
from .stored import Order, StoredRoom

log = logging.getLogger(__name__)

_MAX_PING_MS = 9999
_REPLACED = "your seat was resumed from another connection"


@dataclass(slots=True)
class _LinkState:
    number: int  # rises with each connection
    deadline: float
    asker: Asker = Asker.STRANGER  # while in no room
    person: Person | None = None
    waiting: list[m.FromClient] | None = None  # behind a request whose work is off the loop


def _at_once(work: Callable[[], Any], done: Callable[[Any], None]) -> None:
    done(work())


class Hub:
    def __init__(
        self,
        archive: Archive,
        *,
        lock: ServerLock | None = None,
        fingerprint: str = "",
        off_loop: OffLoop = _at_once,
        max_rooms: int = limits.MAX_ROOMS,
        random: Random | None = None,
        bots: BotStarter | None = None,
        busy_from: int = limits.BUSY_CONNECTIONS,
    ) -> None:
        random, lock = random or SystemRandom(), lock or ServerLock()
        self.people = Directory(archive, random)
        self.lobby = Lobby(Services(archive, random, itertools.count(1)), self.people)
        self.refusals: Counter[str] = Counter()
        self.operators_key = secrets.token_hex(16)  # for the client that started this server
        self._archive, self._busy_from = archive, busy_from
        self._admission = Admission(self.lobby, archive, lock, max_rooms)
        self._passwords = Passwords(
            self._admission, self.lobby, self.people.keys, lock, fingerprint, off_loop
        )
        self._identities = Identities(self._admission, self.people, self.lobby, archive, random)
        self._bots = Bots(self.lobby, self.people, bots, random)
        self.people.features += [m.BOTS] if bots else []
        self._links: dict[Link, _LinkState] = {}
        self._link_numbers = itertools.count(1)
        self._invitation: m.Invitation | None = None
        self._sweep_due = 0.0
        self._ticked_at = math.inf
        self._now = 0.0  # of the last message or tick

    def restore(self, rooms: Iterable[tuple[StoredRoom, float]], now: float) -> None:
        """Before anyone connects. Each comes with the seconds since it was stored."""
        for claim, age in self._archive.claims:
            self._identities.claims.add(claim, since=now - age)
        for room, age in rooms:
            try:
                self.lobby.restore(room, age, now)
            except Exception as error:
                raise StartupError(damaged_room(room.name, error)) from error

    def invite(self, invitation: m.Invitation | None) -> None:
        self._invitation = invitation
        for person in self.people.by_token.values():
            self._show_invitation(person)

    def obey(self, order: Order, now: float) -> str:
        """Returns why it could not, if it could not."""
        self._note_time(now)
        return obey(order, self._identities, self.lobby, now)

    def connect(self, link: Link, now: float) -> None:
        self._note_time(now)
        self._links[link] = _LinkState(next(self._link_numbers), now + limits.LOGIN_SECONDS)

    def disconnect(self, link: Link, now: float) -> None:
        self._note_time(now)
        self._passwords.forget(link)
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
        self._note_time(now)
        state = self._links.get(link)
        if state is None or ((person := state.person) and person.dismissed):
            return
        if person and isinstance(message, m.Batch):
            # Nearly every message is one, and anyone who has logged in may send it at any time.
            state.deadline = now + limits.IDLE_SECONDS
            self.lobby.receive(person, message, now)
            return
        if state.waiting is None or isinstance(message, m.Ping):
            self._attempt(link, state, message, partial(self._take, link, state, message, now))
        elif len(state.waiting) < limits.MAX_WAITING_REQUESTS:
            state.waiting.append(message)
        else:
            self.turn_away(link, "protocol", "your client sent too many requests at once", now)
        if state.person:
            state.deadline = now + limits.IDLE_SECONDS

    def tick(self, now: float) -> None:
        self._note_time(now)
        self._ticked_at = now
        self.lobby.tick(now)
        if now >= self._sweep_due:
            self._sweep_due = now + 1
            self._sweep(now)

    def _note_time(self, now: float) -> None:
        """Before anything looks at a clock: time that the server stood still counts for nothing."""
        self._now = now
        if (stall := now - self._ticked_at) > limits.STALL_SECONDS:
            self._ticked_at = now
            for state in self._links.values():
                state.deadline += stall
            for person in self.people.by_token.values():
                person.away_since += stall
            self.lobby.forgive_stall(stall, now)

    def _sweep(self, now: float) -> None:
        self._identities.tick(now)
        self._bots.tick(now)
        for link, state in list(self._links.items()):
            if state.person and self._archive.is_banned(state.person.marks, state.person.origin):
                if room := self.lobby.room_of.get(state.person):
                    room.void_round_of(room.roster.standings[state.person.id])
                self.turn_away(link, "banned", "you have been banned from this server", now)
            elif now > state.deadline and state.person:
                link.close()
                self.disconnect(link, now)
            elif now > state.deadline:
                self.turn_away(link, "timeout", "you took too long to log in", now)
        for person in [person for person in self.people.by_token.values() if not person.link]:
            if now > person.away_since + limits.AWAY_SECONDS and not self.lobby.is_playing(person):
                self._remove(person, "lost their connection", now)

    def _attempt(
        self, link: Link, state: _LinkState, message: m.FromClient, act: Callable[[], None]
    ) -> None:
        try:
            act()
        except RefusalError as refusal:
            if (person := state.person) is None or refusal.code == "protocol":
                self.turn_away(link, refusal.code, str(refusal), self._now)
            else:
                self.refusals[refusal.code] += 1
                link.send(m.Refused(m.kind_of(message), refusal.code, str(refusal)))
                if refusal.code != "rate":
                    log.info("refused %s: %s", person.name, tidy(str(refusal)))

    def _take(
        self, link: Link, state: _LinkState, message: m.FromClient, now: float, paid: bool = False
    ) -> None:
        person = state.person
        if person and person.removal and isinstance(message, m.RoomRequest):
            return  # it crossed the notice, which a refusal would bury
        self._authorise(state, message, now, paid)
        step = self._passwords.prepare(link, person, message, now)
        if isinstance(step, Slow):
            self._put_off(link, state, message, step, now)
        elif step and person:
            self._serve(link, person, step, now)
        elif step:
            self._greet(link, state, step, now)

    def _authorise(self, state: _LinkState, message: m.FromClient, now: float, paid: bool) -> None:
        rule, person = RULES.get(type(message), NOBODY), state.person
        if person and rule.cost and not paid:
            rate = person.chunk_rate if isinstance(message, m.AskReplay) else person.request_rate
            if not rate.take(now, rule.cost):
                raise RefusalError("rate", "too many requests; wait a moment")
        if person and (room := self.lobby.room_of.get(person)):
            standing = room.roster.standings[person.id]
            roles = {room.hosts.host: Asker.STAND_IN, room.hosts.owner: Asker.OWNER}
            about_themselves = getattr(message, "member", None) == person.id
            asker = roles.get(standing, Asker.GUEST)
            authorise(rule, asker, room.programme.phase(standing), about_themselves)
        else:
            authorise(rule, state.asker, Phase.IDLE, about_themselves=False)

    def _put_off(
        self, link: Link, state: _LinkState, message: m.FromClient, slow: Slow, now: float
    ) -> None:
        """The link's later requests wait their turn. Its pings and its play do not."""
        self._passwords.check_allowance(link, now)

        def go_on(result: object) -> None:
            if request := slow.then(result, self._now):
                self._take(link, state, request, self._now, paid=True)

        def done(result: object) -> None:
            waiting, state.waiting = state.waiting or [], None
            if link in self._links and not (state.person and state.person.dismissed):
                self._attempt(link, state, message, partial(go_on, result))
            for later in waiting:
                self.receive(link, later, self._now)

        state.waiting = []
        self._passwords.start(slow, done)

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
        elif isinstance(message, m.UsePlayerKey):
            self._identities.use_key(link, message.key, person.device, person.wanted_name, now)
            del self._links[link]
            link.send(m.Goodbye("signed_in", "signing in with your key"))
            link.close()
            self._remove(person, "left", now)
        elif isinstance(message, m.IdentityRequest):
            self._identities.serve(person, message, now)
        elif isinstance(message, m.AskGlimpse):
            link.send(glimpse(message.room, self.lobby.find(message.room)))
        elif isinstance(message, m.AddBot):
            self._bots.add(person, message, now)
        elif isinstance(message, m.HistoryRequest):
            self._archive.answer(message, person.record_name, link.send, person.identity)
        elif isinstance(message, m.RoomRequest):
            self.lobby.handle(person, message, now)

    def _greet(self, link: Link, state: _LinkState, message: m.FromClient, now: float) -> None:
        if isinstance(message, m.Hello):
            link.send(m.Hello(m.APP, PROTOCOL_VERSION))
            if (message.app, message.version) != (m.APP, PROTOCOL_VERSION):
                reason = f"the server speaks protocol {PROTOCOL_VERSION}, you {message.version}"
                raise RefusalError("version", f"{reason}; upgrade the older Twinwell")
            state.asker = Asker.GREETED
        elif isinstance(message, m.Login):
            state.person = self._log_in(link, message, now)
            state.asker = Asker.IN_LOBBY

    def _log_in(self, link: Link, login: m.Login, now: float) -> Person:
        # The server's own bots share its address with whoever comes through a tunnel or proxy.
        origin = "" if self._bots.runs(ticket_of(login.resume)) else link.origin
        self._admission.check_not_banned(self.people.marks_of(login), origin)
        person = self.people.returning(login)
        if not person or person.expected or login.resume != person.token:
            name = self._admission.to_server(login, link, now)
        if not person and login.player_key:
            self._identities.use_key(link, login.player_key, device_of(login), name, now)
            person = self.people.returning(login)  # to a seat that they left as a guest
        if person:
            self._take_back(person, link, login, now)
        else:
            if login.bot and not login.resume:
                self._make_way_for_bot(name, now)
            person = self.people.welcome(name, login, link, now)
            self.lobby.browse(person)
            log.info("%s connected from %s", person.name, link.origin)
        person.origin = origin
        person.operator = hmac.compare_digest(login.operator.encode(), self.operators_key.encode())
        self._identities.greet(person)
        self._show_invitation(person)
        return person

    def _show_invitation(self, person: Person) -> None:
        """An outsider has an address that works, and no business with this machine's others."""
        if self._invitation and person.link and (person.operator or not person.link.outsider):
            person.send(self._invitation)

    def _make_way_for_bot(self, name: str, now: float) -> None:
        """One that was killed and started again would find its name and its place taken."""
        for lapsed in self.people.lapsed_bots(name):
            if not self._bots.runs(lapsed.ticket):
                self._remove(lapsed, "was started again", now)
                return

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
        playing = self.lobby.is_playing(person)
        link.send(self.people.welcome_for(person, now, room.name if room else "", playing))
        if room:
            with self.lobby.guarding(room):
                room.regain_link(person, login, now)
        else:
            self.lobby.browse(person)
        log.info("%s is back, from %s", person.name, link.origin)

    def _remove(self, person: Person, why: str, now: float) -> None:
        self.people.remove(person)
        self.lobby.forget(person, why, now)
