"""A room whose format names several rounds runs them at once."""

import pytest

from tests.support.rooms import gather, play_round, refusal, seen, top_out
from tests.support.simulation import start_round
from twinwell_protocol import messages as m
from twinwell_server.logic.rooms.members import roster


class Pairs:
    seats = 4

    def __init__(self):
        self.results = []

    def lineups(self, queue):
        return {0: queue[:2], 1: queue[2:4]}

    def record(self, places):
        self.results.append(places)
        return []


@pytest.fixture
def pairs(monkeypatch):
    pairs = Pairs()
    monkeypatch.setattr(roster, "format_for", lambda options: pairs)
    return pairs


def shown(client):
    return [player.name for player in client.round.header.players]


def test_each_table_starts_and_ends_in_its_own_time(world, pairs):
    ann, bob, cy, dee, eve = gather(world, "ann bob cy dee eve")
    start_round(world, [ann, bob])
    assert shown(cy) == shown(eve) == ["ann", "bob"]
    assert play_round(dee, cy).wins == [0, 1]
    assert (shown(cy), shown(eve), ann.round.result) == (["cy", "dee"], ["ann", "bob"], None)
    assert (eve.session.room.playing, refusal(ann, m.Start())) == (True, "playing")
    top_out(bob)
    world.run_until(lambda: eve.round.saved)
    assert not eve.session.room.playing
    assert seen(eve, "wins") == {"ann": 1, "bob": 0, "cy": 0, "dee": 1, "eve": 0}
    assert pairs.results == [{3: 2, 4: 1}, {1: 1, 2: 2}]


def test_leaving_forfeits_ones_own_round_only(world, pairs):
    ann, bob, cy, dee = gather(world, "ann bob cy dee")
    start_round(world, [ann, bob, cy, dee])
    dee.session.request(m.Leave())
    world.run(1)
    assert (cy.round.outs[1].forfeit, ann.round.outs) == ("left", {})


def test_a_player_who_reconnects_gets_their_own_round_back(world, pairs):
    ann, bob, cy, dee = gather(world, "ann bob cy dee")
    start_round(world, [ann, bob, cy, dee])
    for client in (bob, dee):
        client.cut(4)
    world.run(15)
    assert (shown(bob), shown(dee)) == (["ann", "bob"], ["cy", "dee"])
    assert not any(client.round.standing_still(client.now) for client in (ann, bob, cy, dee))


def test_the_host_can_start_the_one_table_that_is_ready(world, pairs):
    ann, bob, cy, _ = gather(world, "ann bob cy dee")
    cy.send(m.SetReady(True))
    assert refusal(ann, m.Start()) is None
    assert shown(bob) == ["ann", "cy"]
