"""What the logic needs from the world. No method here blocks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from twinwell_protocol.messages import HistoryRequest, Message
from twinwell_protocol.replay import Replay

from .stored import Identity, StoredRoom

Reply = Callable[[Message], None]


@dataclass
class ServerLock:
    """The password is replaced in place, so that all who hold this have the new one."""

    password: str = ""  # with none, anyone may come in
    spares_insiders: bool = False

    def is_asked_of(self, link: "Link") -> bool:
        return bool(self.password) and (link.outsider or not self.spares_insiders)


class KeyRing(NamedTuple):
    owner: bytes
    digest: bytes  # of the player key
    devices: dict[bytes, str]  # with the key of the name that each had when it signed in


class Filing(NamedTuple):
    """Where a round belongs. The room, as the round left it, is written in the same transaction."""

    room: StoredRoom
    match: int | None = None


class Link(Protocol):
    """One connection. Neither method calls back into the logic."""

    origin: str
    outsider: bool

    def send(self, message: Message) -> None: ...
    def close(self) -> None: ...


class BotOrder(NamedTuple):
    room: str
    password: str
    level: int
    team: int


class BotProcess(Protocol):
    ended: bool
    failure: str  # why it ended, if not because it was told to

    def stop(self) -> None: ...


class BotStarter(Protocol):
    most: int  # at once

    def start(self, order: BotOrder) -> BotProcess: ...


class Archive(Protocol):
    """The history. An owner is the digest of a player's secret."""

    key_rings: list[KeyRing]  # as they were when the server started

    def keep_key_ring(self, ring: KeyRing, done: Message, reply: Reply) -> None: ...
    def name_of(self, owner: bytes, wanted: str) -> str: ...
    def belongs_to_another(self, key: str, owner: bytes) -> bool: ...
    def record(
        self,
        replay: Replay,
        owners: Sequence[bytes],
        reply: Reply,
        fair: bool,
        filing: Filing,
        names: Sequence[str],
    ) -> None: ...
    def answer(
        self, request: HistoryRequest, asker: str, reply: Reply, identity: Identity
    ) -> None: ...
    def rating(self, key: str) -> int: ...
    def is_banned(self, identity: Identity, origin: str) -> bool: ...
    def keep_room(self, room: StoredRoom, reply: Reply) -> None: ...
    def forget_room(self, key: str, number: int) -> None: ...
