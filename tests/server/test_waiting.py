"""How long anyone is kept waiting, and what cannot count against them."""

import pytest

from tests.support.bots import Bot
from tests.support.evenings import arrive, ask, beat, in_play, open_tournament, podium, ready
from tests.support.rooms import heard, seen
from twinwell_protocol import messages as m
from twinwell_server.limits import HOST_PATIENCE_SECONDS


def stall(world, seconds):
    world.server_stalled_until = world.now + seconds
    world.run(seconds + 1.5)  # and clients dial again


def test_a_finalist_whose_rivals_have_both_left_is_not_kept_waiting(world):
    host, (finalist, *others) = open_tournament(world, "knockout", 3, first_to=2, call_seconds=10)
    beat(*others)
    for each in others:
        ask(each, m.Leave())
    world.run_until(lambda: finalist.session.match, 11)
    ready(finalist)
    world.run_until(lambda: host.session.tournament.finished, 11)
    assert podium(host)[0] == finalist.session.name


def test_a_finalist_can_end_a_break_by_readying_early(world):
    _, (finalist, *others) = open_tournament(world, "knockout", 3, first_to=2, call_seconds=10)
    beat(*others)
    others[1].send(m.SetReady(False))
    world.run(60)
    assert heard(finalist).count("Nobody is ready, so this is a break until someone is") == 1
    assert not finalist.session.match
    ready(finalist)
    world.run_until(lambda: finalist.session.match, 11)


def test_who_leads_on_points_and_withdraws_is_not_champion(world):
    host, (ann, bob) = open_tournament(world, "points", 2)
    beat(bob, ann)
    ask(bob, m.Withdraw(bob.session.entrant))
    assert host.session.tournament.finished
    assert podium(host) == [ann.session.name, bob.session.name]


@pytest.mark.parametrize("seconds", [2, 11, 60])
def test_a_call_stands_still_with_the_server(world, seconds):
    host, (leader, rival) = open_tournament(world, "knockout", 2, first_to=2, call_seconds=10)
    beat(leader, rival)
    world.run(4)
    ready(rival)
    stall(world, seconds)
    world.run(3)
    assert 0 < leader.session.seconds_to_ready(leader.session.match, leader.now) < 2
    ready(leader)
    world.run_until(lambda: in_play(leader) and in_play(rival), 1)
    assert not host.session.tournament.finished


def test_a_host_is_not_relieved_for_the_time_that_the_server_stood_still(world):
    ann, bob = arrive(world, "ann bob", room="main")
    ready(bob)
    stall(world, HOST_PATIENCE_SECONDS + 1)
    assert (bob.session.me.ready, ann.session.is_host) == (True, True)


def test_an_entrant_who_comes_back_as_a_spectator_can_ready(world):
    _, (ann, bob) = open_tournament(world, "knockout", 2, first_to=2)
    beat(ann, bob)
    ask(bob, m.Leave())
    ask(bob, m.Join("den", watch=True))
    assert beat(ann, bob).match_over


@pytest.mark.parametrize("winner_stays", [False, True])
def test_a_round_starts_without_an_owner_who_never_readies(world, winner_stays):
    ann, bob, cy = arrive(world, "ann bob cy", winner_stays=winner_stays)
    ready(bob, cy)
    world.run(119)
    assert heard(ann)[-1] == "The round starts in 30 seconds, with whoever is ready"
    assert not bob.round
    world.run(2)
    assert (in_play(ann), in_play(bob), in_play(cy)) == (False, True, True)
    assert seen(ann, "role")["ann"] == ("queued" if winner_stays else "seated")


def test_bots_wait_for_a_person_and_a_tournament_for_its_host(world):
    [ann] = arrive(world, "ann", call_seconds=10)
    for _ in range(2):
        Bot(world, "Flat", "den")
    host, *guests = arrive(world, "bob cy di", room="cup", tournament="knockout", call_seconds=10)
    ready(*guests)
    world.run(30)
    assert (ann.round, host.session.tournament) == (None, None)
