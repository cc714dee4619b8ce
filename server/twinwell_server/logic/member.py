"""Someone who has logged in, and the link that reaches them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from twinwell_engine import Handicap
from twinwell_protocol.messages import Goodbye, MemberView, Message
from twinwell_protocol.rounds import Player

from ..limits import CHAT_RATE, REQUEST_RATE
from .bucket import Bucket


class Link(Protocol):
    """One connection. Neither method blocks or calls back into the logic."""

    address: str

    def send(self, message: Message) -> None: ...

    def close(self) -> None: ...


class RefusalError(Exception):
    """A request that is well formed but cannot be granted."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code


@contextmanager
def refusing(code: str) -> Iterator[None]:
    """A value that fails its check is refused, in the check's own words."""
    try:
        yield
    except ValueError as error:
        raise RefusalError(code, str(error)) from error


class Role(StrEnum):
    SEATED = "seated"
    QUEUED = "queued"
    WATCHING = "watching"


@dataclass(eq=False, slots=True)
class Member:
    id: int
    name: str
    owner: bytes  # the digest of their lasting secret; empty for those with no record
    token: bytes
    bot: bool
    link: Link | None  # None while they are away
    away_since: float = 0.0
    dismissed: bool = False  # their place is not kept when the link closes
    ping_ms: int = 0
    chat_rate: Bucket = field(default_factory=lambda: Bucket(*CHAT_RATE))
    request_rate: Bucket = field(default_factory=lambda: Bucket(*REQUEST_RATE))

    # Their standing in the room they are in.
    joined_at: float = 0.0
    role: Role = Role.QUEUED
    ready_since: float | None = None
    team: int = 0
    wins: int = 0
    handicap: Handicap = field(default_factory=Handicap)

    @property
    def ready(self) -> bool:
        return self.ready_since is not None

    def send(self, message: Message) -> None:
        if self.link:
            self.link.send(message)

    def dismiss(self, code: str, reason: str) -> None:
        self.dismissed = True
        if self.link:
            self.link.send(Goodbye(code, reason))
            self.link.close()

    def player(self) -> Player:
        handicap = self.handicap
        return Player(
            self.name, self.team, self.bot, handicap.attack_percent, handicap.garbage_rows
        )

    def view(self) -> MemberView:
        return MemberView(
            self.id,
            self.name,
            self.role.value,
            self.ready,
            self.bot,
            self.link is None,
            self.team,
            self.wins,
            self.handicap.attack_percent,
            self.handicap.garbage_rows,
        )
