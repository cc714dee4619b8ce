import pytest

from tests.support.bad_claims import play_a_bad_claim
from tests.support.bad_matches import play_bad_matches
from tests.support.bad_networks import assert_agreement, play_a_bad_round, play_a_bad_tournament
from tests.support.duels import places, referee_of, running, seated, top_out
from tests.support.players import Player
from tests.support.probes import HELLO, Probe
from tests.support.simulation import start_round
from twinwell_engine import Action
from twinwell_protocol import messages as m
from twinwell_server.logic.rounds import audience


@pytest.mark.parametrize("seed", [*range(5), 1277])  # the last is back just within the grace
def test_a_round_survives_a_dreadful_network(tmp_path, seed):
    counts = play_a_bad_round(tmp_path, seed)
    assert counts["players"] >= 2


@pytest.mark.parametrize("seed", range(4))
def test_a_tournament_survives_it_and_the_servers_death(tmp_path, seed):
    assert play_a_bad_tournament(tmp_path, seed)["restart"] >= 1


@pytest.mark.parametrize("seed", range(3))
def test_matches_run_on_through_it_and_are_stored_as_they_were_told(tmp_path, seed):
    counts = play_bad_matches(tmp_path, seed)
    assert counts["matches"] >= 2
    assert counts["restart"] >= 1
    assert counts["rounds that ran on"] >= 1


@pytest.mark.parametrize("seed", [*range(3), 78, 228])  # the last two change device in a match
def test_only_an_approved_device_becomes_the_player_through_it(tmp_path, seed):
    assert play_a_bad_claim(tmp_path, seed)["restart"] >= 1


@pytest.mark.parametrize("lost", ["up", "down", "both"])
def test_no_move_is_lost_or_repeated_across_a_cut_and_a_new_address(world, lost):
    a, b = seated(world)
    a.stall(0.5, ["up", "down"] if lost == "both" else [lost])
    for _ in range(4):
        assert a.act(Action.LEFT, Action.HARD_DROP)
        world.run(0.1)
    a.cut(5)
    a.address = "127.0.0.2"
    world.run(10)
    assert running(a, b)
    assert referee_of(world, a).track.stats.pieces == 4
    top_out(b)
    world.run(1)
    assert_agreement(world, [a, b])


def test_a_dial_that_gets_through_late_is_not_given_up_while_the_server_greets_it(world):
    a, _ = seated(world, delay=0.4)
    a.cut(60)
    dead = a.link
    world.run_until(lambda: a.link is not dead)
    dialled = a.link
    a.stalled_until = dict.fromkeys(("up", "down"), world.now + 7.5)
    world.run_until(lambda: a.session.online)
    assert a.link is dialled


def test_garbage_sent_into_a_dead_link_arrives_exactly_once(world):
    victim, attacker = seated(world, pause=False)
    Player().play_virtually(attacker, 5)
    victim.cut(12)
    world.run(11)
    owed = len(referee_of(world, victim).unstamped)
    assert owed
    assert victim.well.garbage.arrivals == 0
    world.run(2)
    assert victim.well.garbage.arrivals >= owed
    top_out(attacker)
    world.run(1)
    assert not victim.goodbye
    assert_agreement(world, [victim, attacker])


def test_garbage_that_was_stamped_but_not_confirmed_is_not_stamped_again(world):
    victim, attacker = seated(world, pause=False)
    Player().play_virtually(attacker, 5)
    victim.stall(14, ["up"])
    world.run_until(lambda: victim.well.garbage.arrivals, 12)
    victim.cut()
    world.run(4.5)
    assert referee_of(world, victim).track.well.garbage.arrivals
    assert not victim.goodbye


def test_garbage_waits_for_a_player_who_is_catching_up(world, monkeypatch):
    monkeypatch.setattr(audience, "CATCH_UP_BYTES", 1)
    victim, attacker = seated(world, pause=False)
    victim.act(*[Action.LEFT] * 60)
    Player().play_virtually(attacker, 5)
    world.run(0.5)
    victim.kill()
    back = Probe(world, HELLO, m.Login("p0", resume=victim.session.token))
    world.run_until(lambda: referee_of(world, victim).unstamped, 12)
    assert not back.last(m.Live)
    assert not back.last(m.Incoming)


def test_a_client_that_is_killed_and_started_again_gets_its_seat_and_well_back(world):
    a, b = seated(world)
    a.act(Action.HOLD, Action.LEFT_WALL, Action.HARD_DROP)
    world.run(0.5)
    a.kill()
    world.run(20)
    again = world.client("p0", token=a.session.token, delay=0.02)
    world.run(4)
    assert (again.session.name, again.round.seat) == ("p0", 0)
    assert (again.well.stack.rows, again.well.held) == (a.well.stack.rows, a.well.held)
    assert running(again, b)
    top_out(b)
    world.run(1)
    assert_agreement(world, [again, b])


def test_batches_that_were_being_held_are_not_run_twice(world):
    a, b = seated(world, delay=0)
    for ahead in (0.3, 0.6):
        a.round.act(Action.HARD_DROP, a.now + ahead)
    world.run(0.01)
    a.link.server.close()
    world.run(2)
    assert not a.goodbye
    assert referee_of(world, a).track.stats.pieces == 2
    assert running(a, b)


def test_a_batch_that_is_sent_before_catching_up_is_passed_over(world, monkeypatch):
    monkeypatch.setattr(audience, "CATCH_UP_BYTES", 1)
    a, b = seated(world)
    a.act(Action.LEFT, Action.HARD_DROP)
    world.run(0.5)
    a.kill()
    stale = m.Batch(a.round.header.number, 0, 1)
    back = Probe(world, HELLO, m.Login("p0", resume=a.session.token), stale)
    world.run(0.5)
    assert back.last(m.Live)
    assert not b.round.outs


def test_a_long_history_reaches_a_latecomer_in_chunks(world, monkeypatch):
    monkeypatch.setattr(audience, "CATCH_UP_BYTES", 40)
    a, b = seated(world)
    for client in (a, b):
        Player().play_virtually(client, 4)
    world.run(8)
    watcher = world.client("late", watch=True)
    assert not watcher.round.live
    world.run_until(lambda: watcher.round.live)
    a.session.quit()
    world.run(1)
    assert_agreement(world, [b, watcher])


def test_a_result_that_was_missed_is_told_on_return(world):
    a, b = seated(world)
    world.run(1)
    a.stall(1, ["down"])
    top_out(b)
    world.run(0.5)
    a.cut(5)
    world.run(7)
    assert places(a) == [1, 2]
    assert a.round.saved


def test_a_top_out_while_the_link_is_down_counts_as_one(world):
    a, b = seated(world)
    a.cut(5)
    top_out(a)
    world.run(7)
    assert places(b) == [2, 1]
    assert not b.round.outs[0].forfeit


def test_a_login_that_arrives_late_does_not_evict_the_newer_connection(world):
    a, _ = seated(world)
    abandoned = Probe(world, HELLO)
    a.cut()
    world.run(5)
    abandoned.say(m.Login("p0", resume=a.session.token))
    world.run(1)
    assert abandoned.closed
    assert a.session.online
    assert not a.goodbye


def test_the_old_connection_is_closed_when_a_seat_is_resumed(world):
    old = Probe(world, HELLO, m.Login("ada"), m.Join("main"))
    new = Probe(world, HELLO, m.Login("ada", resume=old.last(m.Welcome).resume))
    assert old.last(m.Goodbye).code == "replaced"
    old.say(m.Quit())
    old.hang_up()
    assert [(v.name, v.away) for v in new.last(m.RoomView).members] == [("ada", False)]


def test_a_place_outside_a_round_is_kept_for_fifteen_seconds(world):
    a, b = world.client("a"), world.client("b")
    a.kill()
    world.run(14)
    assert [view.away for view in b.session.room.members] == [True, False]
    world.run(3)
    assert [view.name for view in b.session.room.members] == ["b"]


def test_clients_set_their_room_up_again_on_a_restarted_server(world):
    a, b = seated(world, first_to=3)
    options = a.session.room.options
    world.start_server()
    a.cut(2)
    b.cut(2)
    world.run(6)
    assert a.round is None
    assert (b.session.room.options, len(b.session.room.members)) == (options, 2)
    start_round(world, [a, b])
    top_out(a)
    world.run(1)
    assert places(b)[a.round.seat] == 2


def test_the_features_of_a_server_are_learnt_anew_with_every_welcome(world):
    usual = world.hub.people.features[:]
    world.hub.people.features.append("kites")
    client = world.client("ada")
    assert client.session.features == [*usual, "kites"]
    world.hub.people.features.append("yo-yos")
    client.cut(1)
    world.run(8)
    assert client.session.features == [*usual, "kites", "yo-yos"]
    world.start_server()
    client.cut(1)
    world.run(8)
    assert client.session.features == usual
