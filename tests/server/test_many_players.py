"""Places, teams, knock-outs and spectators."""

from random import Random

from tests.support.rooms import gather, play_round, play_well, refusal, seen, top_out
from tests.support.simulation import start_round
from twinwell_engine import Action, Ending, Garbage
from twinwell_protocol import messages as m
from twinwell_protocol.replay import decode_replay, verify


def places(client):
    client.world.run_until(lambda: client.round.result)
    return [placing.place for placing in client.round.result.placings]


def senders(replay, seat):
    inputs = []
    replay.tracks()[seat].play_to(replay.frames, lambda _, given: inputs.append(given))
    return {given.sender for given in inputs if isinstance(given, Garbage)}


def test_a_round_of_99_finishes_with_the_right_places(world, tmp_path):
    clients = gather(world, " ".join(f"p{n}" for n in range(99)), seats=99)
    start_round(world, clients)
    winner, *losers = order = Random(1).sample(clients, 99)
    for loser in reversed(losers):
        loser.act(*[Action.HARD_DROP] * 20)
        world.run(0.02)
    assert places(winner) == [order.index(client) + 1 for client in clients]
    world.run_until(lambda: all(client.round.saved for client in clients))
    assert all(client.round.result == winner.round.result for client in clients)
    assert len(winner.round.saved.ratings) == 99
    [path] = tmp_path.glob("replays/*.twr")
    verify(decode_replay(path.read_bytes()))


def test_places_go_by_the_frame_of_the_top_out_and_not_by_when_the_news_came(world):
    ann, bob, cy = gather(world, "ann bob cy")
    start_round(world, [ann, bob, cy])
    bob.stall(0.6, ways=["up"])
    top_out(bob)
    top_out(cy)
    assert list(ann.round.outs) == [2]
    assert places(ann) == [1, 3, 2]


def test_a_team_is_in_until_its_last_member_is_out_and_shares_its_place(world):
    ann, bob, cy, dee = gather(world, "ann bob cy dee", teams=True)
    start_round(world, [ann, bob, cy, dee])
    top_out(ann)
    top_out(bob)
    world.run(0.5)
    assert not ann.round.result
    top_out(dee)
    assert (places(ann), ann.round.result.wins) == ([1, 2, 1, 2], [1, 0, 1, 0])


def test_two_against_two_never_hit_a_teammate_and_a_late_spectator_sees_the_same_wells(world):
    players = gather(world, "ann bob cy dee", teams=True)
    start_round(world, players)
    play_well(players, until=lambda: all(p.well.garbage.arrivals for p in players))
    world.run(0.2)
    eve = world.client("eve", watch=True)
    assert (eve.round.live, eve.round.seat) == (True, None)
    assert [target % 2 for target in eve.round.targets] == [1, 0, 1, 0]
    top_out(players[1], players[3])
    assert places(eve) == [1, 2, 1, 2]
    eve.round.follow(eve.now)
    assert [t.well.stack.kinds for t in eve.round.tracks] == [p.well.stack.kinds for p in players]
    replay = eve.round.replay(eve.round.result)
    verify(replay)
    assert [{sender % 2 for sender in senders(replay, s)} for s in range(4)] == [{1}, {0}] * 2


def test_an_attack_goes_where_it_is_aimed_and_earns_the_knock_out(world):
    ann, bob, cy = gather(world, "ann bob cy")
    start_round(world, [ann, bob, cy])
    assert refusal(ann, m.Aim("manual", 0)) == "aim"
    ann.send(m.Aim("manual", 2))
    play_well([ann], until=lambda: cy.well.garbage.arrivals == 2)
    assert (bob.round.targets[0], bob.well.garbage.arrivals) == (2, 0)
    world.run(0.5)
    top_out(cy)
    world.run(0.2)
    assert (bob.round.outs[2].by, bob.round.targets[0]) == (0, 1)
    top_out(bob)
    assert places(ann) == [1, 2, 3]
    assert [placing.knockouts for placing in ann.round.result.placings] == [1, 0, 0]


def test_leaving_forfeits_with_the_reason_and_is_nobodys_knock_out(world):
    ann, bob = gather(world, "ann bob")
    start_round(world, [ann, bob])
    play_well([ann], until=lambda: bob.well.garbage.lines)
    world.run(0.5)
    bob.act(Action.HARD_DROP)
    world.run(0.5)
    bob.session.quit()
    assert places(ann) == [1, 2]
    won, lost = ann.round.result.placings
    assert (lost.ending, lost.received > 0, won.knockouts) == (Ending.FORFEITED, True, 0)
    assert ann.round.outs[1].forfeit == "quit"
    verify(ann.round.replay(ann.round.result))


def test_someone_knocked_out_goes_on_seeing_the_round(world):
    ann, bob, cy = gather(world, "ann bob cy")
    start_round(world, [ann, bob, cy])
    top_out(cy)
    ann.act(Action.HARD_DROP)
    world.run(1)
    cy.round.follow(cy.now)
    assert cy.round.tracks[0].stats.pieces == 1


def test_a_late_arrival_watches_at_once_and_plays_the_next_round(world):
    ann, bob = gather(world, "ann bob")
    start_round(world, [ann, bob])
    cy, dee = world.client("cy"), world.client("dee", watch=True)
    assert (cy.round.header, cy.round.seat) == (ann.round.header, None)
    top_out(bob)
    assert places(cy) == [1, 2]
    assert play_round(cy, ann, bob).wins == [1, 0, 1]
    assert (seen(dee, "role")["dee"], dee.round.result) == ("watching", cy.round.result)


def test_a_spectator_cannot_steer_or_hold_up_a_round(world):
    ann, bob, cy = gather(world, "ann bob cy")
    dee = world.client("dee", watch=True)
    start_round(world, [ann, bob, cy])
    world.run(0.3)
    before = ann.round.targets
    dee.send(m.Aim("manual", 2))
    dee.send(m.Batch(ann.round.header.number, 0, 30, b"\x07" * 20))
    dee.stall(10)
    for _ in range(100):
        world.run(0.1)
        assert not ann.round.standing_still(ann.now)
    assert (ann.round.targets, ann.round.outs) == (before, {})


def test_someone_whose_link_was_down_when_the_round_began_comes_back_to_watch_it(world):
    ann, bob = gather(world, "ann bob")
    cy = world.client("cy", watch=True)
    cy.cut(5)
    start_round(world, [ann, bob])
    assert cy.round is None
    world.run_until(lambda: cy.round and cy.round.live, seconds=15)
    assert (cy.round.header, cy.session.room.playing) == (ann.round.header, True)
