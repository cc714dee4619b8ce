"""The history as the game loop sees it: work is queued, and answers come back later."""

import errno
import itertools
import logging
import sqlite3
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from twinwell_protocol import messages as m
from twinwell_protocol.daily import CheckedRun, day_at
from twinwell_protocol.replay import Replay
from twinwell_protocol.text import name_key

from ..errors import RefusalError, StartupError
from ..limits import MAX_WAITING_SAVES
from ..logic.ports import Filing, PlayersChange, Reply, Written
from ..logic.records import Records
from ..logic.stored import Identity, OperatorCommand, StoredMatch, StoredRoom
from .database import FILE_NAME, size_of
from .disk_queue import DiskQueue, Failure, Job
from .new_results import NewResults, Result
from .replay_files import FOLDER_NAME
from .rounds import STRANGER, record_names
from .store import Store

log = logging.getLogger(__name__)

_DISK_TROUBLE = (OSError, sqlite3.Error, StartupError)
_OUR_MISTAKES = (sqlite3.IntegrityError, sqlite3.ProgrammingError, sqlite3.DataError)
_SWAMPED = "the server has too much waiting for its disk"


class Changes(NamedTuple):
    """What the operator's commands may have changed."""

    owners: dict[str, bytes]
    banned: frozenset[bytes]
    commands: dict[int, OperatorCommand]


class History:
    """Its driver takes each job from `queue`, calls `perform` off the loop, and finishes it on the
    loop. Every so often it also calls `look` off the loop, and `learn` with what that found.
    """

    def __init__(self, folder: Path, replay_cap_bytes: int) -> None:
        """Raises StartupError unless all that is stored can be read."""
        self.queue = DiskQueue()
        self.rounds = 0
        self._folder, self._replay_cap_bytes = folder, replay_cap_bytes
        self._store: Store | None = None
        self._owners_are_stale = False
        self._save_numbers = itertools.count(1)
        self._last_written: dict[str, int] = {}  # by room: the number of its last save
        try:
            self.is_new = _check_for_loss(folder)
            self._store = store = Store(folder, replay_cap_bytes)
            store.database.was_changed()
            players, now = store.players, time.time()
            self.records = Records(
                players.owners(), players.names(), store.ladder.ratings(), store.bans.marks()
            )
            self.records.results_key = store.links.key_of(0)
            self._last_command = max(store.commands.waiting(), default=0)  # left by an earlier run
            self.key_rings = players.key_rings()
            self.claims = [(claim, max(0, now - at)) for claim, at in players.claims()]
            self._rooms = [(room, max(0, now - at)) for room, at in store.rooms.read()]
            self.doomed_replays = len(store.replays.past_the_cap())
            if spoilt := store.replays.spoilt():
                log.warning(
                    "replays missing or damaged: %d, such as %s. Their results stand;"
                    " to watch them again, copy them back from a backup",
                    *(len(spoilt), spoilt[0]),
                )
        except (*_DISK_TROUBLE, ValueError) as error:
            self.close()
            if isinstance(error, StartupError):
                raise
            raise StartupError(
                f"cannot open the history in {folder} ({_cause(error)}), so bans, locks and names"
                " could not be kept; make room on the disk, or check --data-dir"
            ) from error

    def close(self) -> None:
        if self._store:
            self._store.close()
            self._store = None

    def take_rooms(self) -> list[tuple[StoredRoom, float]]:
        """As they were at the start, each with the seconds since it was written."""
        rooms, self._rooms = self._rooms, []
        return rooms

    def follow_results(self, tell: Callable[[list[Result]], None]) -> None:
        """Of open rooms, from now on, once each is on the disk. Call it before the loop starts."""
        self.queue.after_saves = Job(NewResults(self._open()).read, tell, lambda _: None)

    def check_not_swamped(self) -> None:
        if len(self.queue.saves) >= MAX_WAITING_SAVES:
            raise RefusalError("history", _SWAMPED)

    def keep_room(self, room: StoredRoom, written: Written) -> None:
        """It may overtake a round, so that an unwritable replay does not delay saving a ban."""
        number = next(self._save_numbers)

        def work(store: Store) -> None:
            store.rooms.keep(room, int(time.time()))
            self._last_written[name_key(room.name)] = number

        self._save(work, written, may_overtake=True)

    def keep_match(self, match: StoredMatch) -> None:
        self._save(lambda store: store.matches.keep(match))

    def replace_results_key(self, key: str) -> None:
        self.records.results_key = key
        self._save(lambda store: store.links.replace(0, key), may_overtake=True)

    def forget_room(self, key: str, number: int) -> None:
        def work(store: Store) -> None:
            store.rooms.forget(key, number)
            self._last_written.pop(key, None)

        self._save(work)

    def report_command(self, number: int, failure: str) -> None:
        """It is queued behind what the command changed, so a success is one that is saved."""
        self._save(lambda store: store.commands.report(number, failure))

    def change_players(self, change: PlayersChange, written: Written) -> None:
        for merge in change.merges:
            self.records.forget(merge.name)

        def work(store: Store) -> None:
            store.players.change(change, int(time.time()))
            if change.merges:
                self.records.ratings = store.ladder.ratings()

        self._save(work, written)

    def record(
        self,
        replay: Replay,
        owners: Sequence[bytes],
        reply: Reply,
        fair: bool = True,
        filing: Filing | None = None,
    ) -> None:
        number, names = replay.header.number, record_names(replay, filing)
        self.rounds += 1
        if len(self.queue.saves) >= MAX_WAITING_SAVES:
            log.error("round %d is lost: %s", number, _SWAMPED)
            reply(m.Saved(number, 0, f"{_SWAMPED}, so this round is lost"))
            return
        replay, queued_as = replace(replay, played_at=int(time.time())), next(self._save_numbers)
        for name, owner in zip(names, owners, strict=True):
            self.records.hold_if_free(name, owner)

        def work(store: Store) -> m.Message:
            last = self._last_written.get(name_key(filing.room.name), 0) if filing else 0
            saved = store.rounds.record(replay, owners, fair, filing, overtaken=last > queued_as)
            for seat, _, rating in saved.ratings:
                self.records.ratings[name_key(names[seat])] = rating
            return saved

        self.queue.save(Job(work, reply, lambda why: reply(m.Saved(number, 0, why))))

    def date(self) -> float:
        return time.time()

    def enter_daily(self, day: int, name: str, owner: bytes, run: CheckedRun, reply: Reply) -> None:
        def done(answer: m.Message) -> None:
            if isinstance(answer, m.DailyPlace):
                self.records.hold_if_free(name, owner)
            reply(answer)

        def refuse(why: str) -> None:
            reply(m.Refused("enter_daily", "history", why))

        self.queue.save(Job(lambda store: store.daily.enter(day, name, owner, run), done, refuse))

    def answer(
        self,
        request: m.HistoryRequest,
        asker: str,
        reply: Reply,
        identity: Identity = STRANGER,
        scope: int = 0,
    ) -> None:
        def gone(what: str) -> m.Refused:
            return m.Refused(m.kind_of(request), "gone", f"the server keeps no such {what}")

        def work(store: Store) -> m.Message:
            match request:
                case m.AskLadder():
                    return store.ladder.top(asker)
                case m.AskReplays():
                    return store.rounds.page(request.before, request.tournament, identity)
                case m.AskReplay():
                    return store.rounds.replay_chunk(request.id, request.offset, identity)
                case m.AskTournaments():
                    return store.rooms.tournaments(request.skip, identity)
                case m.AskStandings():
                    return store.rooms.standings(request.id, identity)
                case m.AskMatchReport():
                    return store.matches.report_for(request.id, identity)
                case m.AskSeason():
                    return store.seasons.report(scope, request.id, asker) or gone("season")
                case m.AskPlayerReport():
                    report = store.seasons.player(scope, request.player, request.season)
                    return report or gone("player")
                case m.AskSavedOptions():
                    return store.saved_options.read(identity.owner)
                case m.SaveOptions():
                    return store.saved_options.save(identity.owner, request)
                case m.AskDaily():
                    now = int(self.date())
                    return replace(store.daily.table(day_at(now), asker), time=now)
                case m.AskKeptSettings():
                    return store.kept_settings.read(identity.owner)
                case m.KeepSettings():
                    return store.kept_settings.keep(identity.owner, request.settings)

        def refuse(why: str) -> None:
            reply(m.Refused(m.kind_of(request), "history", why))

        if isinstance(request, m.SaveOptions | m.KeepSettings):
            self.check_not_swamped()
            self.queue.save(Job(work, reply, refuse))
        else:
            self.queue.ask(Job(work, reply, refuse))

    def perform(self, job: Job) -> object:
        """Blocks on the disk."""
        try:
            return job.work(self._open())
        except Exception as error:
            if isinstance(error, _OUR_MISTAKES) or not isinstance(error, _DISK_TROUBLE):
                log.exception("internal error in the history")
                return Failure("the server had an internal error", passing=False)
            self.close()  # to open it afresh: SQLite stays read-only once it has opened so
            if isinstance(error, StartupError) and not job.told:
                log.error("%s", error)
            return Failure(f"the server cannot use its disk ({_cause(error)})")

    def do_jobs(self, now: float) -> None:
        """Blocks on the disk, so it is for a caller that has no loop to hold up."""
        while job := self.queue.next(now):
            self.queue.finish(job, self.perform(job), now)

    def look(self) -> Changes | None:
        """Blocks on the disk. While that cannot be read, what was last read stays in force."""
        try:
            store = self._open()
            if store.database.was_changed() or self._owners_are_stale:
                return Changes(store.players.owners(), store.bans.marks(), store.commands.waiting())
        except (*_DISK_TROUBLE, ValueError):
            self.close()
        return None

    def learn(self, changes: Changes) -> dict[int, OperatorCommand]:
        """Returns the new commands. Run each, and then call `report_command`."""
        self.records.banned = changes.banned
        self._owners_are_stale = bool(self.queue.saves)  # those may add names that the disk lacks
        if not self._owners_are_stale:
            self.records.owners = changes.owners
        commands = {n: each for n, each in changes.commands.items() if n > self._last_command}
        self._last_command = max(commands, default=self._last_command)
        return commands

    def _save(
        self,
        work: Callable[[Store], None],
        written: Written = lambda _: None,
        *,
        may_overtake: bool = False,
    ) -> None:
        self.queue.save(Job(work, lambda _: written(""), written, may_overtake))

    def _open(self) -> Store:
        if not self._store:
            if not size_of(self._folder / FILE_NAME):  # a new one would have no bans or names
                raise OSError(errno.ENOENT, f"{FILE_NAME} was removed or emptied")
            self._store = Store(self._folder, self._replay_cap_bytes)
        return self._store


def _check_for_loss(folder: Path) -> bool:
    """Returns whether there is no database yet."""
    path = folder / FILE_NAME
    if size_of(path):
        return False
    if any(folder.glob("*.pem")) or (folder / FOLDER_NAME).exists():
        if path.exists():
            raise StartupError(f"{path} is empty; restore it, or remove it to start afresh")
        log.error(
            "%s is missing, so ratings, bans and held names start afresh."
            " To have them back, stop the server and restore it from a backup",
            path,
        )
    return True


def _cause(error: Exception) -> str:
    """It names no path, since players are shown it."""
    if isinstance(error, StartupError):
        return "see its log"
    return (error.strerror if isinstance(error, OSError) else None) or str(error)
