"""Requests that cross, or come at the wrong time."""

from random import Random

import pytest

from tests.support.probes import HELLO, Probe
from tests.support.rooms import gather, top_out
from tests.support.simulation import start_round
from twinwell_protocol import messages as m

ANN, BOB, CY = 1, 2, 3  # ids go by the order of logging in


def seat(world, names, **options):
    join = m.Join("main", options=m.RoomOptions(**options))
    return [Probe(world, HELLO, m.Login(name, name.encode()), join) for name in names.split()]


def ready_marks(probe):
    return [member.ready for member in probe.last(m.RoomView).members]


@pytest.mark.parametrize("seconds", [0, 5], ids=["in the countdown", "in play"])
def test_a_round_won_by_removing_the_rival_is_not_rated(world, seconds):
    ann, bob = gather(world, "ann bob")
    for client in (ann, bob):
        client.send(m.SetReady(True))
    world.run(seconds)
    ann.send(m.Kick(BOB))
    world.run_until(lambda: ann.round.saved)
    assert (ann.round.saved.replay, ann.round.saved.ratings) == (1, [])


def test_removing_someone_who_is_already_out_leaves_the_round_rated(world):
    ann, bob, cy = clients = gather(world, "ann bob cy")
    start_round(world, clients)
    top_out(cy)
    world.run(0.2)
    ann.send(m.Kick(CY))
    top_out(bob)
    world.run_until(lambda: ann.round.saved)
    assert len(ann.round.saved.ratings) == 3


@pytest.mark.parametrize(
    "late", [m.SetReady(True), m.Say("hi"), m.Aim("even"), m.SetTeam(BOB, 1), m.SetWatching(True)]
)
def test_a_request_that_crosses_a_kick_does_not_bury_the_notice(world, late):
    ann, bob = seat(world, "ann bob")
    ann.say(m.Kick(BOB))
    bob.say(late)
    assert (bob.last(m.Removed).room, bob.last(m.Refused)) == ("main", None)
    bob.say(m.Join("main"), m.SetReady(True))
    assert ready_marks(bob) == [False, True]


def test_someone_removed_while_their_link_is_down_is_told_and_does_not_come_back(world):
    ann, bob = gather(world, "ann bob")
    bob.cut(2)
    ann.send(m.Kick(BOB))
    world.run(14)
    assert (bob.session.online, bob.session.room) == (True, None)
    assert [member.name for member in ann.session.room.members] == ["ann"]


CHANGES = {
    "bob's handicap is now 50% attack and 2 rows of garbage": m.SetHandicap(BOB, 50, 2),
    "cy changed teams": m.SetTeam(CY, 2),
    "The host changed the rules: first to 3, no waiting for dropped links": m.Configure(
        m.RoomOptions(teams=True, first_to=3, pause=False)
    ),
}


@pytest.mark.parametrize("news", CHANGES)
def test_a_change_of_terms_clears_ready_marks_and_is_named_but_a_repeat_is_no_change(world, news):
    ann, bob, _ = seat(world, "ann bob cy", teams=True)
    for still_ready in (False, True):
        bob.say(m.SetReady(True))
        ann.say(CHANGES[news])
        assert (ready_marks(bob)[1], bob.last(m.Chat).text) == (still_ready, news)


@pytest.mark.parametrize("seed", range(25))
def test_whatever_crosses_nobody_plays_on_unseen_terms_or_misses_a_removal(world, seed):
    chance, probes = Random(seed), seat(world, "ann bob cy", teams=True)
    on_the_wire, agreed = {probe: [] for probe in probes}, {}
    for _ in range(100):
        probe, whom = chance.choice(probes), chance.randint(ANN, CY)
        ready = m.SetReady(True, probe.last(m.RoomView).terms)
        changes = [m.SetHandicap(whom, chance.choice([50, 100]), 0), m.SetTeam(whom, 2)]
        moves = [m.Kick(whom), m.Join("main"), m.SetWatching(False)]
        on_the_wire[probe].append(chance.choice([ready] * 6 + changes + moves))
        probe = chance.choice(probes)
        while on_the_wire[probe] and chance.random() < 0.7:
            request, before = on_the_wire[probe].pop(0), probe.last(m.RoundStart)
            probe.say(request)
            if isinstance(request, m.SetReady):
                agreed[probes.index(probe) + 1] = request.terms
            if (start := probe.last(m.RoundStart)) is not before and start.seat is not None:
                assert {agreed[who] for who in start.members} == {probe.last(m.RoomView).terms}
        assert all(getattr(p.last(m.Refused), "code", "") != "no_room" for p in probes)
