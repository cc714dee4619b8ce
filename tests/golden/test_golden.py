"""If one of these fails, the change would break saved files. Fix the change, not the files."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.replays import GOLDEN, GOLDEN_NAMES, fingerprints, golden, made_up, owners_of
from tests.support.wells import locks
from twinwell_engine import PRESETS, Rules, Spin
from twinwell_protocol.replay import verify
from twinwell_server.history.database import FILE_NAME, open_database
from twinwell_server.history.migrations import MIGRATIONS
from twinwell_server.history.store import Store
from twinwell_server.logic.formats import tournament_of
from twinwell_server.logic.formats.view import view_of


@pytest.mark.parametrize("name", GOLDEN_NAMES)
def test_a_golden_replay_plays_as_it_did_when_it_was_saved(name):
    replay = golden(name)
    verify(replay)
    assert fingerprints(replay) == json.loads((GOLDEN / f"{name}.json").read_text())


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_has_a_golden_duel_with_clears_garbage_and_its_spins(preset):
    replays = map(golden, GOLDEN_NAMES)
    [replay] = [each for each in replays if Rules.from_data(each.header.rules) == PRESETS[preset]]
    assert all(placing.lines and placing.received for placing in replay.placings)
    spins = {lock.clear.spin for t in replay.tracks() for lock in locks(t.play_to(replay.frames))}
    assert (Spin.FULL in spins) == (PRESETS[preset].spins != "none")


@pytest.fixture
def first_version(tmp_path):
    shutil.copyfile(GOLDEN / "history-1.sqlite", tmp_path / FILE_NAME)
    with closing(Store(tmp_path, 10**6)) as store:
        yield store


def test_a_first_version_database_gives_the_ladder_it_held(first_version):
    rungs = first_version.ladder.top("ann").rungs
    assert [(r.name, r.rating, r.rounds, r.wins, r.head_to_head) for r in rungs] == [
        ("ゆき", 1687, 2, 2, (0, 2)),
        ("dee", 1569, 2, 1, (0, 1)),
        ("ann", 1513, 5, 2, (0, 0)),
        ("bob", 1277, 5, 1, (3, 1)),
    ]
    [ann] = [rung for rung in rungs if rung.name == "ann"]
    assert (ann.best_pps, ann.best_apm, ann.best_vs) == (200, 3000, 6000)
    assert ann.trend == [1500, 1605, 1686, 1554, 1568, 1513]
    assert {key for key, owner in first_version.players.owners().items() if owner} == {
        "ann",
        "bob",
        "ゆき",
    }
    assert first_version.rounds.page(0).rounds[0].names == ["Bot 5", "dee"]


def test_a_first_version_database_takes_new_rounds(first_version):
    replay = made_up("ann", "bob")
    saved = first_version.rounds.record(replay, owners_of(replay))
    assert (saved.replay, saved.head_to_head) == (7, (4, 1))


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_released_migration_has_not_been_edited(version, tmp_path):
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    released = shutil.copyfile(GOLDEN / f"history-{version}.sqlite", tmp_path / "released")
    with (
        closing(sqlite3.connect(released)) as old,
        closing(open_database(tmp_path / "new", MIGRATIONS[:version])) as new,
    ):
        assert new.execute(schema).fetchall() == old.execute(schema).fetchall()


@pytest.mark.parametrize("version", range(3, len(MIGRATIONS) + 1))
def test_a_stored_tournament_goes_on_from_where_it_was(version, tmp_path):
    shutil.copyfile(GOLDEN / f"history-{version}.sqlite", tmp_path / FILE_NAME)
    with closing(Store(tmp_path, 0)) as store:
        [(room, _)] = store.rooms.read()
    assert (room.options.rules, room.owner, room.bans[0].origin) == (
        {"hold": False},
        0,
        "192.0.2.1",
    )
    view = view_of(tournament_of(room.tournament), room.name)
    figures = [(each.name, each.wins, each.losses, each.attack) for each in view.entrants]
    assert figures == [("ann", 0, 1, 0), ("bob", 0, 1, 30), ("ゆき", 2, 0, 60)]
    assert [each.players for each in view.matches if each.state == "called"] == [[0, 1]]


def test_rounds_of_the_first_league_keep_the_rules_that_they_were_played_by(tmp_path):
    shutil.copyfile(GOLDEN / "history-7.sqlite", tmp_path / FILE_NAME)
    texts = ["league", "league,hold=false", "modern,gravity=league"]
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as old, old:
        old.executemany("UPDATE rounds SET rules = ?2 WHERE id = ?1", enumerate(texts, 1))
    with closing(Store(tmp_path, 0)) as store:
        rules = {each.id: Rules.parse(each.rules) for each in store.rounds.page(0).rounds}
    first = Rules.from_data(golden("league").header.rules)
    assert [rules[1], rules[2]] == [first, first.changed({"hold": False})]
    assert rules[3] == Rules(gravity="league")
