"""Versions, migrations, and files that are not ours to use."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import msgspec
import pytest

from tests.support.processes import run
from tests.support.replays import GOLDEN, made_up, owners_of
from twinwell_server.errors import StartupError
from twinwell_server.history.database import FILE_NAME, open_database
from twinwell_server.history.migrations import MIGRATIONS
from twinwell_server.history.store import Store
from twinwell_server.logic.formats.ledger import Entry, Ledger, Score, Showing
from twinwell_server.logic.stored import Identity

ADD_COLUMN = "ALTER TABLE players ADD COLUMN motto TEXT DEFAULT 'gg'"
DUEL = made_up("ann", "bob")


@pytest.fixture
def path(tmp_path):
    return shutil.copyfile(GOLDEN / "history-1.sqlite", tmp_path / FILE_NAME)


def execute(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def make_newer(path):
    execute(path, f"PRAGMA user_version = {len(MIGRATIONS) + 1}")


def make_foreign(path):
    path.unlink()
    execute(path, "CREATE TABLE recipes (name TEXT)")


def make_foreign_and_empty(path):
    path.unlink()
    execute(path, "PRAGMA application_id = 7")


def make_text(path):
    path.write_text("shopping list\n" * 100)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:10_000])


def spoil_the_last_page(path):
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)


def test_a_migration_runs_once_and_keeps_what_was_there(path):
    for _ in range(2):
        with closing(open_database(path, [*MIGRATIONS, [ADD_COLUMN]])) as database:
            query = "SELECT wins, motto, user_version FROM players, pragma_user_version"
            assert database.execute(query).fetchone() == (2, "gg", len(MIGRATIONS) + 1)


def test_a_migration_that_fails_half_way_changes_nothing(path):
    before = contents(path.parent)
    with pytest.raises(sqlite3.OperationalError, match="nowhere"):
        open_database(path, [*MIGRATIONS, [ADD_COLUMN], ["DROP TABLE nowhere"]])
    assert contents(path.parent) == before


def test_every_commit_waits_for_the_disk(path):
    with closing(open_database(path)) as database:
        assert database.execute("PRAGMA synchronous").fetchone() == (3,)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (make_newer, "newer Twinwell"),
        (make_foreign, "not a Twinwell database"),
        (make_foreign_and_empty, "not a Twinwell database"),
        (make_text, "is damaged"),
        (cut_short, "is damaged"),
        (spoil_the_last_page, "is damaged"),
    ],
)
def test_a_newer_foreign_or_damaged_database_is_refused_untouched(path, spoil, words):
    spoil(path)
    before = contents(path.parent)
    with pytest.raises(StartupError, match=words):
        Store(path.parent, 0)
    assert contents(path.parent) == before


def test_a_database_that_is_merely_busy_is_not_called_damaged(path, monkeypatch):
    monkeypatch.setattr("twinwell_server.history.database._BUSY_SECONDS", 0)
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            open_database(path)


def test_the_server_says_in_one_line_why_it_will_not_use_a_database(path):
    make_newer(path)
    before = contents(path.parent)
    done = run("tetris-server", "--host", "127.0.0.1", "--port", 0, "--data-dir", path.parent)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout, contents(path.parent)) == (1, "", before)
    assert line.endswith("was written by a newer Twinwell; upgrade to open it")


def test_a_running_server_stops_writing_once_a_newer_one_has_migrated_the_database(path):
    with closing(Store(path.parent, 10**6)) as store:
        make_newer(path)
        before = contents(path.parent)
        with pytest.raises(StartupError, match="newer"):
            store.rounds.record(DUEL, owners_of(DUEL))
    assert contents(path.parent) == before


def test_two_servers_starting_and_saving_at_once_lose_nothing(tmp_path):
    def serve(_):
        with closing(Store(tmp_path, 10**6)) as store:
            return [store.rounds.record(DUEL, owners_of(DUEL)) for _ in range(15)]

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(serve, range(2))
    saved = sorted((s.replay, s.head_to_head) for s in first + second)
    assert saved == [(n, (n, 0)) for n in range(1, 31)]
    assert len(list(tmp_path.glob("replays/*.twr"))) == 30


def test_a_stored_podium_is_brought_into_line_with_its_standings(tmp_path):
    won = Score((0, 1), ((Showing(0, 1), Showing(1, 2)),), True, 0)
    entries = [Entry(1, "bob", withdrawn=True), Entry(2, "ann")]
    ledger = msgspec.json.encode(Ledger(7, "points", entries, rounds=5, scores={0: won})).decode()
    with closing(open_database(tmp_path / FILE_NAME, MIGRATIONS[:3])) as database:
        row = "1, 7, 'den', 'den', NULL, 'points', 1, 2, ?, ?"
        database.execute(f"INSERT INTO tournaments VALUES ({row})", ["bob\nann", ledger])
    with closing(Store(tmp_path, 0)) as store:
        [past] = store.rooms.tournaments(0, Identity()).tournaments
    assert past.podium == ["ann", "bob"]
