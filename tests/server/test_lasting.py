"""Rooms outlast their people's leaving and the server's death, but not for ever."""

import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.evenings import arrive, ask, beat, in_play, matches, open_tournament, ready
from tests.support.probes import HELLO, Probe
from tests.support.replays import made_up, owners_of
from tests.support.rooms import heard, seen, world_in
from tests.support.simulation import start_round
from twinwell_engine import Action
from twinwell_protocol import messages as m
from twinwell_protocol.replay import encode_replay
from twinwell_server import limits
from twinwell_server.errors import StartupError
from twinwell_server.history.store import Store
from twinwell_server.logic.formats.ledger import Entry, Ledger
from twinwell_server.logic.ports import Filing, ServerLock
from twinwell_server.logic.stored import Identity, OperatorCommand, StoredRoom

LOCKED = {"room_password": "sesame"}
DAY = 24 * 3600


def pass_time(world, seconds):
    """By the clock on the wall, with the server stopped."""
    if seconds:
        rows(world, f"UPDATE rooms SET saved_at = saved_at - {seconds}")
        world.restart()
        world.run(1)


def restart(world, *clients, **how):
    world.restart(**how)
    world.run_until(lambda: all(c.session.online and c.session.room for c in clients), 10)
    world.run(0.6)


def rows(world, query):
    with closing(
        sqlite3.connect(world.folder / "history.sqlite", isolation_level=None)
    ) as database:
        return database.execute(query).fetchall()


def test_leaving_and_returning_keeps_wins_handicap_and_the_host_role(world):
    ann, bob = arrive(world, "ann bob")
    ask(ann, m.SetHandicap(ann.session.id, 50, 2))
    beat(ann, bob)
    for client in (ann, bob):
        client.session.quit()
    world.run(60)
    bob, ann = (world.client(name, "den") for name in ("bob", "ann"))
    me = ann.session.me
    assert (me.wins, me.attack_percent, me.garbage_rows, ann.session.is_host) == (1, 50, 2, True)


def test_another_name_on_the_same_computer_is_another_player(world):
    ann, bob = arrive(world, "ann bob")
    beat(ann, bob)
    ask(ann, m.Leave())
    twin = world.client("twin", "den", secret=b"ann")
    assert (twin.session.me.wins, twin.session.is_host) == (0, False)


def test_after_a_restart_the_room_is_as_it_was_whoever_is_back_first(world):
    options = m.RoomOptions({"hold": False}, first_to=3, winner_stays=True)
    ann, bob, cy, troll = (
        world.client(name, "den", options=options, **LOCKED)
        for name in ("ann", "bob", "cy", "troll")
    )
    ask(ann, m.Kick(troll.session.id, ban=True))
    ask(ann, m.SetHandicap(bob.session.id, 150, 0))
    beat(bob, ann)
    ann.cut(5)
    restart(world, bob, cy)
    ready(bob, cy)
    assert (bob.session.is_host, bob.session.room.locked, in_play(bob)) == (False, True, False)
    assert world.client("stranger", "den").refusal.code == "password"
    assert ask(troll, m.Join("den", "sesame")) == "banned"
    world.run(8)
    assert ann.session.is_host
    assert (ann.session.room.options, seen(ann, "attack_percent")["bob"]) == (options, 150)
    assert beat(bob, ann).wins == [0, 2]
    assert b"sesame" not in b"".join(path.read_bytes() for path in world.folder.glob("history*"))


def test_after_a_restart_only_the_rounds_in_play_are_played_again(world):
    host, (a, b, c, d) = open_tournament(world, "knockout", 4, first_to=2)
    beat(d, a)
    ask(host, m.Watch(1))
    restart(world, host, a, b, c, d)
    assert matches(host)[:2] == [([0, 3], [0, 1], "called"), ([1, 2], [0, 0], "called")]
    assert (b.round, b.session.entrant, b.session.match.id) == (None, 1, 1)
    assert beat(d, a).match_over
    beat(b, c)
    assert host.round.result == b.round.result


def test_a_round_from_before_a_restart_is_not_taken_for_a_new_one_of_its_number(world):
    ann, bob = arrive(world, "ann bob")
    watcher = world.client("watcher", "den", watch=True)

    def begin(*actions):
        start_round(world, [ann, bob])
        assert ann.act(*actions)
        world.run(1)
        return ann.round.header.number

    number = begin(Action.LEFT, Action.HARD_DROP)
    watcher.cut(11)
    restart(world, ann, bob)
    assert begin(Action.RIGHT, Action.RIGHT, Action.HARD_DROP) == number
    assert not watcher.session.online
    world.run(8)
    assert not watcher.goodbye
    assert watcher.round.tracks[0].data == ann.round.own.track.data


@pytest.mark.parametrize("late", [0, 30], ids=["at once", "after their seats were given up"])
def test_bots_and_clients_with_no_secret_get_their_places_back(world, late):
    options = m.RoomOptions(first_to=5)
    clients = [
        world.client("twin", "den", options=options, secret=b"", bot=bot, **LOCKED)
        for bot in (False, True, True)
    ]
    beat(*reversed(clients))
    for client in clients:
        client.session.joining = m.Join("den")  # the ticket alone lets them in
        client.cut(late)
    for _ in range(2):
        world.restart()
        world.run(late + 3)
    assert [client.session.me.wins for client in clients] == [0, 0, 1]
    assert clients[0].session.is_host


def test_a_database_of_the_first_release_keeps_its_ladder_and_gains_rooms(tmp_path):
    shutil.copyfile(
        Path(__file__).parents[1] / "golden/history-1.sqlite", tmp_path / "history.sqlite"
    )
    with world_in(tmp_path) as world:
        cy, eve = arrive(world, "cy eve", tournament="knockout", first_to=2)
        beat(cy, eve)
        restart(world, cy, eve)
        assert beat(cy, eve).match_over
        ask(cy, m.AskReplays())
        ask(cy, m.AskLadder())
        assert [each.match for each in cy.session.records.page.rounds] == [0, 0, *[None] * 6]
        assert {rung.name: rung.rounds for rung in cy.session.records.ladder}["ann"] == 5


def test_a_welcome_that_is_lost_after_a_restart_costs_nothing(world):
    first = Probe(world, HELLO, m.Login("bot", bot=True), m.Join("den"))
    login = m.Login("bot", resume=first.last(m.Welcome).resume, bot=True)
    world.run(0.2)
    world.restart()
    lost, second = (Probe(world, HELLO, login).last(m.Welcome) for _ in range(2))
    assert (second.member, second.name, second.room) == (lost.member, "bot", "den")
    assert second.resume != login.resume


def test_a_token_from_before_a_restart_is_no_way_round_the_servers_password(world):
    [ann] = arrive(world, "ann")
    world.restart(lock=ServerLock("new"))
    world.run(3)
    assert ann.goodbye.code == "password"


def test_a_restarted_client_with_no_token_does_not_wait_behind_its_own_name(world):
    [ann] = arrive(world, "ann")
    ann.kill()
    world.restart()
    again = world.client("ann", "den")
    assert (again.session.name, again.session.is_host) == ("ann", True)


def test_a_locked_rooms_replays_and_standings_are_for_those_who_were_let_in(world):
    options = m.RoomOptions(tournament="knockout")
    ann, bob = (world.client(name, "den", options=options, **LOCKED) for name in ("ann", "bob"))
    beat(ann, bob)
    number = ann.session.tournament.id
    guest, stranger = world.client("guest", "den", **LOCKED), world.client("stranger", None)
    ask(ann, m.Configure(options, ""))
    ask(stranger, m.Join("den"))
    for client, sees in ((guest, True), (stranger, False)):
        ask(client, m.AskReplays())
        ask(client, m.AskTournaments())
        ask(client, m.AskReplay(1))
        ask(client, m.AskStandings(number))
        records = client.session.records
        found = records.page.rounds, records.tournaments.tournaments, records.standings
        assert [bool(each) for each in (*found, client.downloaded)] == [sees] * 4


def test_the_empty_default_room_is_whoevers_comes_next_if_nothing_is_in_it(world):
    ann = world.client("ann", options=m.RoomOptions(first_to=3))
    ask(ann, m.Leave())
    room = world.client("bob").session.room
    assert (room.options, room.owner) == (m.RoomOptions(), "bob")


@pytest.mark.parametrize("seconds", [0, 31 * 60, 100 * DAY])
def test_the_empty_default_room_keeps_its_password_and_its_bans(world, seconds):
    ann, troll = (world.client(name, **LOCKED) for name in ("ann", "troll"))
    ask(ann, m.Kick(troll.session.id, ban=True))
    ask(ann, m.Leave())
    pass_time(world, seconds)
    assert world.client("bob").refusal.code == "password"
    assert world.client("troll", **LOCKED).refusal.code == "banned"
    assert world.client("cy", **LOCKED).session.room.owner == "ann"


@pytest.mark.parametrize("room", ["main", "den"])
@pytest.mark.parametrize("format", ["", "round-robin"])
def test_what_was_played_outlasts_a_break_a_holiday_and_a_wrong_clock(world, room, format):
    ann, bob = arrive(world, "ann bob", room, tournament=format, first_to=3)
    beat(ann, bob)
    for client in (ann, bob):
        client.session.quit()
    world.run(1)
    pass_time(world, 1000 * DAY)
    world.client("stranger", room, options=m.RoomOptions(first_to=9))
    [ann] = arrive(world, "ann", room)
    assert ann.session.room.options.first_to == 3
    assert (matches(ann)[0][1].count(1) if format else ann.session.me.wins) == 1


def test_the_default_room_passes_on_once_its_owner_has_long_been_gone(world):
    ann, bob = arrive(world, "ann bob", "main")
    beat(bob, ann)
    ann.session.quit()
    world.run(limits.EMPTY_DEFAULT_ROOM_SECONDS - 5)
    assert bob.session.room.owner == "ann"
    world.run(10)
    assert (bob.session.room.owner, bob.session.me.wins) == ("bob", 1)


def test_whoever_inherits_the_default_room_cannot_undo_its_last_tournament(world):
    clients = arrive(world, "ann bob", "main", tournament="knockout")
    beat(*clients)
    for client in clients:
        client.session.quit()
    world.run(1)
    pass_time(world, 31 * 60)
    [cy] = arrive(world, "cy", "main")
    restart(world, cy)
    assert (cy.session.is_owner, ask(cy, m.UndoResult(0))) == (True, "tournament")


@pytest.mark.parametrize("format", ["knockout", "points"])
@pytest.mark.parametrize("then", ["released", "reset"])
def test_a_room_that_held_a_tournament_stays_one_where_people_played(world, format, then):
    ann, bob = arrive(world, "ann bob", tournament=format, rounds=1)
    beat(ann, bob)
    if then == "reset":
        ask(ann, m.Configure(m.RoomOptions()))
    for client in (ann, bob):
        client.session.quit()
    world.run(1)
    if then == "released":
        world.hub.run_command(OperatorCommand("release-room", ["den"]), world.now)
        world.run(1)
    pass_time(world, 100 * DAY)
    assert world.client("cy", "den").session.room.last_match[0][0] == "ann"


def test_a_replay_that_cannot_be_written_holds_back_no_ban_and_undoes_none(world):
    ann, bob = arrive(world, "ann bob")
    (world.folder / "replays").touch()
    beat(ann, bob)
    ask(ann, m.Kick(bob.session.id, ban=True))
    for has_recovered in (False, True):
        world.run(3)
        assert bool(ann.round.saved.error) != has_recovered
        assert '"bans"' in rows(world, "SELECT state FROM rooms")[0][0]
        if not has_recovered:
            (world.folder / "replays").unlink()


def test_a_room_that_is_deleted_is_logged(world, caplog):
    caplog.set_level("INFO")
    arrive(world, "ann")[0].session.quit()
    world.run(1)
    pass_time(world, 15 * DAY)
    assert world.hub.lobby.find("den") is None
    assert "room den is deleted" in caplog.text


def test_a_stranger_who_is_first_after_a_restart_does_not_get_the_default_room(world):
    world.client("ann", **LOCKED).cut(40)
    world.run(0.2)
    world.restart()
    world.run(limits.AWAY_SECONDS + 5)
    assert world.client("stranger").refusal.code == "password"


@pytest.mark.parametrize("name", ["ann", "bob"])
def test_joining_never_changes_a_room_and_says_what_was_ignored(world, name):
    [ann] = arrive(world, "ann", first_to=3, seats=4)
    ann.session.quit()
    world.run(1)
    back = world.client(name, "den", options=m.RoomOptions(first_to=5), **LOCKED)
    assert "Your format was ignored: this room already has its own" in heard(back)
    assert "Your password was not set: this room is already here, and has none" in heard(back)
    room = back.session.room
    assert (room.options, room.locked) == (m.RoomOptions(first_to=3, seats=4), False)


def test_an_old_link_does_not_bring_back_a_password_that_was_changed(world):
    ann = world.client("ann", "den", **LOCKED)
    ask(ann, m.Configure(m.RoomOptions(), "new"))
    ask(ann, m.Leave())
    assert ask(ann, m.Join("den", must_create=True)) == "exists"
    assert ask(ann, m.Join("den", "sesame")) is None
    assert world.client("bob", "den", **LOCKED).refusal.code == "password"
    for name, password in (("cy", "new"), ("dee", ann.session.joining.password)):
        assert world.client(name, "den", room_password=password).session.room


def test_a_game_hosted_again_waits_for_nobody_from_the_last(world):
    for name in ("ann", "bob"):
        world.client(name, **LOCKED)
    world.hub.shut_down(m.Goodbye("host_left", "the host quit"))
    world.run(0.5)
    world.restart()
    ann = world.client("ann")
    assert (seen(ann, "away"), ann.session.room.locked) == ({"ann": False}, True)


def test_an_empty_room_expires_and_time_with_the_server_stopped_counts(world):
    [ann] = arrive(world, "ann")
    ask(ann, m.Leave())
    almost = round(time.time() - limits.EMPTY_ROOM_SECONDS + 30)
    rows(world, f"UPDATE rooms SET saved_at = {almost}")
    world.restart()
    world.run(5)
    assert world.hub.lobby.find("den")
    world.run(30)
    assert (world.hub.lobby.find("den"), rows(world, "SELECT * FROM rooms")) == (None, [])


def test_a_room_in_use_is_written_often_enough_to_be_known_as_such(world):
    arrive(world, "ann")
    rows(world, "UPDATE rooms SET saved_at = 0")
    world.run(limits.ROOM_HEARTBEAT_SECONDS + 1)
    assert rows(world, "SELECT saved_at > 0 FROM rooms") == [(True,)]


def test_empty_rooms_are_bounded_and_those_with_results_go_last(world, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EMPTY_ROOMS", 3)
    ann, bob = arrive(world, "ann bob")
    beat(ann, bob)
    ask(bob, m.Leave())
    for number in range(6):
        ask(ann, m.Join(f"room {number}"))
    kept = ["den", "room 3", "room 4", "room 5"]
    assert rows(world, "SELECT name_key FROM rooms ORDER BY 1") == [(name,) for name in kept]
    assert [room.name for room in bob.session.rooms] == ["room 5", "den"]


def test_a_room_remembers_so_many_of_those_who_left_and_always_its_owner(world):
    ann, bob = arrive(world, "ann bob")
    ask(ann, m.Leave())
    for number in range(limits.MAX_ABSENT + 5):
        Probe(world, HELLO, m.Login(f"p{number}"), m.Join("den"), m.Quit())
    assert len(world.hub.lobby.find("den").roster.absent) == limits.MAX_ABSENT
    ask(ann, m.Join("den"))
    assert (ann.session.is_host, len(bob.session.room.absent)) == (True, limits.SHOWN_ABSENT)


def test_a_room_that_cannot_be_read_stops_the_server_rather_than_lose_its_lock(world):
    arrive(world, "ann")
    rows(world, "UPDATE rooms SET state = '{' WHERE name_key = 'den'")
    with pytest.raises(StartupError, match=r"'den' is damaged.*restore"):
        world.restart()


def filed(number, finished=False):
    ledger = Ledger(number, "knockout", [Entry(1, "ann"), Entry(2, "bob")], stopped=finished)
    ledger.finished = finished
    return StoredRoom(number, "den", m.RoomOptions(), [], tournament=ledger)


def test_the_replays_of_tournaments_are_the_last_to_make_room(tmp_path):
    replay = made_up("ann", "bob")
    with closing(Store(tmp_path, 2 * len(encode_replay(replay)))) as store:
        for filing in (Filing(filed(1), 0), None, None):
            store.rounds.record(replay, owners_of(replay), filing=filing)
        assert [each.has_replay for each in store.rounds.page(0).rounds] == [True, False, True]


def test_the_history_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STORED_ROUNDS", 2)
    monkeypatch.setattr(limits, "MAX_STORED_TOURNAMENTS", 2)
    with closing(Store(tmp_path, 10**6)) as store:
        for number, rival in enumerate(("bob", "cy", "dee"), 1):
            replay = made_up("ann", rival)
            store.rounds.record(replay, owners_of(replay), filing=Filing(filed(number, True), 0))
        assert [each.id for each in store.rounds.page(0).rounds] == [3, 2]
        assert {rung.name for rung in store.ladder.top().rungs} == {"ann", "cy", "dee"}
        assert [each.id for each in store.rooms.tournaments(0, Identity()).tournaments] == [3, 2]
    assert len(list(tmp_path.glob("replays/*"))) == 2
