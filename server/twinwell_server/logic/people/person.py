"""Someone who has logged in, and the link that reaches them."""

from collections import deque
from dataclasses import dataclass, field

from twinwell_protocol.messages import Goodbye, Message, Removed
from twinwell_protocol.text import name_key

from ...bucket import Bucket
from ...limits import CHAT_RATE, CHUNK_RATE, REQUEST_RATE
from ..ports import Link
from ..stored import Identity

_LINES_KNOWN = 20  # enough to spot any line that is sent again after a lost link


@dataclass(eq=False, slots=True)
class Person:
    id: int
    name: str
    owner: bytes  # the digest of their first device's secret; empty for those with no record
    token: bytes
    bot: bool
    link: Link | None  # None while they are away
    device: bytes = b""  # the digest of this device's own secret
    owners: frozenset[bytes] = frozenset()  # every player who has signed in on this device
    wanted_name: str = ""
    stands_for: str = ""  # their own name, if another window of theirs was here under it first
    ticket: bytes = b""  # the digest of the part of their token that outlasts the server
    origin: str = ""  # of their last link; none for the server's own bots
    brackets: bool = False  # whether their client shows tournaments
    operator: bool = False  # whether their client started this server
    expected: bool = False  # they were here before a restart, and are not back yet
    heard_at: float = 0.0
    away_since: float = 0.0
    dismissed: bool = False  # their place is not kept when the link closes
    removal: Removed | None = None  # from a kick, until they next join a room
    ping_ms: int = 0
    lines_said: deque[int] = field(default_factory=lambda: deque(maxlen=_LINES_KNOWN))  # their ids
    chat_rate: Bucket = field(default_factory=lambda: Bucket(*CHAT_RATE))
    chunk_rate: Bucket = field(default_factory=lambda: Bucket(*CHUNK_RATE))
    request_rate: Bucket = field(default_factory=lambda: Bucket(*REQUEST_RATE))

    @property
    def identity(self) -> Identity:
        return Identity(self.owner, self.ticket)

    @property
    def record_name(self) -> str:
        """The name that their rounds count for."""
        return self.stands_for or self.name

    @property
    def marks(self) -> set[bytes]:
        """A ban on any of these is on them."""
        return {*self.identity.marks, *self.owners}

    def is_same_player(self, other: "Person") -> bool:
        """Two who share a computer share an owner, so the name must match too."""
        same_name = name_key(self.record_name) == name_key(other.record_name)
        return bool(self.owner) and self.owner == other.owner and same_name

    def send(self, message: Message) -> None:
        if self.link:
            self.link.send(message)

    def dismiss(self, code: str, reason: str) -> None:
        self.dismissed = True
        if self.link:
            self.link.send(Goodbye(code, reason))
            self.link.close()
