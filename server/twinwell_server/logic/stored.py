"""What is kept between runs of the server. A new field needs a default."""

from typing import Literal

from msgspec import field

from twinwell_protocol.matches import Contender
from twinwell_protocol.messages import LastRound, Role, RoomOptions
from twinwell_protocol.rounds import Record

from .formats.ledger import Ledger


def scope_of(room_id: int, locked: bool, options: RoomOptions) -> int:
    """Results are kept apart by scope: the id of a private room, or 0 for all other rooms."""
    return room_id if locked or options.unlisted else 0


class Identity(Record, frozen=True):
    """How someone is known again, under any name. Both are digests."""

    owner: bytes = b""  # lasts as long as their secret; bots have none
    ticket: bytes = b""  # lasts as long as their client keeps its token

    @property
    def marks(self) -> list[bytes]:
        return [mark for mark in (self.owner, self.ticket) if mark]


class OwnBot(Record, frozen=True):
    """A bot that the server runs."""

    level: int
    token: bytes  # with which it logs in, so that it is known again
    added_by: int  # the number of a member


class StoredMember(Record, frozen=True):
    number: int
    name: str
    identity: Identity
    bot: bool = False
    present: bool = False
    admitted: bool = True
    muted: bool = False
    role: Role = Role.QUEUED
    team: int = 0
    wins: int = 0
    attack_percent: int = 100
    garbage_rows: int = 0
    stands_for: str = ""
    played: bool = False
    own_bot: OwnBot | None = None
    rounds_tonight: int = 0
    matches_tonight: int = 0


class StoredBan(Record, frozen=True):
    id: int
    name: str
    identity: Identity
    origin: str = ""  # if it extends to their address


class StoredRoom(Record, frozen=True):
    id: int  # a later room of the same name has another
    name: str
    options: RoomOptions
    members: list[StoredMember] = field(name="standings")  # in the queue's order, then the absent
    password: bytes = b""  # its salt and its hash
    bans: list[StoredBan] = field(default_factory=list)
    owner: int | None = None  # the number of a member, as are the next two
    host: int | None = None
    last_lineup: list[int] = field(default_factory=list, name="pair")
    match_over: bool = False
    tournament: Ledger | None = None
    last_match: list[tuple[str, int]] = field(default_factory=list)
    inherited_tournament: int = field(default=0, name="sealed")
    match_id: int = 0  # of the first to N that the members' wins are for, outside a tournament
    match_rounds: int = 0
    results_key: str = ""  # once it has been private
    last_round: LastRound | None = None

    @property
    def scope(self) -> int:
        return scope_of(self.id, bool(self.password), self.options)


class StoredMatch(Record, frozen=True):
    """A match as it stands. It replaces what was kept under its id."""

    id: int
    players: dict[int, Contender]  # by the number of their member
    rounds: list[int]  # the numbers, from 1, of those that count; a correction takes some back
    over: bool = False
    verdict: str = ""
    first_to: int = 0
    win_by: int = 1
    tournament: int = 0
    fixture: int | None = None  # its id in the bracket


class StoredClaim(Record, frozen=True):
    """A device's request to be the player who holds `name`."""

    code: str
    device: bytes
    name: str
    guest: str
    refused: bool = False


class OperatorCommand(Record, frozen=True):
    """One of the operator's commands, which the running server must carry out itself."""

    verb: Literal["approve", "refuse", "merge", "release-room", "new-results-link"]
    words: list[str]
