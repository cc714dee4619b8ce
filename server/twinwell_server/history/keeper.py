"""The history as the game loop sees it: work is queued, and answers come back later."""

import logging
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from twinwell_protocol import messages as m
from twinwell_protocol.replay import Replay
from twinwell_protocol.text import name_key

from ..errors import StartupError
from ..limits import MAX_QUEUED_JOBS
from .store import Store

log = logging.getLogger(__name__)

Reply = Callable[[m.Message], None]
_DISK_TROUBLE = (OSError, sqlite3.Error)


class Job(NamedTuple):
    work: Callable[[Store], m.Message]
    excuse: Callable[[str], m.Message]  # the answer when the work cannot be done
    reply: Reply


class History:
    """Whoever drives it takes from `jobs`, calls `perform` off the loop, and replies on it."""

    def __init__(self, folder: Path, replay_cap_bytes: int) -> None:
        self.jobs: deque[Job] = deque()
        self.rounds = 0
        self.on_job: Callable[[], None] = lambda: None
        self._folder = folder
        self._replay_cap_bytes = replay_cap_bytes
        self._store: Store | None = None
        self._owners: dict[str, bytes] = {}
        try:
            self._owners = self._open().owners_if_changed() or {}
        except _DISK_TROUBLE as error:
            log.error("cannot keep history in %s (%s); play goes on without", folder, error)

    def close(self) -> None:
        if self._store:
            self._store.close()
            self._store = None

    def belongs_to_another(self, key: str, owner: bytes) -> bool:
        return self._owners.get(key, owner) != owner

    def record(self, replay: Replay, owners: Sequence[bytes], reply: Reply) -> None:
        self.rounds += 1
        replay = replace(replay, played_at=int(time.time()))
        self._hold_names(replay, owners)

        def work(store: Store) -> m.Message:
            # Again, since `refresh_owners` may have dropped them while this job waited.
            self._hold_names(replay, owners)
            return store.record(replay, owners)

        job = Job(work, lambda why: m.Saved(replay.header.number, 0, why), reply)
        self._queue(job, MAX_QUEUED_JOBS)

    def answer(self, request: m.HistoryRequest, asker: str, reply: Reply) -> None:
        def work(store: Store) -> m.Message:
            if isinstance(request, m.AskLadder):
                return store.ladder(asker)
            if isinstance(request, m.AskReplays):
                return store.past_rounds(request.before)
            return store.replay_chunk(request.id, request.offset)

        # Questions give way long before results do.
        job = Job(work, lambda why: m.Refused(m.kind_of(request), "history", why), reply)
        self._queue(job, MAX_QUEUED_JOBS // 10)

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
        """Blocks on the disk. Picks up names that the operator has released."""
        try:
            owners = self._store.owners_if_changed() if self._store else None
        except _DISK_TROUBLE:
            return  # the next job reports it
        if owners is not None:
            self._owners = owners

    def _hold_names(self, replay: Replay, owners: Sequence[bytes]) -> None:
        for player, owner in zip(replay.header.players, owners, strict=True):
            if owner:
                self._owners.setdefault(name_key(player.name), owner)

    def _open(self) -> Store:
        # Tried again for every job, so that history comes back when the disk does.
        self._store = self._store or Store(self._folder, self._replay_cap_bytes)
        return self._store

    def _queue(self, job: Job, most: int) -> None:
        if len(self.jobs) >= most:
            job.reply(job.excuse("the server's disk cannot keep up"))
        else:
            self.jobs.append(job)
            self.on_job()
