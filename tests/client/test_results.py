from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.support.wells import well_of
from twinwell_client.errors import ClientError
from twinwell_client.profile.results import GAMES_A_MODE, Result, read_results, record
from twinwell_client.solo.tally import Tally, split_lines
from twinwell_engine import Action, Rules, Stats


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "results.json"


def sprint(frames):
    return Result(1_800_000_000, frames, 100, splits=(frames // 2, frames))


def test_a_mode_keeps_its_newest_games_and_its_fastest(path):
    for frames in range(1, GAMES_A_MODE + 4):
        record(path, "sprint", sprint(frames))
    assert [game.frames for game in read_results(path)["sprint"]] == [
        1,
        *range(4, GAMES_A_MODE + 4),
    ]


def test_many_seeds_played_once_do_not_push_out_a_mode_with_a_history(path):
    for mode in ["versus", "versus", *(f"sprint seed {seed}" for seed in range(55))]:
        record(path, mode, sprint(1))
    modes = list(read_results(path))
    assert (len(modes), modes[0], modes[-1]) == (50, "versus", "sprint seed 54")


def test_clients_that_finish_at_once_lose_no_result(path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(partial(record, path, "sprint"), map(sprint, range(16))))
    assert {game.frames for game in read_results(path)["sprint"]} == set(range(16))


@pytest.mark.parametrize(
    "damage", ["", '{"version": 1, "games": {"a": [{"played_at": -1, "frames": 1, "pieces": 1}]}}']
)
def test_a_damaged_file_is_kept_aside_and_a_new_one_begun(path, damage):
    path.parent.mkdir()
    path.write_text(damage)
    with pytest.raises(ClientError, match="damaged"):
        read_results(path)
    assert "results.json.damaged-1" in record(path, "sprint", sprint(9))
    assert path.with_name("results.json.damaged-1").read_text() == damage
    assert read_results(path) == {"sprint": [sprint(9)]}


def test_a_file_from_a_newer_version_is_left_alone(path):
    path.parent.mkdir()
    path.write_text('{"version": 2}')
    assert "newer" in record(path, "sprint", sprint(9))
    assert path.read_text() == '{"version": 2}'


@pytest.mark.parametrize(
    ("rules", "lines"),
    [
        ("goal_lines=40", [10, 20, 30, 40]),
        ("goal_lines=2", [1, 2]),
        ("dig_rows=10,dig_more=8", [5, 9, 14, 18]),
    ],
)
def test_splits_fall_at_each_quarter_of_the_goal(rules, lines):
    assert split_lines(Rules.parse(rules)) == lines


def test_one_clear_can_pass_two_splits():
    tally = Tally(Rules(goal_lines=8))
    (lock,) = well_of(pieces="I").advance(90, Action.HARD_DROP)
    tally.note_lock(lock, Stats(pieces=10, lines=4), fault=True)
    assert (tally.splits, tally.faulty) == ([90, 90], [(10, "I")])
