"""Opening the database, and bringing its schema up to date."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import StartupError

FILE_NAME = "history.sqlite"
APPLICATION_ID = int.from_bytes(b"Twel")
_OLDEST_SQLITE = (3, 24)  # for ON CONFLICT
_BUSY_SECONDS = 10  # another server, or the operator's command, may be writing

# Entry n takes the schema from version n to n + 1. Add to the end; never edit a released one.
MIGRATIONS: Sequence[Sequence[str]] = (
    (
        """CREATE TABLE players (
            id INTEGER PRIMARY KEY,
            name_key TEXT NOT NULL UNIQUE,
            name TEXT NOT NULL,
            owner BLOB,
            mu REAL NOT NULL,
            sigma REAL NOT NULL,
            trend TEXT NOT NULL DEFAULT '[]',
            rounds INTEGER NOT NULL DEFAULT 0,
            wins INTEGER NOT NULL DEFAULT 0,
            best_pps INTEGER NOT NULL DEFAULT 0,
            best_apm INTEGER NOT NULL DEFAULT 0,
            best_vs INTEGER NOT NULL DEFAULT 0
        )""",
        """CREATE TABLE rounds (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            played_at INTEGER NOT NULL,
            frames INTEGER NOT NULL,
            rules TEXT NOT NULL,
            rated INTEGER NOT NULL,
            replay_bytes INTEGER NOT NULL
        )""",
        "CREATE INDEX kept_replays ON rounds (id, replay_bytes) WHERE replay_bytes > 0",
        """CREATE TABLE results (
            round INTEGER NOT NULL REFERENCES rounds,
            seat INTEGER NOT NULL,
            player INTEGER REFERENCES players,
            name TEXT NOT NULL,
            team INTEGER NOT NULL,
            place INTEGER NOT NULL,
            frames INTEGER NOT NULL,
            knockouts INTEGER NOT NULL,
            pieces INTEGER NOT NULL,
            lines INTEGER NOT NULL,
            attack INTEGER NOT NULL,
            PRIMARY KEY (round, seat)
        ) WITHOUT ROWID""",
        """CREATE TABLE head_to_head (
            winner INTEGER NOT NULL REFERENCES players,
            loser INTEGER NOT NULL REFERENCES players,
            wins INTEGER NOT NULL,
            PRIMARY KEY (winner, loser)
        ) WITHOUT ROWID""",
    ),
    (
        """CREATE TABLE player_keys (
            owner BLOB PRIMARY KEY,
            digest BLOB NOT NULL,
            devices TEXT NOT NULL
        ) WITHOUT ROWID""",
    ),
    (
        """CREATE TABLE rooms (
            name_key TEXT PRIMARY KEY,
            id INTEGER NOT NULL,
            saved_at INTEGER NOT NULL,
            state TEXT NOT NULL
        )""",
        """CREATE TABLE tournaments (
            number INTEGER PRIMARY KEY,
            id INTEGER NOT NULL UNIQUE,
            room TEXT NOT NULL,
            room_key TEXT NOT NULL,
            locked_in INTEGER,
            format TEXT NOT NULL,
            ended_at INTEGER NOT NULL,
            entrants INTEGER NOT NULL,
            podium TEXT NOT NULL,
            ledger TEXT NOT NULL
        )""",
        "CREATE TABLE guests (room INTEGER NOT NULL, mark BLOB NOT NULL, UNIQUE (room, mark))",
        "CREATE TABLE bans (mark BLOB PRIMARY KEY, label_key TEXT NOT NULL, label TEXT NOT NULL)",
        """CREATE TABLE saved_options (
            owner BLOB NOT NULL,
            name_key TEXT NOT NULL,
            name TEXT NOT NULL,
            options TEXT NOT NULL,
            PRIMARY KEY (owner, name_key)
        )""",
        "ALTER TABLE rounds ADD COLUMN locked_in INTEGER",
        "ALTER TABLE rounds ADD COLUMN tournament INTEGER",
        "ALTER TABLE rounds ADD COLUMN match_id INTEGER",
        "CREATE INDEX locked_rounds ON rounds (locked_in) WHERE locked_in NOTNULL",
        "CREATE INDEX tournament_rounds ON rounds (tournament, id) WHERE tournament NOTNULL",
        "CREATE INDEX results_of_players ON results (player)",
        "CREATE INDEX losses ON head_to_head (loser)",
    ),
)


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    # Taking the write lock first keeps two servers from both reading, then both writing.
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def open_database(
    path: Path, migrations: Sequence[Sequence[str]] = MIGRATIONS
) -> sqlite3.Connection:
    """Raises StartupError, leaving the file as it is, if it is not one that we can use."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StartupError(f"this Python has SQLite {sqlite3.sqlite_version}; 3.24 is needed")
    database = sqlite3.connect(
        path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        version = check_version(database, path, len(migrations))
        _check_pages(database, path)
        if version < len(migrations):
            with transaction(database):
                for statements in migrations[check_version(database, path, len(migrations)) :]:
                    for statement in statements:
                        database.execute(statement)
                database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {len(migrations)}")
        database.execute("PRAGMA synchronous = EXTRA")
        with suppress(sqlite3.OperationalError):  # what cannot be written can still be read
            database.execute("PRAGMA journal_mode = WAL")  # so that no reader holds up a save
    except BaseException:
        database.close()
        raise
    return database


def check_version(database: sqlite3.Connection, path: Path, newest: int = len(MIGRATIONS)) -> int:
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
    except sqlite3.DatabaseError as error:
        raise StartupError(f"{path} is damaged ({error}); restore it or move it away") from error
