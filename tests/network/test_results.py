import gc
import weakref

import pytest

from tests.support.bad_networks import assert_agreement
from tests.support.duels import places, referee_of, running, seated, top_out
from tests.support.players import Player
from tests.support.simulation import start_round
from twinwell_client.net import round as client_round
from twinwell_protocol import messages as m
from twinwell_server.logic.rounds import referee
from twinwell_server.logic.rounds import round as server_round


def test_the_earlier_top_out_loses_even_if_news_of_it_comes_later(world):
    a, b = seated(world)
    a.stall(1.5, ["up"])
    top_out(a)
    world.run(0.5)
    top_out(b)
    world.run(0.5)
    assert not b.round.result
    world.run(1)
    assert places(b) == [2, 1]
    assert_agreement(world, [a, b])


@pytest.mark.parametrize(("later", "expected"), [(0, [1, 1]), (1, [2, 1])])
def test_only_the_very_same_frame_is_a_tie(world, later, expected):
    a, b = seated(world, delay=0)
    world.run(1)
    frame = a.round.frame(a.now) + 3
    b.round.advance(b.round.time_of(frame))
    b.round.own.advance(frame, standing_still=True)  # confirms that frame, alive
    top_out(a, frame)
    world.run(0.01)
    top_out(b, frame + later)
    world.run(1)
    assert places(a) == expected


@pytest.mark.parametrize(("how", "why"), [(m.Quit(), "quit"), (m.Leave(), "left")])
def test_going_on_purpose_forfeits_at_once_and_says_why(world, how, why):
    a, b = seated(world)
    world.run(1)
    a.session.request(how)
    world.run(0.25)
    assert places(b) == [2, 1]
    assert b.round.outs[0].forfeit == why
    assert_agreement(world, [b])


def test_quitting_in_the_countdown_forfeits(world):
    a, b = (world.client(name, ready=True) for name in "ab")
    assert b.round.countdown(b.now) > 2
    a.session.quit()
    world.run_until(lambda: b.round.result, 0.2)
    assert places(b) == [2, 1]


def test_three_players_are_ranked_by_frame(world):
    a, b, c = seated(world, 3)
    b.stall(0.9, ["up"])
    top_out(b)
    world.run(0.3)
    top_out(a)
    world.run(1)
    assert places(c) == [2, 3, 1]


def test_a_forfeit_reaches_a_player_whose_own_batch_is_being_held(world):
    a, b, c = seated(world, 3, delay=0)
    c.send(m.Aim("manual", 1))  # so that no change of target rides along
    world.run(0.23)
    a.session.quit()
    world.run(0.002)
    b.round.advance(b.now + 0.3)
    world.run(1)
    top_out(c)
    world.run(1)
    assert_agreement(world, [b, c])


def test_a_top_out_from_a_clock_that_is_ahead_counts_when_its_time_comes(world):
    a, b = seated(world)
    top_out(a, a.round.frame(a.now) + 18)
    world.run(0.2)
    assert not b.round.outs
    world.run(0.25)
    assert list(b.round.outs) == [0]


def test_an_attack_is_sent_without_waiting_for_the_next_batch(world):
    a, _ = seated(world)
    own = a.round.own
    for _ in range(200):
        Player().place(a.round, a.now)
        if own.track.attacks:
            break
        world.run(0.2)
    sent = a.session.outbox[-1]
    assert (sent.through, sent.offset + len(sent.data)) == (a.well.frame, len(own.track.data))


def test_a_batch_of_an_old_round_is_dropped(world):
    a, b = seated(world)
    top_out(a)
    world.run(1)
    start_round(world, [a, b])
    a.send(m.Batch(a.round.header.number - 1, 999, 30, b"\x07"))
    world.run(1)
    assert not a.goodbye
    assert running(a, b)


@pytest.fixture
def _short_time_limit(monkeypatch):
    for module in (client_round, server_round, referee):
        monkeypatch.setattr(module, "MAX_ROUND_FRAMES", 203)


@pytest.mark.usefixtures("_short_time_limit")
@pytest.mark.parametrize("pause", [True, False])
@pytest.mark.parametrize(("seconds", "expected"), [(8, [1, 1]), (100, [2, 1])])
def test_silence_just_before_the_time_limit_is_waited_for_like_any_other(
    world, pause, seconds, expected
):
    a, b = seated(world, pause=pause)
    world.run(3)
    a.cut(seconds)
    world.run_until(lambda: b.round.result, 70)
    assert places(b) == expected


@pytest.mark.usefixtures("_short_time_limit")
def test_a_round_that_reaches_the_time_limit_is_a_draw(world):
    a, b = seated(world)
    world.run(4)
    assert places(a) == [1, 1]
    assert [placing.frames for placing in b.round.result.placings] == [203, 203]


def play_in_step(world, clients, until):
    """With the same pieces and the same brain, they attack at the same moment."""
    for _ in range(200):
        for client in clients:
            Player().place(client.round, client.now)
        if until():
            world.run(1.5)
            return
        world.run(0.2)
    raise AssertionError("nobody attacked")


@pytest.mark.parametrize("delay", [0, 0.025, 0.16, 0.4])
def test_equal_attacks_that_cross_cancel_entirely_at_any_ping(world, delay):
    a, b = seated(world, delay=delay)
    play_in_step(world, [a, b], lambda: len(a.round.own.track.attacks) >= 4)
    for client in (a, b):
        track = referee_of(world, client).track
        assert track.well.garbage.arrivals >= 4
        assert (track.well.garbage.lines, track.stats.received) == (0, 0)


@pytest.mark.parametrize("delay", [0, 0.025, 0.16, 0.4])
def test_of_unequal_attacks_that_cross_only_the_difference_lands(world, delay):
    a, b = (world.client(name, delay=delay) for name in "ab")
    a.send(m.SetHandicap(a.session.id, 300, 0))
    start_round(world, [a, b])
    play_in_step(world, [a, b], lambda: b.round.own.track.attacks)
    assert a.well.garbage.lines == 0
    assert b.well.garbage.lines == 2 * b.round.own.track.stats.attack


def test_an_answer_that_was_sent_after_seeing_an_attack_is_not_cancelled_twice(world):
    a, b = seated(world, delay=0.1)
    play_in_step(world, [a], lambda: a.round.own.track.attacks)
    sent = a.round.own.track.stats.attack
    assert b.well.garbage.lines == sent
    play_in_step(world, [b], lambda: referee_of(world, a).track.well.garbage.arrivals)
    stats = b.round.own.track.stats
    landed = a.well.garbage.lines + a.round.own.track.stats.received
    assert landed == stats.attack - (sent - stats.received) > 0


def test_a_room_that_is_left_empty_keeps_no_round_in_memory(world):
    a, b = seated(world)
    played = weakref.ref(world.hub.lobby.rooms["main"].rounds.in_play[None])
    top_out(a)
    world.run_until(lambda: b.round.saved)
    a.send(m.Leave())
    b.send(m.Leave())
    gc.collect()
    assert world.hub.lobby.find("main")
    assert played() is None
