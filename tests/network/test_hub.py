"""Greetings, passwords, time-outs and the limits that need no socket."""

import pytest

from tests.support.duels import running, seated
from tests.support.probes import HELLO, Probe, fill_lobby
from twinwell_protocol import messages as m
from twinwell_server import limits
from twinwell_server.bucket import Bucket, Buckets
from twinwell_server.logic.ports import ServerLock


def guess(world, password, address="127.0.0.1"):
    probe = Probe(world, HELLO, m.Login("ada", password=password), address=address)
    return probe.last(m.Goodbye).code if probe.closed else "welcome"


@pytest.fixture
def locked(world):
    world.start_server(lock=ServerLock("sesame"))
    return world


@pytest.mark.parametrize(
    "opening",
    [[m.Login("a")], [m.Ping(1)], [HELLO, HELLO], [HELLO, m.Login("a"), m.Login("a")]],
)
def test_a_connection_must_open_with_one_hello_and_one_login(world, opening):
    probe = Probe(world, *opening)
    assert (probe.closed, probe.last(m.Goodbye).code) == (True, "protocol")
    assert not world.hub.people.by_token


def test_another_version_is_told_ours(world):
    probe = Probe(world, m.Hello(m.APP, 99))
    assert probe.messages[0] == HELLO
    assert "upgrade" in probe.last(m.Goodbye).reason


def test_only_the_right_password_gets_in(locked):
    outcomes = [guess(locked, word) for word in ("", "sesam", "Sesame", "sesame")]
    assert outcomes == ["password", "password", "password", "welcome"]


def test_after_five_wrong_guesses_an_address_gets_one_every_five_seconds(locked):
    assert [guess(locked, "no") for _ in range(6)] == ["password"] * 5 + ["guesses"]
    assert guess(locked, "sesame") == "guesses"
    assert guess(locked, "sesame", address="127.0.0.2") == "welcome"
    locked.run(5)
    assert [guess(locked, "no") for _ in range(2)] == ["password", "guesses"]


def test_a_whole_office_can_give_the_right_password_at_once(locked):
    assert {guess(locked, "sesame") for _ in range(50)} == {"welcome"}


def test_a_player_in_a_round_gets_back_while_their_address_is_slowed(locked):
    first = Probe(locked, HELLO, m.Login("ada", password="sesame"), m.Join("main"))
    first.hang_up()
    for _ in range(6):
        guess(locked, "no")
    back = Probe(locked, HELLO, m.Login("ada", resume=first.last(m.Welcome).resume))
    assert back.last(m.Welcome).room == "main"


def test_a_password_that_is_not_valid_unicode_still_works(world):
    world.start_server(lock=ServerLock("caf\udce9"))
    assert world.client("ada", password="caf\udce9").session.online


def test_a_visitor_has_ten_seconds_to_log_in(world):
    probe = Probe(world, HELLO)
    world.run(9.5)
    assert not probe.closed
    world.run(2)
    assert probe.last(m.Goodbye).code == "timeout"


def test_a_member_who_says_nothing_for_twenty_seconds_is_disconnected(world):
    silent, talking = Probe(world, HELLO, m.Login("silent")), world.client("talking", room=None)
    link = talking.link
    world.run(19)
    assert not silent.closed
    world.run(3)
    assert silent.closed
    assert talking.link is link


def test_time_that_the_server_stood_still_times_nobody_out(world):
    away = Probe(world, HELLO, m.Login("away"), m.Join("main"))
    away.hang_up()
    probes = Probe(world, HELLO), Probe(world, HELLO, m.Login("ada"))
    world.server_stalled_until = world.now + 60
    world.run(62)
    assert not any(probe.closed for probe in probes)
    assert len(world.hub.people.by_token) == 2


def test_requests_past_the_rate_are_refused_and_the_connection_stays(world):
    probe = Probe(world, HELLO, m.Login("ada"), *[m.Leave()] * limits.REQUEST_RATE[1])
    assert not probe.last(m.Refused)
    probe.say(m.Leave())
    assert (probe.last(m.Refused).code, probe.closed) == ("rate", False)


def test_rooms_past_the_limit_are_refused(world):
    world.start_server(max_rooms=2)
    probes = [Probe(world, HELLO, m.Login("ada"), m.Join(room)) for room in "abca"]
    assert [bool(probe.last(m.RoomView)) for probe in probes] == [True, True, False, True]
    assert "limit of 2 rooms" in probes[2].last(m.Refused).reason


def test_the_heaviest_list_of_rooms_fits_in_a_message(world):
    fill_lobby(world, 260, each=3)
    world.run(1)
    assert len(world.client("ada", room=None).session.rooms) == limits.MAX_LISTED_ROOMS


def test_a_fault_in_one_room_closes_that_room_only(world):
    a, b = seated(world)
    c, d = (world.client(name, "other", ready=True) for name in "cd")
    world.hub.lobby.rooms["other"].receive = lambda *arguments: 1 / 0
    with pytest.raises(AssertionError, match="the server had a fault"):
        world.run(5)
    world.expects_internal_errors = True
    world.run(1)
    assert "internal error" in c.refusal.reason
    assert d.session.online
    assert running(a, b)


def test_a_bucket_allows_a_burst_and_then_its_rate():
    bucket = Bucket(10, 30)
    assert bucket.take(0, 30)
    assert not bucket.take(0.09)
    assert bucket.take(1, 10)
    assert not bucket.take(1)
    assert not bucket.take(1000, 31)


def test_addresses_that_have_gone_quiet_are_forgotten():
    buckets = Buckets(1, 100)
    buckets.of("busy", 0).take(0, 100)
    for number in range(50):
        buckets.of(str(number), 0).take(0)
    assert not buckets.of("busy", 20).take(20, 21)
    assert list(buckets._buckets) == ["busy"]
