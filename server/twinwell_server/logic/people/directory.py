"""Everyone who is logged in, each under a name of their own."""

import itertools
from collections.abc import Collection
from hashlib import sha256
from random import Random

from twinwell_protocol import messages as m
from twinwell_protocol.text import name_key, tidy

from ...errors import RefusalError
from ..ports import Archive, Link
from ..stored import Identity
from .keys import PlayerKeys, device_of
from .names import choices_for, goes_by
from .person import Person

# A token's first half is kept when the server forgets a client, so that rooms know it again. Its
# second half is new each time, which is how the client learns that its round is gone.
_HALF_TOKEN_BYTES = 16
TOKEN_BYTES = 2 * _HALF_TOKEN_BYTES


class Directory:
    def __init__(self, archive: Archive, random: Random) -> None:
        self.by_token: dict[bytes, Person] = {}
        self.humans = 0
        self.features: list[str] = [m.PLAYER_KEYS, m.EVENINGS, m.GLIMPSES]  # named in each welcome
        self._records, self._random = archive.records, random
        self.keys = PlayerKeys(archive, random)
        self._by_name: dict[str, Person] = {}
        self._by_ticket: dict[bytes, Person] = {}
        self._ids = itertools.count(1)

    def marks_of(self, login: m.Login) -> set[bytes]:
        return {*self.keys.owners_of(device_of(login)), ticket_of(login.resume)} - {b""}

    def check_not_banned(self, marks: Collection[bytes], origin: str) -> None:
        if self._records.is_banned(marks, origin):
            raise RefusalError("banned", "you are banned from this server")

    def returning(self, login: m.Login) -> Person | None:
        """Whose place this login takes up, if anyone's."""
        owner, name = self.keys.player_for(device_of(login), login.name)
        person = self._by_ticket.get(ticket_of(login.resume))
        if person is None and owner and not login.player_key:
            # A client that has lost its token is known by its name and secret instead.
            person = self._by_name.get(name_key(name))
            person = person if person and person.expected else None
        if person is None or person.dismissed:
            return None
        if login.player_key and not self.keys.opens_for(login.player_key, person.owner):
            return None  # they ask to be someone else than the one who left this place
        return person if login.resume == person.token or person.owner == owner else None

    def lapsed_bots(self, name: str) -> list[Person]:
        """The linkless bots that a restarted bot of this name may replace, likeliest first."""
        away = [each for each in self.by_token.values() if each.bot and not each.link]
        namesakes = [each for each in away if goes_by(each.name, name)]
        return sorted(namesakes, key=lambda each: each.name != name)

    def is_here(self, name: str) -> bool:
        return name_key(name) in self._by_name

    def make_linkless(self, name: str, identity: Identity, bot: bool) -> Person:
        """Someone from a stored room, or a bot that is to be started."""
        token = self._random.randbytes(TOKEN_BYTES)
        return Person(
            next(self._ids), name, identity.owner, token, bot, None, ticket=identity.ticket
        )

    def expect(self, person: Person, now: float) -> bool:
        """Keep their name and place for a while, unless another room is doing so."""
        if person.ticket in self._by_ticket or self.is_here(person.name):
            return False
        person.expected, person.away_since = True, now
        self._list(person)
        return True

    def take_back(self, person: Person, login: m.Login, link: Link) -> None:
        if person.expected:
            self.remove(person)
            person.expected, person.device = False, device_of(login)
            person.owners, person.wanted_name = self.keys.owners_of(person.device), tidy(login.name)
            person.token = self._token_for(login)
            person.ticket = ticket_of(person.token)
            self._list(person)
        person.link, person.brackets = link, login.brackets

    def welcome(self, asked: str, login: m.Login, link: Link, now: float) -> Person:
        device, token = device_of(login), self._token_for(login)
        owner, wanted = self.keys.player_for(device, asked)
        person = Person(next(self._ids), "", owner, token, login.bot, link, device)
        person.owners, person.wanted_name = self.keys.owners_of(device), asked
        person.ticket, person.brackets = ticket_of(token), login.brackets
        self._name(person, wanted)
        self._list(person)
        link.send(self.welcome_for(person, now))
        if self.held_name(person):
            link.send(m.Chat(f"{wanted} is another player's name here, so you are {person.name}"))
        elif person.name != wanted:
            counts = person.stands_for and f"; rounds count for {person.stands_for}"
            link.send(m.Chat(f"{wanted} is already here, so you are {person.name}{counts}"))
        return person

    def welcome_for(
        self, person: Person, now: float, room: str = "", playing: bool = False
    ) -> m.Welcome:
        who = person.id, person.name, person.token
        names = self.held_name(person), person.stands_for
        return m.Welcome(*who, m.milliseconds(now), room, self.features, *names, playing)

    def held_name(self, person: Person) -> str:
        """The name that they asked for, if it is another player's."""
        _, wanted = self.keys.player_for(person.device, person.wanted_name)
        return wanted if self._is_anothers(wanted, person.owner) else ""

    def reassign(self, person: Person, owner: bytes, name: str) -> None:
        """Make them the player of this owner and name, whether they are logged in or not."""
        is_listed = self.by_token.get(person.token) is person
        if is_listed:
            del self._by_name[name_key(person.name)]
        person.owner, person.owners = owner, person.owners | {person.owner, owner}
        person.name, person.wanted_name, person.stands_for = name, name, ""
        if is_listed:
            self._name(person, name)
            self._by_name[name_key(person.name)] = person

    def sign_out_others(self, person: Person) -> None:
        for other in self.by_token.values():
            if other.owner == person.owner and other.device != person.device and not other.expected:
                other.dismiss("signed_out", "your player key was replaced on another device")

    def remove(self, person: Person) -> None:
        person.link = None
        del self.by_token[person.token]
        self.humans -= not person.bot
        del self._by_name[name_key(person.name)], self._by_ticket[person.ticket]

    def _name(self, person: Person, wanted: str) -> None:
        """Pick a free name. A player's second window gets another, but keeps the one record."""
        for name in choices_for(wanted):
            if not self._is_anothers(name, person.owner):
                if not (here := self._by_name.get(name_key(name))):
                    person.name = name
                    return
                if person.owner and here.owner == person.owner and not person.stands_for:
                    person.stands_for = here.record_name

    def _is_anothers(self, name: str, owner: bytes) -> bool:
        return self._records.holder_of(name) not in (b"", owner)

    def _list(self, person: Person) -> None:
        self.by_token[person.token] = self._by_ticket[person.ticket] = person
        self._by_name[name_key(person.name)] = person
        self.humans += not person.bot

    def _token_for(self, login: m.Login) -> bytes:
        ticket, token = ticket_of(login.resume), self._random.randbytes(TOKEN_BYTES)
        if not ticket or ticket in self._by_ticket:
            return token
        return login.resume[:_HALF_TOKEN_BYTES] + token[_HALF_TOKEN_BYTES:]


def ticket_of(token: bytes) -> bytes:
    return sha256(token[:_HALF_TOKEN_BYTES]).digest() if len(token) == TOKEN_BYTES else b""
