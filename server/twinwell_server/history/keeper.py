"""The history as the game loop sees it: work is queued, and answers come back later."""

import logging
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from twinwell_protocol import messages as m
from twinwell_protocol.replay import Replay
from twinwell_protocol.text import name_key

from ..errors import StartupError
from ..limits import MAX_QUEUED_JOBS
from ..logic.ports import Filing, KeyRing, Reply
from ..logic.stored import Identity, StoredRoom
from .database import FILE_NAME
from .ratings import Skill
from .store import REPLAYS, STRANGER, Store, size_of

log = logging.getLogger(__name__)

_DISK_TROUBLE = (OSError, sqlite3.Error)
_DONE = m.Saved(0)
_NOT_DONE = partial(m.Refused, "", "history")


class Job(NamedTuple):
    work: Callable[[Store], m.Message]
    excuse: Callable[[str], m.Message]  # the answer when the work cannot be done
    reply: Reply
    is_save: bool = False


class History:
    """Whoever drives it takes from `jobs`, calls `perform` off the loop, and replies on it."""

    def __init__(self, folder: Path, replay_cap_bytes: int) -> None:
        self.jobs: deque[Job] = deque()
        self.rounds = 0
        self.on_job: Callable[[], None] = lambda: None
        self.is_new = True  # whether the folder had no database as the server started
        self._folder = folder
        self._replay_cap_bytes = replay_cap_bytes
        self._store: Store | None = None
        self._owners: dict[str, bytes] = {}
        self.key_rings: list[KeyRing] = []
        self._names: dict[bytes, str] = {}  # by owner
        self._ratings: dict[str, int] = {}  # by the key of the name
        self._banned: frozenset[bytes] = frozenset()
        self._unwritten: dict[int, list[StoredRoom]] = {}  # what each room's waiting job holds
        try:
            self.is_new = not size_of(folder / FILE_NAME)
            self._owners = self._open().owners_if_changed() or {}
            self.key_rings, self._names = self._open().key_rings()
            self._ratings, self._banned = self._open().ratings(), self._open().bans.marks()
            if spoilt := self._open().spoilt_replays():
                log.warning(
                    "replays missing or damaged: %d, such as %s. Their results stand;"
                    " to watch them again, copy them back from a backup",
                    *(len(spoilt), spoilt[0]),
                )
        except _DISK_TROUBLE as error:
            log.error("cannot keep history in %s (%s); play goes on without", folder, error)

    def close(self) -> None:
        if self._store:
            self._store.close()
            self._store = None

    def belongs_to_another(self, key: str, owner: bytes) -> bool:
        return self._owners.get(key, owner) != owner

    def rating(self, key: str) -> int:
        return self._ratings.get(key, Skill().rating)

    def is_banned(self, identity: Identity, origin: str) -> bool:
        return bool(self._banned) and not self._banned.isdisjoint(
            [*identity.marks, origin.encode()]
        )

    def stored_rooms(self) -> list[tuple[StoredRoom, float]]:
        """Blocks on the disk. Each comes with the seconds since it was written."""
        try:
            rooms = self._store.rooms.read() if self._store else []
        except _DISK_TROUBLE as error:
            log.error("cannot read the rooms in %s: %s", self._folder, error)
            return []
        return [(room, max(0, time.time() - saved_at)) for room, saved_at in rooms]

    def keep_room(self, room: StoredRoom, reply: Reply) -> None:
        unwritten = self._unwritten[room.id] = [room]

        def work(store: Store) -> m.Message:
            for each in unwritten[:]:
                store.keep_room(each, int(time.time()))
            return _DONE

        def done(answer: m.Message) -> None:
            self._unwritten.pop(room.id, None)
            reply(answer)

        self._queue(Job(work, _NOT_DONE, done), MAX_QUEUED_JOBS // 2)

    def forget_room(self, key: str, number: int) -> None:
        def work(store: Store) -> m.Message:
            store.forget_room(key, number)
            return _DONE

        self._unwritten.get(number, []).clear()
        self._queue(Job(work, _NOT_DONE, lambda _: None), MAX_QUEUED_JOBS // 2)

    def name_of(self, owner: bytes, wanted: str) -> str:
        """`wanted` if they hold it, and else the name of theirs that has played most."""
        return wanted if self._owners.get(name_key(wanted)) == owner else self._names.get(owner, "")

    def keep_key_ring(self, ring: KeyRing, done: m.Message, reply: Reply) -> None:
        def work(store: Store) -> m.Message:
            store.keep_key_ring(ring)
            return done

        excuse = partial(m.Refused, "ask_player_key", "history")
        self._queue(Job(work, excuse, reply, is_save=True), MAX_QUEUED_JOBS)

    def record(
        self,
        replay: Replay,
        owners: Sequence[bytes],
        reply: Reply,
        fair: bool = True,
        filing: Filing | None = None,
        names: Sequence[str] = (),
    ) -> None:
        """`names` are of the records that it counts for, where the replay's are not."""
        names = names or [player.name for player in replay.header.players]
        self.rounds += 1
        replay = replace(replay, played_at=int(time.time()))
        self._hold_names(names, owners)
        if filing:
            # This job goes ahead of the room's own, which would then write an older state.
            self._unwritten.get(filing.room.id, []).clear()

        def work(store: Store) -> m.Message:
            # Again, since `refresh_owners` may have dropped them while this job waited.
            self._hold_names(names, owners)
            saved = store.record(replay, owners, fair, filing, names)
            for seat, _, rating in saved.ratings:
                self._ratings[name_key(names[seat])] = rating
            return saved

        job = Job(work, lambda why: m.Saved(replay.header.number, 0, why), reply, is_save=True)
        self._queue(job, MAX_QUEUED_JOBS)

    def answer(
        self, request: m.HistoryRequest, asker: str, reply: Reply, identity: Identity = STRANGER
    ) -> None:
        def work(store: Store) -> m.Message:
            match request:
                case m.AskLadder():
                    return store.ladder(asker)
                case m.AskReplays():
                    return store.past_rounds(request.before, request.tournament, identity)
                case m.AskReplay():
                    return store.replay_chunk(request.id, request.offset, identity)
                case m.AskTournaments():
                    return store.rooms.tournaments(request.skip, identity)
                case m.AskStandings():
                    return store.rooms.standings(request.id, identity)
                case m.AskSavedOptions():
                    return store.saved_options(identity.owner, None)
                case m.SaveOptions():
                    return store.saved_options(identity.owner, request)

        # Questions give way long before results do.
        job = Job(work, lambda why: m.Refused(m.kind_of(request), "history", why), reply)
        self._queue(job, MAX_QUEUED_JOBS // 10 + len(self._unwritten))

    def perform(self, job: Job) -> m.Message:
        """Blocks on the disk."""
        try:
            return job.work(self._open())
        except (*_DISK_TROUBLE, StartupError) as error:
            log.error("cannot use the history in %s: %s", self._folder, error)
            self.close()  # a database that was opened read-only would stay so
            cause = error.strerror if isinstance(error, OSError) else None
            cause = cause or (str(error) if isinstance(error, sqlite3.Error) else "see its log")
            return job.excuse(f"the server cannot use its disk ({cause})")

    def refresh_owners(self) -> None:
        """Blocks on the disk. Picks up the names that the operator has released, and their bans."""
        try:
            owners = self._store.owners_if_changed() if self._store else None
            if self._store and owners is not None:
                self._banned = self._store.bans.marks()
        except _DISK_TROUBLE:
            return  # the next job reports it
        if owners is not None:
            self._owners = owners

    def _hold_names(self, names: Sequence[str], owners: Sequence[bytes]) -> None:
        for name, owner in zip(names, owners, strict=True):
            if owner:
                self._owners.setdefault(name_key(name), owner)
                self._names.setdefault(owner, name)

    def _open(self) -> Store:
        # Tried again for every job, so that history comes back when the disk does.
        if not self._store:
            folder, path = self._folder, self._folder / FILE_NAME
            if not size_of(path) and (any(folder.glob("*.pem")) or (folder / REPLAYS).exists()):
                log.error(
                    "%s is missing or empty, so ratings and held names start afresh."
                    " To have them back, stop the server and restore it from a backup",
                    path,
                )
            self._store = Store(folder, self._replay_cap_bytes)
        return self._store

    def _queue(self, job: Job, most: int) -> None:
        if len(self.jobs) >= most:
            job.reply(job.excuse("the server's disk cannot keep up"))
        else:
            # A save goes ahead of every question.
            place = sum(each.is_save for each in self.jobs) if job.is_save else len(self.jobs)
            self.jobs.insert(place, job)
            self.on_job()
