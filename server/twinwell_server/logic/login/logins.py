"""Greeting a link, logging it in as a new or returning person, and logging it out."""

import hmac
import logging
import secrets

from twinwell_protocol import checks
from twinwell_protocol import messages as m
from twinwell_protocol.limits import PROTOCOL_VERSION

from ... import limits
from ...errors import RefusalError, refusing
from ..bots import Bots
from ..people.directory import Directory, ticket_of
from ..people.keys import device_of
from ..people.person import Person
from ..ports import Link
from ..rooms.lobby import Lobby
from .devices import Devices
from .passwords import Passwords
from .visitor import Visitor

log = logging.getLogger(__name__)

_MAX_PING_MS = 9999
_REPLACED = "your seat was resumed from another connection"


class Logins:
    def __init__(
        self,
        people: Directory,
        lobby: Lobby,
        passwords: Passwords,
        devices: Devices,
        bots: Bots,
        busy_from: int,
    ) -> None:
        self.visitors: dict[Link, Visitor] = {}
        self.operators_key = secrets.token_hex(16)  # for the client that started this server
        self._people, self._lobby, self._bots = people, lobby, bots
        self._passwords, self._devices, self._busy_from = passwords, devices, busy_from
        self._invitation: m.Invitation | None = None

    def greet(self, visitor: Visitor, hello: m.Hello, now: float) -> None:
        visitor.link.send(m.Hello(m.APP, PROTOCOL_VERSION))
        if (hello.app, hello.version) != (m.APP, PROTOCOL_VERSION):
            reason = f"the server speaks protocol {PROTOCOL_VERSION}, you {hello.version}"
            raise RefusalError("version", f"{reason}; upgrade the older Twinwell")
        visitor.greeted = True

    def log_in(self, visitor: Visitor, login: m.Login, now: float) -> None:
        people, link = self._people, visitor.link
        # The server's own bots come from loopback, as a tunnel's guests may: spare them its bans.
        origin = "" if self._bots.runs(ticket_of(login.resume)) else link.origin
        people.check_not_banned(people.marks_of(login), origin)
        person = people.returning(login)
        if not person or person.expected or login.resume != person.token:
            self._passwords.check_servers(link, login.password, now)
            with refusing("name"):
                name = checks.player_name(login.name)
        if not person and login.player_key:
            self._devices.use_key(link, login.player_key, device_of(login), name, now)
            person = people.returning(login)  # to a seat that they left as a guest
        if person:
            self._take_back(person, visitor, login, now)
        else:
            if login.bot and not login.resume:
                self._make_way_for_bot(name, now)
            person = people.welcome(name, login, link, now)
            self._lobby.browse(person)
            log.info("%s connected from %s", person.name, link.origin)
        person.origin = origin
        person.operator = hmac.compare_digest(login.operator.encode(), self.operators_key.encode())
        self._devices.show_claims(person)
        self._show_invitation(person)
        visitor.person = person

    def ping(self, person: Person, ping: m.Ping, now: float) -> None:
        person.ping_ms = min(ping.ping_ms, _MAX_PING_MS)
        cadence = limits.BUSY_BATCH_FRAMES if len(self.visitors) >= self._busy_from else 0
        person.send(m.Pong(ping.sent, m.milliseconds(now), self._people.humans, cadence))

    def quit(self, person: Person, request: m.Quit, now: float) -> None:
        self._hang_up(person)
        self.remove(person, "quit", now)

    def switch_player(self, person: Person, request: m.UsePlayerKey, now: float) -> None:
        """Their client logs in again, as the player whose key it is."""
        assert person.link
        self._devices.use_key(person.link, request.key, person.device, person.wanted_name, now)
        person.send(m.Goodbye("signed_in", "signing in with your key"))
        self._hang_up(person)
        self.remove(person, "left", now)

    def remove(self, person: Person, why: str, now: float) -> None:
        self._people.remove(person)
        self._lobby.forget(person, why, now)

    def invite(self, invitation: m.Invitation | None) -> None:
        self._invitation = invitation
        for person in self._people.by_token.values():
            self._show_invitation(person)

    def _show_invitation(self, person: Person) -> None:
        """Outsiders get only a public page, and not this machine's addresses on its networks."""
        if (whole := self._invitation) and person.link:
            if person.operator or not person.link.outsider:
                person.send(whole)
            elif whole.page in whole.addresses:
                person.send(m.Invitation([whole.page], whole.fingerprint, whole.page))

    def _make_way_for_bot(self, name: str, now: float) -> None:
        """A bot that was killed and started again would find its old self holding its name."""
        for lapsed in self._people.lapsed_bots(name):
            if not self._bots.runs(lapsed.ticket):
                self.remove(lapsed, "was started again", now)
                return

    def _take_back(self, person: Person, visitor: Visitor, login: m.Login, now: float) -> None:
        if person.link:
            # A login can arrive late, on a connection that its client has long given up.
            if self.visitors[person.link].number > visitor.number:
                raise RefusalError("replaced", _REPLACED)
            person.send(m.Goodbye("replaced", _REPLACED))
            self._hang_up(person)
        self._people.take_back(person, login, visitor.link)
        room = self._lobby.room_of.get(person)
        if person.removal:
            person.send(person.removal)  # first, or the client would rejoin when it is welcomed
        playing = self._lobby.is_playing(person)
        person.send(self._people.welcome_for(person, now, room.name if room else "", playing))
        if room:
            with self._lobby.guarding(room):
                room.regain_link(person, login, now)
        else:
            self._lobby.browse(person)
        log.info("%s is back, from %s", person.name, visitor.link.origin)

    def _hang_up(self, person: Person) -> None:
        assert person.link
        del self.visitors[person.link]
        person.link.close()
