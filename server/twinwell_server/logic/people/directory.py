"""Everyone who is logged in, each under a name of their own."""

import itertools
from hashlib import sha256
from random import Random

from msgspec.structs import replace

from twinwell_protocol import messages as m
from twinwell_protocol.limits import CHARACTERS_PER_COLUMN, MAX_NAME_COLUMNS
from twinwell_protocol.text import cut, name_key, tidy

from ..ports import Archive, Link
from ..stored import Identity
from .keys import PlayerKeys, device_of
from .person import Person

# A token's first half is kept when the server forgets a client, so that rooms know it again. Its
# second half is new each time, which is how the client learns that its round is gone.
_HALF_TOKEN_BYTES = 16


class Directory:
    def __init__(self, archive: Archive, random: Random) -> None:
        self.by_token: dict[bytes, Person] = {}
        self.humans = 0
        self.features: list[str] = [m.PLAYER_KEYS, m.EVENINGS, m.GLIMPSES]  # named in each welcome
        self._archive, self._random = archive, random
        self.keys = PlayerKeys(archive, random)
        self._by_name: dict[str, Person] = {}
        self._by_ticket: dict[bytes, Person] = {}
        self._ids = itertools.count(1)

    def identify(self, login: m.Login) -> Identity:
        known = len(login.resume) == 2 * _HALF_TOKEN_BYTES
        return Identity(
            self.keys.owner_of(device_of(login)), _ticket(login.resume) if known else b""
        )

    def returning(self, login: m.Login) -> Person | None:
        """Whose place this login takes up, if anyone's."""
        identity = self.identify(login)
        person = self._by_ticket.get(identity.ticket)
        if person is None and identity.owner and not login.player_key:
            # A client that has lost its token need not wait behind its own name.
            person = self._by_name.get(name_key(self.keys.name_for(device_of(login), login.name)))
            person = person if person and person.expected else None
        if person is None or person.dismissed:
            return None
        if login.player_key and not self.keys.opens_for(login.player_key, person.owner):
            return None  # they ask to be someone else than the one who left this place
        return person if login.resume == person.token or person.owner == identity.owner else None

    def stand_for(self, name: str, identity: Identity, bot: bool) -> Person:
        """Someone whom a stored room remembers."""
        token = self._random.randbytes(2 * _HALF_TOKEN_BYTES)
        return Person(
            next(self._ids), name, identity.owner, token, bot, None, ticket=identity.ticket
        )

    def expect(self, person: Person, now: float) -> bool:
        """Keep their name and place for a while, unless another room is doing so."""
        if person.ticket in self._by_ticket or name_key(person.name) in self._by_name:
            return False
        person.expected, person.away_since = True, now
        self._list(person)
        return True

    def take_back(self, person: Person, login: m.Login, link: Link) -> None:
        if person.expected:
            self.remove(person)
            person.expected, person.device, person.wanted_name = False, device_of(login), login.name
            person.token = self._token_for(login)
            person.ticket = _ticket(person.token)
            self._note_own_name(person, self.keys.name_for(person.device, tidy(login.name)))
            self._list(person)
        person.link, person.origin, person.brackets = link, link.origin, login.brackets

    def welcome(self, wanted: str, login: m.Login, link: Link, now: float) -> Person:
        device = device_of(login)
        owner, asked = self.keys.owner_of(device), wanted
        wanted = self.keys.name_for(device, asked)
        name, token = self._free_name(wanted, owner), self._token_for(login)
        person = Person(next(self._ids), name, owner, token, login.bot, link, device, asked)
        person.ticket, person.origin, person.brackets = _ticket(token), link.origin, login.brackets
        self._note_own_name(person, wanted)
        self._list(person)
        held = self._archive.belongs_to_another(name_key(wanted), owner)
        link.send(replace(self.welcome_for(person, now), held=wanted if held else ""))
        if held:
            link.send(m.Chat(f"{wanted} is another player's name here, so you are {name}"))
        elif person.stands_for:
            elsewhere = "you are here on another device too"
            link.send(m.Chat(f"{elsewhere}, so you show as {name}; rounds count for {wanted}"))
        elif name != wanted:
            link.send(m.Chat(f"{wanted} is already here, so you are {name}"))
        return person

    def welcome_for(self, person: Person, now: float, room: str = "") -> m.Welcome:
        time = m.milliseconds(now)
        return m.Welcome(person.id, person.name, person.token, time, room, self.features)

    def sign_out_others(self, person: Person) -> None:
        for other in self.by_token.values():
            if other.owner == person.owner and other.device != person.device and not other.expected:
                other.dismiss("signed_out", "your player key was replaced on another device")

    def remove(self, person: Person) -> None:
        person.link = None
        del self.by_token[person.token]
        self.humans -= not person.bot
        del self._by_name[name_key(person.name)], self._by_ticket[person.ticket]

    def _note_own_name(self, person: Person, wanted: str) -> None:
        """Two devices cannot show under one name, but they keep one record."""
        key, owner = name_key(wanted), person.owner
        if key != name_key(person.name) and self.keys.has_several_devices(owner):
            holder = self._by_name.get(key)
            if self._archive.name_of(owner, wanted) == wanted or (holder and holder.owner == owner):
                person.stands_for = wanted

    def _list(self, person: Person) -> None:
        self.by_token[person.token] = self._by_ticket[person.ticket] = person
        self._by_name[name_key(person.name)] = person
        self.humans += not person.bot

    def _token_for(self, login: m.Login) -> bytes:
        ticket, token = self.identify(login).ticket, self._random.randbytes(2 * _HALF_TOKEN_BYTES)
        if not ticket or ticket in self._by_ticket:
            return token
        return login.resume[:_HALF_TOKEN_BYTES] + token[_HALF_TOKEN_BYTES:]

    def _free_name(self, wanted: str, owner: bytes) -> str:
        name, number, held = wanted, 1, self._archive.belongs_to_another
        while name_key(name) in self._by_name or held(name_key(name), owner):
            number += 1
            left = MAX_NAME_COLUMNS - len(f"-{number}")
            name = cut(wanted[: left * CHARACTERS_PER_COLUMN], left) + f"-{number}"
        return name


def _ticket(token: bytes) -> bytes:
    return sha256(token[:_HALF_TOKEN_BYTES]).digest()
