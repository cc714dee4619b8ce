"""Small rooms wait for a silent player; large ones play on."""

import pytest

from tests.support.bad_networks import assert_agreement
from tests.support.duels import places, referee_of, running, seated, top_out
from tests.support.probes import HELLO, Probe
from twinwell_client.net.server_clock import ServerClock
from twinwell_engine import FPS, Action
from twinwell_protocol import messages as m
from twinwell_protocol.limits import LEASE_FRAMES


@pytest.mark.parametrize("delay", [0, 0.1, 0.4])
def test_a_steady_link_never_freezes_or_costs_allowance(world, delay):
    a, b = seated(world, delay=delay)
    for _ in range(400):
        world.run(1 / FPS)
        assert running(a, b)
    assert referee_of(world, a).lost_seconds == 0


def test_the_clock_is_set_by_the_quickest_round_trip():
    clock = ServerClock()
    clock.add(sent=0, server_time=100.01, received=0.02)
    clock.add(sent=1, server_time=101.01, received=1.9)
    assert (clock.offset, clock.ping) == pytest.approx((100, 0.9))


def test_a_key_acts_at_once_while_the_link_is_stalled(world):
    a, _ = seated(world)
    a.stall(5)
    world.run(0.3)
    before = a.well.piece.x
    assert a.act(Action.LEFT)
    assert a.well.piece.x == before - 1


def test_a_client_freezes_at_its_lease(world):
    a, _ = seated(world)
    began = a.well.frame
    a.stall(5)
    world.run(1.5)
    assert a.round.out_of_lease(a.now)
    assert not a.act(Action.LEFT)
    assert began < a.well.frame == a.round.lease <= began + LEASE_FRAMES + 6


def test_under_two_seconds_of_silence_holds_nobody_else_up(world):
    a, b = seated(world)
    a.stall(1.6)
    for _ in range(50):
        world.run(0.1)
        assert running(b)
    assert running(a)
    assert 0 < referee_of(world, a).lost_seconds < 2


@pytest.mark.parametrize("players", [2, 4])
def test_two_seconds_of_silence_pause_everyone_and_name_who_is_awaited(world, players):
    *others, silent = seated(world, players)
    watcher = world.client("watcher", watch=True)
    silent.stall(10)
    world.run(2.4)
    for client in (*others, watcher):
        assert client.round.paused.awaited == [silent.round.seat]
        assert client.round.pause_seconds_left(client.now) == pytest.approx(60, abs=1)
    piece = others[0].well.piece
    world.run(5)
    assert others[0].well.piece == piece
    assert not others[0].act(Action.LEFT)


def test_play_resumes_after_a_countdown_with_everyone_on_one_frame(world):
    a, b = seated(world)
    a.stall(8)
    world.run(3)
    pieces = a.well.piece, b.well.piece
    world.run_until(lambda: not b.round.paused)
    assert b.round.countdown(b.now) == pytest.approx(3, abs=0.2)
    world.run(2.5)
    assert a.well.frame == b.well.frame
    assert (a.well.piece, b.well.piece) == pieces
    world.run(1)
    assert running(a, b)
    assert referee_of(world, b).lost_seconds == 0
    assert referee_of(world, a).lost_seconds == pytest.approx(6 + 3, abs=0.7)


def test_a_player_forfeits_after_sixty_seconds_of_pause(world):
    a, b = seated(world)
    a.cut(100)
    world.run(61)
    assert not b.round.result
    world.run(2)
    assert places(b) == [2, 1]
    assert b.round.outs[0].forfeit == "was away too long"


def test_a_player_who_is_back_just_before_the_deadline_plays_on(world):
    a, b = seated(world)
    a.cut(60.5)
    world.run(70)
    assert not b.round.outs
    assert running(a, b)


def test_the_allowance_covers_the_whole_round(world):
    a, b = seated(world)
    a.cut(40)
    world.run(46)
    assert running(a, b)
    a.cut(40)
    world.run(25)
    assert places(b) == [2, 1]


def test_each_player_has_an_allowance_of_their_own(world):
    a, b = seated(world)
    for client in (a, b):
        client.cut(50)
        world.run(56)
    assert running(a, b)
    assert not a.round.outs


def test_someone_who_drops_during_a_pause_is_awaited_too(world):
    a, b, c = seated(world, 3)
    a.cut(10)
    world.run(5)
    b.kill()
    world.run(1)
    assert c.round.paused.awaited == [0, 1]
    world.run(6)
    assert c.round.paused.awaited == [1]


def test_the_rest_play_on_once_the_awaited_player_forfeits(world):
    a, b, c = seated(world, 3)
    a.kill()
    world.run(67)
    assert list(b.round.outs) == [0]
    assert running(b, c)


def test_spectators_and_the_knocked_out_never_pause_a_round(world):
    a, b, out = seated(world, 3)
    watcher = world.client("watcher", watch=True)
    top_out(out)
    world.run(0.5)
    out.kill()
    watcher.cut(30)
    for _ in range(50):
        world.run(0.1)
        assert running(a, b)


@pytest.mark.parametrize(("players", "pause"), [(5, True), (2, False)])
def test_a_room_that_does_not_pause_plays_on_and_takes_a_player_back(world, players, pause):
    away, *others = clients = seated(world, players, pause=pause)
    away.cut(13)
    world.run(2)
    piece = away.well.piece
    while not running(away):
        assert running(*others)
        assert not others[0].round.outs
        assert away.well.piece == piece
        world.run(0.05)
    world.run(0.5)
    assert away.well.frame == pytest.approx(others[0].well.frame, abs=7)
    assert referee_of(world, away).lost_seconds == pytest.approx(13, abs=1.5)
    for other in others:
        top_out(other)
    world.run(1)
    assert places(away)[0] == 1
    assert_agreement(world, clients)


def test_a_large_room_gives_fifteen_seconds_of_grace(world):
    away, other, *_ = seated(world, 5)
    away.cut(20)
    world.run(14.5)
    assert not other.round.outs
    world.run(1)
    assert other.round.outs[0].forfeit == "was away too long"
    world.run(6)
    assert away.round.outs[0] == other.round.outs[0]
    assert not away.round.playing
    assert away.session.online


def test_one_who_logs_in_within_the_grace_has_time_to_be_heard(world):
    away, other, *_ = seated(world, 5)
    away.kill()
    world.run(12.6)
    back = world.client("p0", token=away.session.token, delay=0.5)
    world.run(5)
    assert not other.round.outs
    assert running(back)


def test_logging_in_again_and_again_stretches_the_grace_only_once(world):
    away, other, *_ = seated(world, 5)
    away.kill()
    for _ in range(19):
        Probe(world, HELLO, m.Login("p0", resume=away.session.token))
        world.run(1)
    assert other.round.outs[0].forfeit == "was away too long"


def test_skipped_time_uses_up_the_allowance_in_a_room_that_does_not_pause(world):
    away, other = seated(world, pause=False)
    for outage in range(5):
        assert not other.round.outs, outage
        away.stall(13.5)
        world.run(15)
    assert other.round.outs[0].forfeit == "was away too long"


def test_a_client_that_was_suspended_skips_rather_than_letting_its_piece_fall(world):
    a, _ = seated(world, rules={"gravity": "league"})
    a.round.advance(a.now)
    falling = a.well.falling.state()
    a.round.advance(a.now + 0.6)
    assert a.well.frame >= 0.6 * FPS
    assert a.well.falling.state() == falling


@pytest.mark.parametrize("seconds", [1, 10, 70])
@pytest.mark.parametrize("players", [2, 5])
def test_a_server_that_stalls_blames_nobody(world, players, seconds):
    clients = seated(world, players)
    idle = world.client("idle", room="other")
    token = idle.session.token
    world.server_stalled_until = world.now + seconds
    world.run(seconds + 5)
    assert running(*clients)
    assert [referee_of(world, client).lost_seconds for client in clients] == [0] * players
    assert (idle.session.online, idle.session.token) == (True, token)


def test_a_server_stall_during_a_pause_is_not_charged_to_the_awaited_player(world):
    a, b = seated(world)
    a.cut(100)
    world.run(5)
    left = b.round.pause_seconds_left(b.now)
    world.server_stalled_until = world.now + 2.5
    world.run(3)
    assert b.round.pause_seconds_left(b.now) == pytest.approx(left - 0.5, abs=0.3)


def test_everyone_hears_of_each_players_ping_and_lag(world):
    a, b = seated(world, delay=0.1)
    world.run(4)
    assert a.session.pings[b.session.id] == pytest.approx(200, abs=5)
    assert a.round.lag_frames(1, a.now) < 20
    b.stall(5)
    world.run(1.5)
    assert a.round.lag_frames(1, a.now) > 80


def test_quitting_during_a_pause_ends_the_wait_at_once(world):
    a, b = seated(world)
    a.tamper = lambda message: [] if isinstance(message, m.Batch) else [message]
    world.run(5)
    assert b.round.paused
    a.session.quit()
    world.run(0.1)
    assert places(b) == [2, 1]
