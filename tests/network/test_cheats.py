"""One misbehaving client for each way to cheat. Seat 0 is the cheat."""

import pytest
from msgspec.structs import replace

from tests.support.bad_networks import assert_agreement
from tests.support.duels import places, referee_of, running, seated
from tests.support.players import Player
from tests.support.probes import HELLO, Probe
from twinwell_engine import FPS, Action, Forfeit, Skip, Stack
from twinwell_protocol import messages as m
from twinwell_protocol.limits import LEASE_FRAMES
from twinwell_protocol.stream import encode_entry


def assert_caught(world, cheat, honest, reason):
    world.run_until(lambda: honest.round.result, 30)
    world.run(0.1)
    assert reason in str(cheat.goodbye)
    assert places(honest) == [2, 1]
    assert honest.round.outs[0].forfeit == "sent moves that the server refused"
    assert_agreement(world, [honest])


def change_batches(client, change):
    client.tamper = lambda sent: [change(sent) if isinstance(sent, m.Batch) else sent]


def change_garbage(client, change):
    receive = client.session.receive

    def altered(message, now):
        if message := change(message) if isinstance(message, m.Incoming) else message:
            receive(message, now)

    client.session.receive = altered


def slow_down(client, speed):
    live = client.round
    real, began = live.frame, live.frame(client.now)
    live.frame = lambda now: began + int((real(now) - began) * speed)
    live.next_due = lambda now: now + 0.1


def forge_a_clear(cheat):
    """Give its own well rows that the next piece completes, and drop it."""
    well = cheat.well
    columns = {x for x, y in well.piece.cells if y == min(y for _, y in well.piece.cells)}
    row = "".join("." if x in columns else "G" for x in range(10))
    forged = Stack(well.geometry.height, [row])
    well.stack.rows, well.stack.kinds = forged.rows, forged.kinds
    well.chain = well.chain._replace(combo=9)
    cheat.act(Action.HARD_DROP)
    assert cheat.round.own.track.stats.attack


def test_an_attack_from_a_forged_well_never_lands_and_the_checksum_catches_it(world):
    cheat, honest = seated(world)
    forge_a_clear(cheat)
    assert_caught(world, cheat, honest, "a well that differs")
    assert honest.well.garbage.arrivals == 0


def test_leaving_the_checksum_out_does_not_make_a_forged_attack_land(world):
    cheat, honest = seated(world)
    change_batches(cheat, lambda batch: replace(batch, checksum=None))
    forge_a_clear(cheat)
    world.run(3)
    assert referee_of(world, cheat).track.stats.pieces == 1
    assert honest.well.garbage.arrivals == 0


def test_messages_that_only_a_server_sends_are_ignored(world):
    cheat, honest = seated(world)
    number = cheat.round.header.number
    cheat.send(m.Incoming(number, 1, 0, 20, 0))
    cheat.send(m.Out(number, 1, 5, 0))
    world.run(1)
    assert honest.well.garbage.arrivals == 0
    assert not honest.round.outs


def test_play_from_the_future_is_held_until_its_time(world):
    cheat, honest = seated(world)
    world.run(1)
    cheat.session.clock.add = lambda *sample: None
    for _ in range(5):
        cheat.session.clock.offset += 0.13
        world.run(0.1)
    Player().play_virtually(cheat, 4)
    while not honest.well.garbage.arrivals:
        world.run(1 / FPS)
        assert honest.round.tracks[0].through <= honest.round.frame(honest.now) + 4
        assert honest.round.playing
    assert cheat.well.frame > honest.round.frame(honest.now) + 20


def test_quitting_does_not_cash_in_play_from_the_future(world):
    cheat, honest = seated(world)
    world.run(1)
    cheat.round.own.advance(cheat.round.lease, standing_still=True)
    cheat.session.quit()
    world.run(0.05)
    assert honest.round.outs[0].frame <= honest.round.frame(honest.now) + 4


def test_running_past_the_lease_is_caught(world):
    cheat, honest = seated(world)
    cheat.round.own.advance(10 * FPS, standing_still=True)
    for frame in range(20):
        cheat.round.own.advance(10 * FPS + frame, standing_still=True)
    world.run(0.1)
    assert honest.round.tracks[0].through < FPS
    assert_caught(world, cheat, honest, "beyond the lease")


def test_a_flood_of_batches_from_the_future_is_caught(world):
    cheat, honest = seated(world)
    for _ in range(121):
        cheat.session.send(m.Batch(cheat.round.header.number, 0, 50_000))
    assert_caught(world, cheat, honest, "too many batches")


@pytest.mark.parametrize("pause", [True, False])
@pytest.mark.parametrize("speed", [0.1, 0.5])
def test_slow_motion_is_paid_for_from_the_allowance_and_ends_in_a_forfeit(world, speed, pause):
    cheat, honest = seated(world, pause=pause)
    slow_down(cheat, speed)
    Player().play_virtually(honest, 0.3)
    world.run_until(lambda: honest.round.result, 150)
    assert places(honest) == [2, 1]
    assert honest.round.outs[0].forfeit == "was away too long"


def test_a_lagging_client_is_granted_no_more_lease(world):
    cheat, honest = seated(world, pause=False)
    cheat.tamper = lambda sent: [] if isinstance(sent, m.Batch) else [sent]
    confirmed = referee_of(world, cheat).confirmed
    world.run(10)
    assert cheat.round.lease <= confirmed + 2 * LEASE_FRAMES + 6
    assert honest.round.lease > 10 * FPS


def test_freezing_gravity_with_skips_is_paid_for_from_the_allowance(world):
    cheat, honest = seated(world)
    own = cheat.round.own
    advance = own.advance

    def skip(frame, standing_still):
        if frame > cheat.well.frame and not cheat.well.ended:
            own.write(Skip(frame - cheat.well.frame))
        advance(frame, standing_still=standing_still)

    own.advance = skip
    world.run(59)
    assert running(honest)
    world.run(2)
    assert honest.round.outs[0].forfeit == "was away too long"


def test_withholding_garbage_is_caught_within_about_a_second(world):
    cheat, honest = seated(world)
    change_garbage(cheat, lambda incoming: None)
    Player().play_virtually(honest, 5)
    world.run_until(lambda: referee_of(world, cheat).unstamped)
    world.run(1.25)
    assert cheat.goodbye
    assert_caught(world, cheat, honest, "garbage withheld")


@pytest.mark.parametrize(
    "change",
    [
        lambda garbage: replace(garbage, lines=garbage.lines + 1),
        lambda garbage: replace(garbage, hole=(garbage.hole + 1) % 10),
        lambda garbage: replace(garbage, seen=garbage.seen + 1),
        lambda garbage: replace(garbage, sender=0),
    ],
    ids=["lines", "hole", "seen", "sender"],
)
def test_altering_garbage_is_caught(world, change):
    cheat, honest = seated(world)
    change_garbage(cheat, change)
    Player().play_virtually(honest, 5)
    assert_caught(world, cheat, honest, "garbage that the server did not send")


def test_reconnecting_does_not_shake_garbage_off(world):
    cheat, honest = seated(world, pause=False)
    cheat.kill()
    Player().play_virtually(honest, 5)
    world.run_until(lambda: referee_of(world, honest).track.attacks, 14)
    again = world.client("p0", token=cheat.session.token)
    world.run(0.1)
    assert again.well.garbage.arrivals


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (encode_entry(0, Action.LEFT) * 65, "more than 64 actions"),
        (encode_entry(0, Forfeit()), "only the server writes"),
        (encode_entry(0, Skip(5000)), "do not end where"),
        (encode_entry(5000, Action.LEFT), "do not end where"),
        (b"\x0b", "unknown entry code"),
        (b"\x80", "do not end where"),
        (b"\xff" * 9, "too large"),
    ],
)
def test_a_stream_that_no_client_writes_is_caught(world, data, reason):
    cheat, honest = (world.client(name, ready=True) for name in "ab")
    cheat.send(m.Batch(cheat.round.header.number, 0, 0, data))
    assert_caught(world, cheat, honest, reason)


def test_a_cheat_who_was_dropped_cannot_resume_the_seat(world):
    cheat, honest, _ = seated(world, 3)
    cheat.send(m.Batch(cheat.round.header.number, 99, 0))
    again = world.client("p0", token=cheat.session.token)
    assert again.round.seat is None
    assert again.session.id != cheat.session.id
    assert list(honest.round.outs) == [0]


def test_a_spectator_cannot_speak_for_a_seat(world):
    a, b = seated(world)
    watcher = world.client("watcher", watch=True)
    drops = encode_entry(a.well.frame + 1, Action.HARD_DROP) + b"\x07" * 15
    watcher.send(m.Batch(a.round.header.number, 0, a.well.frame + 1, drops))
    world.run(1)
    assert [referee_of(world, client).track.stats.pieces for client in (a, b)] == [0, 0]


def test_a_batch_that_names_another_seat_moves_only_the_senders_well(world):
    class SeatedBatch(m.Batch, frozen=True, tag="batch"):
        seat: int = 0

    cheat, honest = seated(world)
    change_batches(cheat, lambda b: SeatedBatch(b.round, b.offset, b.through, b.data, seat=1))
    cheat.act(Action.HARD_DROP)
    world.run(1)
    assert [referee_of(world, client).track.stats.pieces for client in (cheat, honest)] == [1, 0]


@pytest.mark.parametrize("token", [b"", bytes(16)])
def test_a_name_and_even_its_secret_do_not_take_a_seat(world, token):
    a, b = seated(world)
    a.kill()
    world.run(1)
    thief = Probe(world, HELLO, m.Login("p0", b"p0", token), m.Join("main"))
    assert thief.last(m.Welcome).name == "p0-2"
    assert thief.last(m.RoundStart).seat is None
    assert not b.round.outs


def test_nobody_is_told_anothers_token(world):
    spy = Probe(world, HELLO, m.Login("spy"), m.Join("main", watch=True))
    a, _ = seated(world)
    assert spy.last(m.RoundStart)
    assert repr(a.session.token) not in repr(spy.messages)
