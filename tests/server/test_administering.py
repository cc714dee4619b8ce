"""The operator's bans and `--standings`, beside a server that is running."""

import json
import re

import pytest

from tests.support.evenings import arrive, ask, beat, open_tournament
from tests.support.processes import run
from twinwell_protocol import messages as m
from twinwell_server.cli.administer import ban, list_bans, unban
from twinwell_server.cli.standings import print_standings
from twinwell_server.errors import StartupError


def noticed(world):
    world.heed_the_operator()
    world.run(1.5)


def test_the_operator_bans_a_player_under_any_name_until_they_lift_it(world, capsys):
    ann, bob = arrive(world, "ann bob")
    ban(world.folder, "BOB")
    noticed(world)
    assert (bob.goodbye.code, ann.goodbye) == ("banned", None)
    world.restart()
    assert world.client("rob", secret=b"bob").goodbye.code == "banned"
    list_bans(world.folder)
    unban(world.folder, "bob")
    noticed(world)
    assert world.client("bob").session.room
    assert capsys.readouterr().out == "Banned BOB.\nBOB\nLifted the ban on bob.\n"


def test_the_operator_bans_an_address(world):
    ban(world.folder, "2001:db8::7")
    noticed(world)
    assert world.client("bob", address="2001:db8::/64").goodbye.code == "banned"
    assert world.client("ann").session.room
    unban(world.folder, "2001:db8::/64")


@pytest.mark.parametrize("command", [ban, unban, lambda *where: print_standings(*where, False)])
def test_a_name_that_nobody_has_is_an_error_that_names_it(world, command):
    with pytest.raises(StartupError, match="'nobody'"):
        command(world.folder, "nobody")


def report(world, capsys):
    print_standings(world.folder, "den", as_json=True)
    found = json.loads(capsys.readouterr().out)
    return found["finished"], [(r["name"], r["place"], r["wins"]) for r in found["standings"]]


def test_a_tournaments_standings_are_there_during_it_and_after_its_room_is_gone(world, capsys):
    _, clients = open_tournament(world, "knockout", 3)
    (a, b, c), (first, second, third) = clients, (client.session.name for client in clients)
    beat(c, b)
    assert report(world, capsys) == (False, [(third, 1, 1), (first, 2, 0), (second, 3, 0)])
    beat(a, c)
    world.history.forget_room("den", world.hub.lobby.find("den").id)
    world.run(0.2)
    assert report(world, capsys) == (True, [(first, 1, 1), (third, 2, 1), (second, 3, 0)])


def test_an_open_rooms_standings_are_its_tally(world, capsys):
    ann, bob, _ = arrive(world, "ann bob queued", first_to=1, seats=2)
    beat(bob, ann)
    ask(ann, m.SetWatching(True))
    assert report(world, capsys) == (True, [("bob", 1, 1), ("ann", 2, 0)])
    print_standings(world.folder, "den", as_json=False)
    assert (
        capsys.readouterr().out == "den: open, final standings\n 1. bob  wins 1\n 2. ann  wins 0\n"
    )


@pytest.mark.parametrize("who", ["10.0.0.0/8", "10.1.2.3/31", "2001:db8::/32"])
def test_a_range_is_refused_as_one(world, who):
    with pytest.raises(StartupError, match="ranges are not taken"):
        ban(world.folder, who)


def test_every_list_can_be_json(world):
    beat(*arrive(world, "ann bob"))
    ban(world.folder, "10.0.0.1/32")

    def listed(what):
        return json.loads(run("tetris-server", "--data-dir", world.folder, what, "--json").stdout)

    winner = {"name": "ann", "rating": 1605, "rounds": 1, "wins": 1, "released": False}
    assert listed("--list-players")[0] == winner
    assert (listed("--list-bans"), listed("--list-claims")) == (["10.0.0.1"], [])


@pytest.mark.parametrize(
    ("program", "flags", "why"),
    [
        ("tetris-server", "--json", "--json goes with --standings"),
        ("tetris-server", "--ban bob --json", "--json cannot go with --ban"),
        (
            "tetris-server",
            "--list-players --list-bans",
            "--list-bans cannot go with --list-players",
        ),
        ("tetris-server", "--invitation --web", "--web cannot go with --invitation"),
        ("tetris-server", "--ban bob --port 5", "--port cannot go with --ban"),
        ("tetris-server", "--web-files here", "--web-files goes with --web"),
        ("tetris-client", "--solo zen --ready", "--ready cannot go with --solo"),
        ("tetris-client", "--replay a.twr --rules retro", "--rules cannot go with --replay"),
    ],
)
def test_a_flag_that_would_do_nothing_is_bad_usage(program, flags, why):
    done = run(program, *flags.split())
    assert (done.returncode, why in done.stderr) == (2, True)


def test_every_command_gives_its_version():
    programs = "tetris-server", "tetris-client", "tetris-bot"
    [said] = {run(program, "--version").stdout for program in programs}
    assert re.fullmatch(r"Twinwell [\d.]+, protocol 1\n", said)
