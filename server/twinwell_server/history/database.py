"""Opening the database, and bringing its schema up to date."""

import errno
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from ..errors import StartupError
from .migrations import MIGRATIONS, Step

FILE_NAME = "history.sqlite"
APPLICATION_ID = int.from_bytes(b"Twel")
_OLDEST_SQLITE = (3, 24)  # for ON CONFLICT
_BUSY_SECONDS = 10  # one of the operator's commands may be writing
_GLANCE_MILLISECONDS = 200  # other pages wait behind it


class Database(sqlite3.Connection):
    path: Path  # set by `open_database`, as is the next
    inode: int
    _seen_version: int | None = None

    def was_changed(self) -> bool:
        """By another process, since the last call. The first call says that it was."""
        seen = self._seen_version
        [self._seen_version] = self.execute("PRAGMA data_version").fetchone()
        return bool(seen != self._seen_version)

    @contextmanager
    def writing(self) -> Iterator["Database"]:
        if not size_of(self.path) or self.path.stat().st_ino != self.inode:
            # SQLite would go on writing to its log, for a file that is gone.
            raise OSError(errno.ESTALE, f"{FILE_NAME} was removed, emptied or replaced")
        with _transaction(self):
            _check_version(self, self.path)  # a newer install's command may have upgraded it
            yield self


class Subject:
    """The queries on one subject's tables."""

    def __init__(self, database: Database) -> None:
        self._db = database


def size_of(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


@contextmanager
def _transaction(database: sqlite3.Connection) -> Iterator[None]:
    # Taking the write lock first keeps two processes from both reading, then both writing.
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def open_database(path: Path, migrations: Sequence[Sequence[Step]] = MIGRATIONS) -> Database:
    """Raises StartupError, leaving the file as it is, if it is not one that we can use."""
    is_new = not path.exists()
    if is_new:
        path.touch(0o600)  # SQLite gives its other files the same mode
    database = _connect(path)
    try:
        database.path, database.inode = path, path.stat().st_ino
        version = _check_version(database, path, len(migrations))
        _check_pages(database, path)
        _keep_private(path)
        if version < len(migrations):
            _migrate(database, path, migrations)
        database.execute("PRAGMA synchronous = EXTRA")
        with suppress(sqlite3.OperationalError):  # a read-only database still opens
            if 0 < version < len(migrations):
                database.execute("VACUUM")  # or free pages would keep what was migrated away
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            database.execute("PRAGMA journal_mode = WAL")  # so that no reader holds up a save
    except BaseException:
        database.close()
        if is_new and not path.stat().st_size:
            path.unlink()
        raise
    return database


def read_database(path: Path) -> Database:
    """Writes nothing to the disk. One of an older schema is upgraded in memory."""
    # With no log file, no server has it open, and `immutable` keeps SQLite from making one.
    in_use = any(path.with_name(path.name + end).exists() for end in ("-wal", "-journal"))
    database = _connect(f"{path.resolve().as_uri()}?{'mode=ro' if in_use else 'immutable=1'}")
    with ExitStack() as stack:
        stack.enter_context(closing(database))
        _check_pages(database, path)
        if _check_version(database, path) == len(MIGRATIONS):
            stack.pop_all()
            return database
        database.backup(copy := _connect(":memory:"))
    _migrate(copy, path, MIGRATIONS)
    return copy


def glance_at(path: Path) -> Database:
    """A running server's database as it is now, to read until it is closed. No save waits for it.

    It is quick to open, so each reader has its own and none outlives a file that is replaced.
    """
    database = _connect(f"{path.resolve().as_uri()}?mode=ro")
    try:
        database.execute(f"PRAGMA busy_timeout = {_GLANCE_MILLISECONDS}")
        database.execute("BEGIN")
        _check_version(database, path)
    except BaseException:
        database.close()
        raise
    return database


def _connect(where: Path | str) -> Database:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StartupError(f"this Python has SQLite {sqlite3.sqlite_version}; 3.24 is needed")
    return sqlite3.connect(
        where,
        timeout=_BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        factory=Database,
        uri=isinstance(where, str),
    )


def _keep_private(path: Path) -> None:
    for each in path.parent.glob(f"{path.name}*"):
        with suppress(OSError):  # on a disk that is read-only, or if it is someone else's
            each.chmod(each.stat().st_mode & 0o700)


def _migrate(
    database: sqlite3.Connection, path: Path, migrations: Sequence[Sequence[Step]]
) -> None:
    with _reporting_damage(path), _transaction(database):
        for steps in migrations[_check_version(database, path, len(migrations)) :]:
            for step in steps:
                if isinstance(step, str):
                    database.execute(step)
                else:
                    step(database)
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {len(migrations)}")


def _check_version(database: sqlite3.Connection, path: Path, newest: int = len(MIGRATIONS)) -> int:
    """The schema's version, if the file is ours and no newer than we are."""
    with _reporting_damage(path):
        application, version, tables = database.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    if application != APPLICATION_ID and (tables or application):
        raise StartupError(f"{path} is not a Twinwell database; use another --data-dir")
    if version > newest:
        raise StartupError(f"{path} was written by a newer Twinwell; upgrade to open it")
    return int(version)


def _check_pages(database: sqlite3.Connection, path: Path) -> None:
    with _reporting_damage(path):
        if database.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
            raise sqlite3.DatabaseError("it fails its integrity check")


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError:
        raise  # the disk's trouble, not the file's
    except (sqlite3.DatabaseError, ValueError, KeyError) as error:  # or a row that is not our JSON
        raise StartupError(f"{path} is damaged ({error}); restore it or move it away") from error
