import pytest

from tests.support.rooms import gather, play_round, refusal, seen, top_out
from tests.support.simulation import start_round
from tests.support.wells import drawn
from twinwell_engine import Handicap
from twinwell_protocol import messages as m
from twinwell_server.logic.rooms.members.handicaps import STEPS, adjusted


def standing(result):
    return result.wins, result.match_over


def test_a_match_goes_to_the_first_to_n_and_then_starts_again(world):
    ann, bob = gather(world, "ann bob", first_to=2)
    assert standing(play_round(ann, bob)) == ([1, 0], False)
    assert standing(play_round(bob, ann)) == ([1, 1], False)
    assert standing(play_round(bob, ann)) == ([1, 2], True)
    assert seen(ann, "wins") == {"ann": 1, "bob": 2}
    assert standing(play_round(ann, bob)) == ([1, 0], False)


def test_with_no_length_the_tally_runs_on_until_one_is_set(world):
    ann, bob = gather(world, "ann bob")
    play_round(ann, bob)
    ann.send(m.Configure(m.RoomOptions({"hold": False})))
    assert standing(play_round(ann, bob)) == ([2, 0], False)
    ann.send(m.Configure(m.RoomOptions(first_to=3)))
    assert seen(bob, "wins") == {"ann": 0, "bob": 0}


def test_topping_out_on_the_same_frame_is_a_draw_that_counts_for_nobody(world):
    ann, bob, _ = gather(world, "ann bob cy", first_to=1, winner_stays=True, auto_handicap=True)
    start_round(world, [ann, bob])
    world.run(0.008)
    top_out(ann, bob)
    assert [placing.place for placing in ann.round.result.placings] == [1, 1]
    assert standing(ann.round.result) == ([0, 0], False)
    assert (seen(ann, "role")["cy"], set(seen(ann, "attack_percent").values())) == ("queued", {100})


def test_wins_and_handicaps_stay_behind_in_the_room(world):
    ann, bob = gather(world, "ann bob", auto_handicap=True)
    play_round(ann, bob)
    ann.session.request(m.Join("attic"))
    world.run(0.1)
    assert (ann.session.me.wins, ann.session.me.attack_percent) == (0, 100)


def test_a_teammate_who_left_is_not_credited_in_their_new_room(world):
    ann, bob, cy = gather(world, "ann bob cy", teams=True)
    start_round(world, [ann, bob, cy])
    cy.session.request(m.Join("attic"))
    world.run(0.1)
    top_out(bob)
    world.run_until(lambda: ann.round.result)
    cy.send(m.SetReady(True))
    assert (ann.round.result.wins, cy.session.me.wins) == ([1, 0, 0], 0)


def test_the_winner_stays_on_and_the_loser_goes_to_the_back_of_the_queue(world):
    ann, bob, cy, dee = gather(world, "ann bob cy dee", winner_stays=True)
    play_round(ann, bob)
    assert list(seen(ann, "role").items()) == [
        ("ann", "seated"),
        ("cy", "seated"),
        ("dee", "queued"),
        ("bob", "queued"),
    ]
    play_round(cy, ann)
    play_round(cy, dee)
    assert [name for name, role in seen(ann, "role").items() if role == "seated"] == ["cy", "bob"]


def test_with_nobody_queued_the_loser_plays_again(world):
    ann, bob = gather(world, "ann bob", winner_stays=True)
    play_round(ann, bob)
    assert play_round(bob, ann).wins == [1, 1]


def test_a_handicap_is_visible_to_all_and_in_force_in_the_round(world):
    ann, bob = gather(world, "ann bob")
    assert refusal(ann, m.SetHandicap(ann.session.id, 5, 0)) == "rules"
    ann.send(m.SetHandicap(ann.session.id, 50, 3))
    assert (seen(bob, "attack_percent")["ann"], seen(bob, "garbage_rows")["ann"]) == (50, 3)
    play_round(ann, bob)
    assert (ann.well.handicap, len(drawn(ann.well))) == (Handicap(50, 3), 3)
    assert seen(bob, "attack_percent") == {"ann": 50, "bob": 100}


def test_automatic_handicaps_burden_the_winner_and_help_the_last(world):
    ann, bob, cy = gather(world, "ann bob cy", auto_handicap=True)
    play_round(ann, cy, bob)
    assert seen(bob, "attack_percent") == {"ann": 85, "bob": 100, "cy": 120}
    play_round(cy, ann, bob)
    assert set(seen(bob, "attack_percent").values()) == {100}


def test_turning_automatic_handicaps_off_lifts_them(world):
    ann, bob = gather(world, "ann bob", auto_handicap=True)
    play_round(ann, bob)
    ann.send(m.Configure(m.RoomOptions()))
    assert set(seen(bob, "attack_percent").values()) == {100}


@pytest.mark.parametrize(("place", "end"), [(1, Handicap(10, 12)), (2, Handicap(400, 0))])
def test_a_long_streak_stops_at_the_last_step(place, end):
    handicap = Handicap(93, 5)  # set by hand, between two steps
    for _ in range(2 * len(STEPS)):
        handicap = adjusted(handicap, place, 2)
    assert handicap == end


@pytest.mark.parametrize("automatic", [False, True])
def test_other_changes_of_rules_leave_handicaps_alone(world, automatic):
    ann, bob = gather(world, "ann bob", auto_handicap=automatic)
    ann.send(m.SetHandicap(bob.session.id, 200, 0))
    ann.send(m.Configure(m.RoomOptions(seats=4, auto_handicap=automatic)))
    assert seen(bob, "attack_percent")["bob"] == 200
