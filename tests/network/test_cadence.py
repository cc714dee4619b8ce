"""How often batches come, and how much of one the server runs at a time."""

from itertools import pairwise
from random import Random

import pytest

from tests.support.bad_networks import assert_agreement
from tests.support.duels import referee_of, running, seated, top_out
from twinwell_engine import Action
from twinwell_protocol import messages as m
from twinwell_protocol.limits import BATCH_FRAMES, MAX_BATCH_FRAMES
from twinwell_protocol.track import Track
from twinwell_server import limits

_FIDGETS = (Action.LEFT_WALL, Action.RIGHT_WALL, Action.LEFT, Action.RIGHT)


def watch(world, a, b):
    """Over ten seconds: the batches that `a` sends, and the most that `b` shows it behind."""
    sent, lags = [], []
    a.tamper = lambda message: sent.append(message) or [message]
    for _ in range(600):
        world.run(1 / 60)
        assert running(a, b)
        b.round.follow(b.now)
        lags.append(b.round.frame(b.now) - b.round.tracks[a.round.seat].well.frame)
    return sum(isinstance(message, m.Batch) for message in sent), max(lags)


def fidget(world, client, random, frames):
    """As many actions as each frame allows, which is far past what one tick runs."""
    for _ in range(frames):
        world.run(1 / 60)
        client.act(*random.choices(_FIDGETS, k=random.randrange(50, 64)))


@pytest.mark.parametrize(("busy_from", "batches", "lag"), [(3, 100, 9), (2, 60, 11)])
def test_only_a_busy_server_has_fewer_batches_and_older_rivals(world, busy_from, batches, lag):
    world.start_server(busy_from=busy_from)
    assert watch(world, *seated(world)) == (pytest.approx(batches, abs=1), lag)


def test_the_usual_cadence_is_back_once_the_crowd_has_gone(world):
    world.start_server(busy_from=3)
    crowd = world.client("crowd", room=None)
    a, b = seated(world)
    assert watch(world, a, b)[0] < 62
    crowd.kill()
    world.run(1.5)
    assert watch(world, a, b)[0] > 98


def test_a_lease_still_covers_a_long_round_trip_on_a_busy_server(world):
    world.start_server(busy_from=0)
    a, b = seated(world, delay=0.3)
    watch(world, a, b)
    assert referee_of(world, a).lost_seconds == 0


@pytest.mark.parametrize(("asked", "frames"), [(1, BATCH_FRAMES), (999, MAX_BATCH_FRAMES)])
def test_a_client_keeps_to_a_safe_cadence_whatever_is_asked(world, monkeypatch, asked, frames):
    monkeypatch.setattr(limits, "BUSY_BATCH_FRAMES", asked)
    world.start_server(busy_from=0)
    assert watch(world, *seated(world))[0] == pytest.approx(600 / frames, abs=1)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("reconnects", [False, True])
def test_a_long_batch_is_run_in_turns_to_the_same_end(world, seed, reconnects):
    a, b = seated(world)
    referee, random, sizes = referee_of(world, a), Random(seed), []

    def note_size():
        sizes.append(len(referee.track.data))
        world.at(world.now + limits.TICK_SECONDS, note_size)

    note_size()
    fidget(world, a, random, 18)
    if reconnects:
        assert referee.backlog.midway
        a.link.server.close()
    world.run(8)
    assert referee.track.data == a.round.own.track.data
    steps = [after - before for before, after in pairwise(sizes)]
    assert max(steps) <= 2 * limits.TURN_BYTES < sizes[-1] / 3  # a sample may span two ticks
    top_out(b)
    world.run(1)
    assert_agreement(world, [a, b])
    assert not a.goodbye


def test_undoing_an_illegal_batch_runs_little_of_the_stream_again(world, monkeypatch):
    a, b = seated(world)
    fidget(world, a, Random(0), 18)
    world.run(1.5)
    referee, behind, play_to = referee_of(world, a), [], Track.play_to

    def note(track, *arguments):
        behind.append(len(track.data) - track._position)
        return play_to(track, *arguments)

    monkeypatch.setattr(Track, "play_to", note)
    a.link.send_up(m.Batch(a.round.header.number, 0, 0))
    world.run(0.5)
    assert a.goodbye.code == "illegal"
    assert b.round.result
    assert max(behind) <= limits.TURN_BYTES < len(referee.track.data) / 6
