import zlib
from contextlib import closing

import pytest

from tests.support.daily import DIG_DAY, entry, moves_of, set_date
from tests.support.probes import HELLO, Probe
from tests.support.replays import made_up, owners_of
from twinwell_protocol import messages as m
from twinwell_protocol.daily import CheckedRun
from twinwell_server import limits
from twinwell_server.history.store import Store
from twinwell_server.logic.ports import Merge, PlayersChange

DAY = DIG_DAY


@pytest.fixture
def world(world, monkeypatch):
    set_date(monkeypatch, world, DAY)
    return world


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "store", 0)) as opened:
        yield opened


def player(world, name, address="127.0.0.1", **login):
    return Probe(world, HELLO, m.Login(name, **{"secret": name.encode()} | login), address=address)


def answer(world, probe, request):
    probe.messages.clear()
    probe.say(request)
    world.run(0.01)
    return next(x for x in probe.messages if isinstance(x, m.DailyNews | m.Refused))


def enter(store, name, frames, day=DAY):
    return store.daily.enter(
        day, name, name.encode(), CheckedRun(frames, 50, f"{name}{frames}".encode())
    )


def standings(store, *asked, **options):
    return [(x.rank, x.name, x.frames) for x in store.daily.table(*asked or [DAY], **options).rows]


def test_the_best_of_each_player_counts_and_outlasts_a_restart(world):
    ann, bob = player(world, "ann"), player(world, "bob")
    anns, bobs = len(moves_of(DAY, 6)), len(moves_of(DAY, 7))
    assert answer(world, ann, entry(DAY, 18)) == m.DailyPlace(DAY, 1, 1, 18 * anns, True)
    assert answer(world, bob, entry(DAY, 12, 7)) == m.DailyPlace(DAY, 1, 2, 12 * bobs, True)
    assert answer(world, ann, entry(DAY, 20)) == m.DailyPlace(DAY, 2, 2, 18 * anns, False)
    assert answer(world, ann, entry(DAY, 3)) == m.DailyPlace(DAY, 1, 2, 3 * anns, True)
    assert player(world, "ann", secret=b"another").last(m.Welcome).held == "ann"
    world.restart()
    table = answer(world, player(world, "cy"), m.AskDaily())
    assert table.rows == [
        m.DailyRow(1, "ann", 3 * anns, anns),
        m.DailyRow(2, "bob", 12 * bobs, bobs),
    ]


def test_a_copy_of_anothers_run_does_not_count_even_if_sped_up_or_since_beaten(world):
    ann, bob = player(world, "ann"), player(world, "bob")
    answer(world, ann, entry(DAY, 18))
    assert answer(world, ann, entry(DAY, 5, level=7)).improved
    for copy in (entry(DAY, 18), entry(DAY, 3), entry(DAY, 5, level=7)):
        assert answer(world, bob, copy).code == "copy"
    assert world.history.records.holder_of("bob") == b""


@pytest.mark.parametrize(
    ("login", "code"), [({"bot": True}, "bot"), ({"secret": b""}, "no_identity")]
)
def test_bots_and_guests_with_no_identity_do_not_enter(world, login, code):
    assert answer(world, player(world, "x", **login), entry(DAY)).code == code


def test_a_run_begun_before_midnight_counts_for_its_own_day_for_an_hour(world, monkeypatch):
    ann = player(world, "ann")
    set_date(monkeypatch, world, DAY + 1, hours=0.9)
    assert answer(world, ann, entry(DAY)).day == DAY
    assert answer(world, ann, m.AskDaily()).rows == []
    assert "check your clock" in answer(world, ann, m.EnterDaily(DAY + 2, b"")).reason
    set_date(monkeypatch, world, DAY + 1, hours=1.1)
    assert answer(world, ann, entry(DAY, 5)).reason == "that day is over"


def test_a_bad_run_is_refused_and_its_sender_stays(world):
    ann = player(world, "ann")
    assert answer(world, ann, m.EnterDaily(DAY, b"junk")).reason == "that run is damaged"
    assert answer(world, ann, entry(DAY)).rank == 1


def test_runs_wait_in_a_bounded_queue_of_their_own_while_all_else_goes_on(world):
    waiting = []
    world.start_server(check_runs=lambda work, done: waiting.append((work, done)))
    crowd = [player(world, f"p{n}", f"127.0.2.{n}") for n in range(5)]
    for number, probe in enumerate(crowd, 1):
        probe.say(*[entry(DAY)] * (limits.WAITING_RUNS_PER_ADDRESS + 1))
        assert probe.last(m.Refused).code == "rate"
        assert len(waiting) == min(
            number * limits.WAITING_RUNS_PER_ADDRESS, limits.MAX_WAITING_RUNS
        )
    crowd[0].say(m.Join("den", "a password"))
    world.run(0.6)
    assert crowd[0].last(m.RoomView).locked
    for work, done in waiting:
        done(work())
    world.run(0.01)
    assert crowd[0].last(m.DailyPlace).players == 1
    crowd[-1].say(entry(DAY))
    assert len(waiting) == limits.MAX_WAITING_RUNS + 1


@pytest.mark.parametrize(("size", "taken"), [(0, 64), (16 * 1024, 8)])
def test_one_address_has_only_so_many_bytes_of_runs_checked(world, size, taken):
    probes = [player(world, f"p{n}") for n in range(taken + 1)]
    run = m.EnterDaily(DAY, zlib.compress(bytes(size)))
    assert [answer(world, probe, run).code for probe in probes] == ["run"] * taken + ["rate"]
    assert answer(world, player(world, "ann", "127.0.2.1"), entry(DAY)).rank == 1


def test_equal_times_share_a_rank_and_the_asker_is_listed_wherever_they_stand(store):
    for name, frames in (("dee", 900), ("bob", 500), ("ann", 500), ("cy", 700)):
        enter(store, name, frames)
    enter(store, "eve", 1, DAY + 1)
    assert standings(store, DAY, "DEE", rows=2) == [
        (1, "bob", 500),
        (1, "ann", 500),
        (4, "dee", 900),
    ]
    assert store.daily.table(DAY, rows=2).players == 4


def test_a_merge_keeps_the_better_run(store):
    for name, frames in (("ann", 900), ("ann-2", 500), ("bob", 700)):
        enter(store, name, frames)
    store.players.change(PlayersChange(merges=[Merge("ann-2", "ann")]), 0)
    assert standings(store) == [(1, "ann", 500), (2, "bob", 700)]


def test_a_record_goes_only_once_its_last_round_and_its_last_run_have(store, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STORED_ROUNDS", 1)
    monkeypatch.setattr(limits, "MAX_STORED_DAILY_RUNS", 2)
    for name in ("ann", "cy"):
        enter(store, name, 500)
    for replay in (made_up("ann", "bob"), made_up("cy", "dee")):
        store.rounds.record(replay, owners_of(replay))
    assert set(store.players.owners()) == {"ann", "cy", "dee"}
    for frames in (600, 500):
        enter(store, "eve", frames)
    assert set(store.players.owners()) == {"cy", "dee", "eve"}
    assert standings(store) == [(1, "eve", 500)]


def test_a_day_keeps_only_so_many_players_and_runs_of_each(store, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DAILY_PLAYERS", 1)
    for frames in range(900, 880, -1):
        assert enter(store, "ann", frames).improved
    assert enter(store, "bob", 100).code == "full"
    [kept] = store.database.execute("SELECT count(*) FROM daily_runs").fetchone()
    assert (kept, standings(store)) == (limits.DAILY_RUNS_OF_PLAYER, [(1, "ann", 881)])
