"""Bots that the server runs for a room, and those that others run."""

import pytest

from tests.support.bots import Bot, Starter
from tests.support.evenings import arrive, ask, in_play, ready
from tests.support.rooms import heard, seen
from twinwell_protocol import messages as m
from twinwell_server.cli.administer import ban
from twinwell_server.limits import AWAY_SECONDS


@pytest.fixture
def starter(world):
    world.start_server(bots=(made := Starter(world, most=5)))
    return made


def names(starter):
    return sorted(process.order.name for process in starter.running)


def entered(client):
    """Who is in the room for each entrant, by seed."""
    here = {member.id: member.name for member in client.session.room.members}
    return [here.get(entrant.member) for entrant in client.session.tournament.entrants]


def tournament_with_bots(world, format="round-robin"):
    [ann] = arrive(world, "ann", tournament=format, first_to=3)
    for level in (3, 3, 5):
        ask(ann, m.AddBot(level))
    ready(ann)
    world.run_until(lambda: ann.session.tournament)
    assert sorted(entered(ann)) == ["Bot 3", "Bot 3-2", "Bot 5", "ann"]
    return ann


def test_a_server_with_no_starter_offers_no_bots_and_says_so(world):
    host = world.client("ann")
    host.send(m.AddBot(3))
    assert m.BOTS not in host.session.features
    assert host.refusal.reason.startswith("this server starts no bots")


def test_a_bot_gets_into_the_hosts_locked_room_and_onto_its_team(world, starter):
    host = world.client("ann", "attic")
    host.send(m.Configure(m.RoomOptions(teams=True), "sesame"))
    assert ask(host, m.AddBot(7, 3)) is None
    assert m.BOTS in host.session.features
    assert seen(host, "team") == {"ann": 1, "Bot 7": 3}


def test_a_room_and_the_server_each_have_a_cap_and_a_removed_bot_frees_its_place(world, starter):
    ann, bob = world.client("ann", "attic"), world.client("bob", "cellar")
    for host in [ann] * 5 + [bob] * 2:
        ask(host, m.AddBot(1))
    assert ann.refusal.reason == "this room has as many bots as the server allows: 4"
    assert bob.refusal.reason == "the server is running its limit of 5 bots"
    ask(ann, m.Kick(ann.session.room.members[-1].id))
    world.run(2)
    assert ask(bob, m.AddBot(1)) is None
    assert [each.order.room for each in starter.running] == ["attic"] * 3 + ["cellar"] * 2


def test_a_bot_outlasts_a_dropped_link_and_comes_and_goes_with_whoever_added_it(world, starter):
    host, bob = arrive(world, "ann bob")
    host.send(m.AddBot(1))
    host.cut(AWAY_SECONDS / 3)
    world.run(AWAY_SECONDS)
    assert len(starter.started) == len(starter.running) == 1
    ask(host, m.Configure(m.RoomOptions(), "sesame"))
    ask(host, m.Leave())
    world.run(1)
    assert (starter.running, list(seen(bob, "id"))) == ([], ["bob"])
    ask(host, m.Join("den"))
    ask(host, m.Configure(m.RoomOptions(), "another"))
    world.run(1)
    assert list(seen(bob, "id")) == ["bob", "ann", "Bot 1"]


def test_a_bot_that_was_removed_stays_away_after_a_restart(world, starter):
    [ann] = arrive(world, "ann")
    for level in (1, 2):
        ask(ann, m.AddBot(level))
    ask(ann, m.Kick(seen(ann, "id")["Bot 1"]))
    starter.restart_server()
    world.run(3)
    assert (names(starter), seen(ann, "away")) == (["Bot 2"], {"ann": False, "Bot 2": False})


def test_a_bot_that_fails_is_started_again_but_not_for_ever(world, starter):
    host = world.client("ann")
    ask(host, m.AddBot(1))
    for _ in range(3):
        assert seen(host, "away") == {"ann": False, "Bot 1": False}
        starter.started[-1].die("out of memory")
        world.run(1.5)
    assert (len(starter.started), list(seen(host, "id"))) == (3, ["ann"])
    assert "Bot 1 has stopped: out of memory" in heard(host)


@pytest.mark.parametrize("down", [1, 40, 1000])
def test_bots_are_in_their_places_after_a_restart(world, starter, down):
    ann = tournament_with_bots(world)
    before = entered(ann)
    ann.kill()
    starter.restart_server(down)
    world.run(down)
    ann = world.client("ann", "den")
    world.run(3)
    assert entered(ann) == before
    ready(ann)
    world.run_until(lambda: in_play(ann), 5)


def test_bots_play_on_while_their_host_visits_the_lobby_and_then_wait_for_a_person(world, starter):
    ann = tournament_with_bots(world, "knockout")
    before, room = entered(ann), world.hub.lobby.find("den")
    ask(ann, m.Leave())
    world.run(5)
    assert (len(starter.running), len(room.rounds.in_play)) == (3, 1)
    world.run_until(lambda: not starter.running, 200)
    world.run(600)
    ask(ann, m.Join("den"))
    world.run(2)
    assert entered(ann) == before
    assert not any(each.verdict for each in ann.session.tournament.matches)


@pytest.mark.parametrize("whose", ["room's", "server's"])
def test_a_ban_on_the_address_that_its_bots_share_spares_them(world, starter, whose):
    ann, bob = world.client("ann", "den", address="10.0.0.2"), world.client("bob", "den")
    if whose == "room's":
        ask(ann, m.Kick(bob.session.id, ban=True, address=True))
    else:
        ban(world.folder, "127.0.0.1")
        world.heed_the_operator()
    ask(ann, m.AddBot(1))
    world.run(3)
    assert list(seen(ann, "id")) == ["ann", "Bot 1"]


@pytest.mark.parametrize("after", [0.5, 2 * AWAY_SECONDS])
@pytest.mark.parametrize("which", [0, 1])
def test_a_bot_of_ones_own_that_is_killed_and_started_again_keeps_its_place(world, after, which):
    ann, bob = arrive(world, "ann bob", tournament="round-robin", first_to=9)
    bots = [Bot(world, "Flat", "den") for _ in range(2)]
    world.run(1)
    ready(ann, bob)
    world.run(5)
    before = entered(ann)
    bots[which].kill()
    world.run(after)
    Bot(world, "Flat", "den")
    world.run(1)
    assert sorted(entered(ann)) == sorted(seen(ann, "id")) == ["Flat", "Flat-2", "ann", "bob"]
    assert entered(ann) == before
