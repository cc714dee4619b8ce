"""No part of the data folder is lost in silence, whatever else is on the machine."""

import sqlite3
import sys
from contextlib import closing

import pytest

from tests.support.processes import Server, run, wait_until
from tests.support.replays import made_up, owners_of
from twinwell_server.cli.command import parse_arguments
from twinwell_server.errors import StartupError
from twinwell_server.history.store import Store
from twinwell_server.transport.certificate import own_context

DUEL = made_up("ann", "bob")
HARMS = {
    "missing": lambda path: path.unlink(),
    "empty": lambda path: path.write_bytes(b""),
    "damaged": lambda path: path.write_bytes(path.read_bytes()[:50]),
}
FATAL = [
    ("certificate.pem", "empty"),
    ("certificate.pem", "damaged"),
    ("history.sqlite", "damaged"),
    ("history.sqlite", "empty"),
]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be removed")


@pytest.fixture
def folder(tmp_path):
    own_context(tmp_path)
    with closing(Store(tmp_path, 10**6)) as store:
        store.rounds.record(DUEL, owners_of(DUEL))
    return tmp_path


def save(history):
    answers = []
    history.record(DUEL, owners_of(DUEL), answers.append)
    history.do_jobs(now=0)
    return answers[-1]


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("part", ["certificate.pem", "history.sqlite", "replays/00000001.twr"])
def test_a_part_that_is_lost_is_named_with_what_to_do(folder, part, harm):
    HARMS[harm](folder / part)
    if (part, harm) in FATAL:
        said = run("tetris-server", "--host", "127.0.0.1", "--port", 0, "--data-dir", folder).stderr
    else:
        with Server(folder) as server:
            said = wait_until(lambda: server.log)
    assert str(folder / part) in said
    assert "restore it" in said.lower() or "from a backup" in said


def test_a_new_folder_and_a_whole_one_draw_no_complaint(tmp_path):
    for _ in range(2):
        with Server(tmp_path) as server:
            assert server.log == ""


@posix_only
def test_a_database_removed_under_a_running_server_costs_no_name_and_is_waited_for(world, tmp_path):
    assert save(world.history).error == ""
    (tmp_path / "history.sqlite").rename(tmp_path / "aside")
    for _ in range(2):
        assert "history.sqlite was removed" in save(world.history).error
        world.heed_the_operator()
        assert world.history.records.holder_of("ann")
    (tmp_path / "aside").rename(tmp_path / "history.sqlite")
    assert save(world.history).error == ""
    assert not world.history.queue


def test_an_outside_reader_does_not_hold_up_a_save(world, tmp_path):
    with closing(sqlite3.connect(tmp_path / "history.sqlite")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM players").fetchall()
        assert save(world.history).error == ""


def test_too_old_an_sqlite_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with pytest.raises(StartupError, match=r"SQLite .* 3\.24 is needed"):
        Store(tmp_path, 0)


def test_a_server_with_no_home_needs_only_a_data_dir(tmp_path, monkeypatch):
    monkeypatch.setattr(pytest.importorskip("pwd"), "getpwuid", {}.__getitem__)
    for variable in ("HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(variable, raising=False)
    assert parse_arguments(["--data-dir", str(tmp_path)]).data_dir == tmp_path
    with pytest.raises(StartupError, match=r"no home folder.*--data-dir"):
        parse_arguments([])
