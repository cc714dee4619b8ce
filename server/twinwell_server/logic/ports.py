"""What the logic needs from the world. No method here blocks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, Protocol

from twinwell_protocol.bot_order import BotOrder
from twinwell_protocol.daily import CheckedRun
from twinwell_protocol.messages import HistoryRequest, Message
from twinwell_protocol.replay import Replay

from .records import Records
from .stored import Identity, StoredClaim, StoredMatch, StoredRoom

Reply = Callable[[Message], None]
# Given the work, and what to call with its result once that is back on the loop.
OffLoop = Callable[[Callable[[], Any], Callable[[Any], None]], None]
# Called with "" once it is on the disk. Before that it may be called once, with why it is late.
Written = Callable[[str], None]


class Link(Protocol):
    """One connection. Neither method calls back into the logic."""

    origin: str
    outsider: bool

    def send(self, message: Message) -> None: ...

    def close(self) -> None: ...


@dataclass
class ServerLock:
    """The password is replaced in place, so that all who hold this have the new one."""

    password: str = ""  # with none, anyone may come in
    spares_insiders: bool = False

    def is_asked_of(self, link: Link) -> bool:
        return bool(self.password) and (link.outsider or not self.spares_insiders)


class Alias(NamedTuple):
    """When a signed-in device asks for the name `key`, it means the player's name `means`."""

    key: str = ""
    means: str = ""  # empty for the name that they have played under most


class KeyRing(NamedTuple):
    """The devices of one player."""

    owner: bytes
    digest: bytes  # of the player key; empty until they ask for one
    devices: dict[bytes, Alias]


class Merge(NamedTuple):
    name: str  # whose record goes, if it has one
    into: str


class PlayersChange(NamedTuple):
    """It is written whole or not at all."""

    rings: Sequence[KeyRing] = ()
    merges: Sequence[Merge] = ()
    claims: Sequence[StoredClaim] = ()
    closed_claims: Sequence[StoredClaim] = ()


class MatchPart(NamedTuple):
    """A round's place in a match."""

    match: StoredMatch  # as the round left it
    number: int
    members: Sequence[int]  # by seat: their numbers


class Filing(NamedTuple):
    """Where a round belongs. The room, as the round left it, is written in the same transaction."""

    room: StoredRoom
    match: int | None = None
    names: Sequence[str] = ()  # by seat: whose records it counts for, if not the replay's names
    part: MatchPart | None = None


class BotProcess(Protocol):
    ended: bool
    failure: str  # why it ended, if not because it was told to

    def stop(self) -> None: ...


class BotStarter(Protocol):
    most: int  # at once

    def start(self, order: BotOrder) -> BotProcess: ...


class Archive(Protocol):
    """The history. Each save is tried until it is written."""

    records: Records
    # As they were when the server started, the claims with their ages in seconds.
    key_rings: list[KeyRing]
    claims: list[tuple[StoredClaim, float]]

    def check_not_swamped(self) -> None:
        """Refuses while so many saves wait that nothing new should be made."""

    def change_players(self, change: PlayersChange, written: Written) -> None: ...

    def record(
        self, replay: Replay, owners: Sequence[bytes], reply: Reply, fair: bool, filing: Filing
    ) -> None: ...

    def date(self) -> float:
        """Seconds since 1970."""

    def enter_daily(
        self, day: int, name: str, owner: bytes, run: CheckedRun, reply: Reply
    ) -> None: ...

    def keep_room(self, room: StoredRoom, written: Written) -> None: ...

    def keep_match(self, match: StoredMatch) -> None:
        """For a change that no round made. A match is first stored with its first round."""

    def replace_results_key(self, key: str) -> None: ...

    def forget_room(self, key: str, number: int) -> None: ...

    def answer(
        self, request: HistoryRequest, asker: str, reply: Reply, identity: Identity, scope: int
    ) -> None: ...


class Services(NamedTuple):
    """What all rooms share."""

    archive: Archive
    random: Random  # draws seeds and holes, so players must not be able to predict it
    round_numbers: Iterator[int]
