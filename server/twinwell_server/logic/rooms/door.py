"""A room's password and its bans."""

import hashlib
import hmac
from random import Random

from twinwell_protocol import messages as m
from twinwell_protocol.text import password_key

from ... import limits
from ...errors import RefusalError
from ..people.person import Person
from ..stored import StoredBan

_SALT_BYTES = 16
_ITERATIONS = 200  # few, since this runs on the loop: it hides a password, but not a weak one


class Door:
    def __init__(self, random: Random) -> None:
        self.password = b""  # its salt, then its hash
        self.bans: list[StoredBan] = []
        # For the bots that this run of the server starts, since it cannot tell them the password.
        self.bots_pass = random.randbytes(_SALT_BYTES).hex()
        self._random = random

    @property
    def locked(self) -> bool:
        return bool(self.password)

    def opens_to(self, password: str) -> bool:
        is_pass = hmac.compare_digest(password.encode(errors="replace"), self.bots_pass.encode())
        return is_pass or self.has_password(password)

    def has_password(self, password: str) -> bool:
        if not (self.locked and password):
            return not (self.locked or password)
        return hmac.compare_digest(self.password, _hashed(password, self.password[:_SALT_BYTES]))

    def set_password(self, password: str) -> None:
        self.password = _hashed(password, self._random.randbytes(_SALT_BYTES)) if password else b""

    def bars(self, person: Person, newcomer: bool) -> bool:
        """A ban on an address spares the housemates who were in the room already."""
        marks = set(person.identity.marks)
        return any(
            not marks.isdisjoint(ban.identity.marks) or (newcomer and ban.origin == person.origin)
            for ban in self.bans
        )

    def ban(self, person: Person, address: bool) -> None:
        if len(self.bans) >= limits.MAX_BANS:
            raise RefusalError("full", f"a room holds {limits.MAX_BANS} bans; lift one first")
        if address and not person.origin:
            raise RefusalError("member", "the server has not seen their address since it started")
        marks = set(person.identity.marks)
        earlier = [ban for ban in self.bans if not marks.isdisjoint(ban.identity.marks)]
        origin = person.origin if address else next((ban.origin for ban in earlier), "")
        number = 1 + max((ban.id for ban in self.bans), default=0)
        self.bans = [ban for ban in self.bans if ban not in earlier]
        self.bans.append(StoredBan(number, person.name, person.identity, origin))

    def lift(self, number: int) -> None:
        if all(ban.id != number for ban in self.bans):
            raise RefusalError("member", "there is no such ban")
        self.bans = [ban for ban in self.bans if ban.id != number]

    def list_bans(self) -> m.Bans:
        return m.Bans([m.Ban(ban.id, ban.name, bool(ban.origin)) for ban in self.bans])


def _hashed(password: str, salt: bytes) -> bytes:
    return salt + hashlib.pbkdf2_hmac("sha256", password_key(password), salt, _ITERATIONS)
