"""A room's password and its bans."""

import hmac

from twinwell_protocol import messages as m
from twinwell_protocol.room_password import as_pass, from_pass

from .... import limits
from ....errors import RefusalError
from ...people.person import Person
from ...stored import StoredBan


class Door:
    """Every password has become a pass by the time that it gets here."""

    def __init__(self) -> None:
        self.password = b""  # its salt, then its hash
        self.bans: list[StoredBan] = []

    @property
    def locked(self) -> bool:
        return bool(self.password)

    @property
    def guarded(self) -> bool:
        return bool(self.password or self.bans)

    @property
    def room_pass(self) -> str:
        return as_pass(self.password)

    def opens_to(self, room_pass: str) -> bool:
        return hmac.compare_digest(from_pass(room_pass), self.password)

    def bars(self, person: Person, newcomer: bool) -> bool:
        """A ban on an address spares the housemates who were in the room already."""
        marks = person.marks
        return any(
            not marks.isdisjoint(ban.identity.marks) or (newcomer and ban.origin == person.origin)
            for ban in self.bans
        )

    def ban(self, person: Person, address: bool) -> None:
        if len(self.bans) >= limits.MAX_BANS:
            raise RefusalError("full", f"a room holds {limits.MAX_BANS} bans; lift one first")
        if address and not person.origin:
            raise RefusalError("member", "the server knows no address of theirs")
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
