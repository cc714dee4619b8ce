"""Which results the history passes on, from real evenings in virtual time."""

import sys

import pytest

from tests.support.disks import files_limited_to
from tests.support.evenings import arrive, ask, beat, names, open_tournament
from tests.support.rooms import world_in
from twinwell_protocol import messages as m
from twinwell_server.posting.text import item_of


@pytest.fixture
def world(tmp_path):
    with world_in(tmp_path) as world:
        yield world


def follow(world):
    lines = []
    world.history.follow_results(
        lambda results: lines.extend(item_of(each).line.replace("`", "") for each in results)
    )
    return lines


def test_a_match_comes_once_when_it_is_over(world):
    lines = follow(world)
    ann, bob = arrive(world, "ann bob", first_to=2)
    beat(ann, bob)
    beat(bob, ann)
    assert lines == []
    beat(bob, ann)
    beat(ann, bob)
    assert lines == ["In den, bob beat ann 2-1"]


def test_a_tournament_follows_its_matches_and_comes_again_after_an_undo(world):
    lines = follow(world)
    host, (a, b) = open_tournament(world, "knockout", 2)
    first, second = names(a, b)
    beat(a, b)
    assert ask(host, m.UndoResult(0)) is None
    beat(b, a)
    ask(a, m.Leave())
    assert lines == [
        f"In den, {first} beat {second} 1-0",
        f"The knockout tournament of 2 players in den is over: 1st {first}, 2nd {second}",
        f"In den, {second} beat {first} 1-0",
        f"The knockout tournament of 2 players in den is over: 1st {second}, 2nd {first}",
    ]


def test_a_tournament_for_points_comes_once(world):
    lines = follow(world)
    beat(*arrive(world, "ann bob", tournament="points", rounds=1))
    assert lines == ["The points tournament of 2 players in den is over: 1st ann, 2nd bob"]


def test_what_an_earlier_run_finished_does_not_come(world):
    beat(*arrive(world, "ann bob", tournament="knockout"))
    world.restart()
    lines = follow(world)
    world.run(10)
    beat(*arrive(world, "cy dee", "attic", first_to=1))
    assert lines == ["In attic, cy beat dee 1-0"]


@pytest.mark.parametrize(("password", "unlisted"), [("sesame", False), ("", True)])
@pytest.mark.parametrize("rounds", [1, 2])
def test_a_private_room_stays_out_even_if_it_is_opened_midway_or_afterwards(
    world, password, unlisted, rounds
):
    lines, terms = follow(world), {"tournament": "knockout", "first_to": rounds}
    options = m.RoomOptions(unlisted=unlisted, **terms)
    ann, bob = (world.client(x, "den", options=options, room_password=password) for x in "ab")
    beat(ann, bob)
    assert ask(ann, m.Configure(m.RoomOptions(**terms), "")) is None
    if rounds == 2:
        beat(ann, bob)
    assert ann.session.tournament.finished
    ask(bob, m.Leave())
    assert lines == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_result_waits_until_it_is_on_the_disk(world):
    lines = follow(world)
    ann, bob = arrive(world, "ann bob", first_to=1)
    with files_limited_to(0):
        beat(ann, bob)
        world.run(5)
        assert lines == []
    world.run(2)
    assert lines == ["In den, ann beat bob 1-0"]
