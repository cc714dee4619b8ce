"""Where links open, time out and close, and where each of their messages enters."""

import itertools
import logging
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from random import Random, SystemRandom

from twinwell_protocol import messages as m
from twinwell_protocol.text import tidy

from .. import limits
from ..errors import RefusalError, StartupError, damaged_room
from .bots import Bots
from .daily import DailyChecks
from .login.devices import Devices
from .login.logins import Logins
from .login.passwords import Passwords
from .login.visitor import Visitor
from .people.directory import Directory
from .people.guesses import Guesses
from .ports import Archive, BotStarter, Link, OffLoop, ServerLock, Services
from .requests import Requests
from .rooms.joining import Joining
from .rooms.lobby import Lobby
from .rooms.requests.moderation import release_room
from .stored import OperatorCommand, StoredRoom

log = logging.getLogger(__name__)


class Hub:
    def __init__(
        self,
        archive: Archive,
        *,
        lock: ServerLock | None = None,
        fingerprint: str = "",
        off_loop: OffLoop = lambda work, done: done(work()),
        check_runs: OffLoop = lambda work, done: done(work()),
        max_rooms: int = limits.MAX_ROOMS,
        random: Random | None = None,
        bots: BotStarter | None = None,
        busy_from: int = limits.BUSY_CONNECTIONS,
    ) -> None:
        random, lock, guesses = random or SystemRandom(), lock or ServerLock(), Guesses()
        shared = Services(archive, random, itertools.count(1))
        self.people = people = Directory(archive, random)
        self.lobby = lobby = Lobby(shared, people)
        self._passwords = Passwords(guesses, lobby, people.keys, lock, fingerprint, off_loop)
        self._devices = Devices(guesses, people, lobby, shared)
        self._bots = Bots(lobby, people, bots, random)
        self._logins = Logins(people, lobby, self._passwords, self._devices, self._bots, busy_from)
        joining = Joining(lobby, guesses, shared, max_rooms)
        daily = DailyChecks(archive, check_runs)
        self.requests = Requests(
            self._logins, self._passwords, self._devices, joining, lobby, self._bots, daily, archive
        )
        if bots:
            people.features.append(m.BOTS)
        self.invite, self.operators_key = self._logins.invite, self._logins.operators_key
        self.refusals: Counter[str] = Counter()
        self._archive, self._visitors = archive, self._logins.visitors
        self._link_numbers = itertools.count(1)
        self._sweep_due = 0.0
        self._ticked_at = math.inf
        self._now = 0.0  # of the last message or tick

    def restore(self, rooms: Iterable[tuple[StoredRoom, float]], now: float) -> None:
        """Call it before anyone connects. Each room comes with the seconds since it was stored."""
        for claim, age in self._archive.claims:
            self._devices.claims.add(claim, since=now - age)
        for room, age in rooms:
            try:
                self.lobby.restore(room, age, now)
            except Exception as error:
                raise StartupError(damaged_room(room.name, error)) from error

    def run_command(self, command: OperatorCommand, now: float) -> str:
        """One of the operator's. Returns why it failed, or an empty string."""
        self._note_time(now)
        words = [tidy(word) for word in command.words]
        try:
            if command.verb == "merge":
                self._devices.merge(words[0], words[1], now)
            elif command.verb == "release-room":
                release_room(self.lobby, words[0], now)
            elif command.verb == "new-results-link":
                self.lobby.replace_results_key()
            else:
                self._devices.judge(None, m.JudgeClaim(words[0], command.verb == "approve"), now)
        except RefusalError as refusal:
            return str(refusal)
        return ""

    def connect(self, link: Link, now: float) -> None:
        self._note_time(now)
        self._visitors[link] = Visitor(link, next(self._link_numbers), now + limits.LOGIN_SECONDS)

    def receive(self, link: Link, message: m.FromClient, now: float) -> None:
        self._note_time(now)
        visitor = self._visitors.get(link)
        if visitor is None or visitor.dismissed:
            return
        # Nearly every message is a batch or a ping. The table always allows those, so they skip it.
        if visitor.person and isinstance(message, m.Batch):
            self.lobby.receive(visitor.person, message, now)
        elif visitor.person and isinstance(message, m.Ping):
            self._logins.ping(visitor.person, message, now)
        elif visitor.waiting is None:
            with self._answering_refusals(visitor, message):
                self._serve(visitor, message, now)
        elif len(visitor.waiting) < limits.MAX_WAITING_REQUESTS:
            visitor.waiting.append(message)
        else:
            self.turn_away(link, "protocol", "your client sent too many requests at once", now)
        if visitor.person:
            visitor.deadline, visitor.person.heard_at = now + limits.IDLE_SECONDS, now

    def disconnect(self, link: Link, now: float) -> None:
        self._note_time(now)
        visitor = self._visitors.pop(link, None)
        if not visitor or not (person := visitor.person):
            return
        person.link, person.away_since = None, now
        room = self.lobby.room_of.get(person)
        if person.dismissed or room is None:
            self._logins.remove(person, "was dropped by the server", now)
        else:
            log.info("%s lost their link", person.name)
            with self.lobby.guarding(room):
                room.lose_link(person, now)

    def turn_away(self, link: Link, code: str, reason: str, now: float) -> None:
        """Say why and close. A person who is turned away loses their place."""
        person = self._visitors[link].person if link in self._visitors else None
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
        for link in list(self._visitors):
            if person := self._visitors.pop(link).person:
                person.link = None
            link.send(goodbye)
            link.close()

    def tick(self, now: float) -> None:
        self._note_time(now)
        self._ticked_at = now
        self.lobby.tick(now)
        if now >= self._sweep_due:
            self._sweep_due = now + 1
            self._sweep(now)

    def _serve(
        self, visitor: Visitor, message: m.FromClient, now: float, again: bool = False
    ) -> None:
        """If it needs slow work on a password, the link's later requests wait for that."""
        if not (slow := self.requests.serve(visitor, message, now, again)):
            return

        def done(result: object) -> None:
            # It goes through the table again, since the room may have changed meanwhile.
            waiting, visitor.waiting = visitor.waiting or [], None
            if visitor.link in self._visitors and not visitor.dismissed:
                with self._answering_refusals(visitor, message):
                    if request := slow.then(result, self._now):
                        self._serve(visitor, request, self._now, again=True)
            for later in waiting:
                self.receive(visitor.link, later, self._now)

        self._passwords.start(visitor, slow, done, now)

    @contextmanager
    def _answering_refusals(self, visitor: Visitor, message: m.FromClient) -> Iterator[None]:
        try:
            yield
        except RefusalError as refusal:
            if (person := visitor.person) is None or refusal.code == "protocol":
                self.turn_away(visitor.link, refusal.code, str(refusal), self._now)
            else:
                self.refusals[refusal.code] += 1
                visitor.link.send(m.Refused(m.kind_of(message), refusal.code, str(refusal)))
                if refusal.code != "rate":
                    log.info("refused %s: %s", person.name, tidy(str(refusal)))

    def _note_time(self, now: float) -> None:
        """If the server stood still, put off every deadline by as long, before any is checked."""
        self._now = now
        if (stall := now - self._ticked_at) > limits.STALL_SECONDS:
            self._ticked_at = now
            for visitor in self._visitors.values():
                visitor.deadline += stall
            for person in self.people.by_token.values():
                person.away_since += stall
            self.lobby.forgive_stall(stall, now)

    def _sweep(self, now: float) -> None:
        """Drop whoever has been banned, has gone silent or has been away too long."""
        self._devices.tick(now)
        self._bots.tick(now)
        records = self._archive.records
        for link, visitor in list(self._visitors.items()):
            if (person := visitor.person) and records.is_banned(person.marks, person.origin):
                if room := self.lobby.room_of.get(person):
                    room.void_round_of(room.roster.present[person.id])
                self.turn_away(link, "banned", "you have been banned from this server", now)
            elif now > visitor.deadline and person:
                link.close()
                self.disconnect(link, now)
            elif now > visitor.deadline:
                self.turn_away(link, "timeout", "you took too long to log in", now)
        for person in [person for person in self.people.by_token.values() if not person.link]:
            if now > person.away_since + limits.AWAY_SECONDS and not self.lobby.is_playing(person):
                self._logins.remove(person, "lost their connection", now)
