"""The director's link: the wells and the score, with nobody at the keys."""

import re

import pytest

from tests.support.evenings import arrive, beat, open_tournament, ready
from tests.support.fingers import use_a_finger
from tests.support.machine import FINGERPRINT
from tests.support.rooms import play_round, seen
from tests.support.simulation import start_round
from tests.support.stand_ins import choose, stand_ins
from tests.support.terminal import ENTER, ESCAPE
from tests.support.whole_client import WholeClient
from twinwell_client.browser.deck import Deck
from twinwell_client.cli.client import parse_arguments
from twinwell_client.drawing.lettering import large
from twinwell_client.invitation import Invitation
from twinwell_protocol import messages as m


@pytest.fixture
def television(world, tmp_path):
    def start(link="server/den --director", size=(80, 24)):
        return WholeClient(world, tmp_path / "television", *link.split(), size=size)

    return start


def words(client):
    return set(re.findall(r"[A-Za-z][\w-]+", client.text))


def shows_score(client, **wins):
    """Each name stands over its number, in large figures."""
    lines, theme = client.text.split("\n"), client.shell.context.theme
    if words(client) != set(wins):
        return False
    top = next(y for y, line in enumerate(lines) if line.strip())
    for name, won in wins.items():
        middle = lines[top].index(name) + len(name) // 2
        scale = (len([line for line in lines if line.strip()]) - 1) // 5
        drawn = [line.ljust(200)[middle - 8 : middle + 8] for line in lines[top + 2 :: scale][:5]]
        figure = ["".join(text for text, _ in row) for row in large(str(won), "I", theme)]
        lit = [[len(row.replace(" ", "")) for row in rows] for rows in (drawn, figure)]
        if lit[0] != [count * scale for count in lit[1]]:
            return False
    return True


@pytest.mark.parametrize(
    "text",
    [
        "http://h:1/den#director",
        "http://h:1/den#password=a&director",
        "h:1/den --director",
        "see http://h:1/den#director=1&password=a.",
        "tetris-client h:1/den --password a --director",
        "h:1#director",
    ],
)
def test_the_director_is_read_from_a_link_or_a_command_and_written_back(text):
    read = Invitation.parse(text)
    assert read.director
    assert Invitation.parse(read.command) == read
    assert Invitation.parse(read.link)[1:] == read[1:]
    assert not Invitation.parse("http://h:1/director#password=director").director


@pytest.mark.parametrize("flags", ["--director", "h --director --ready", "--solo zen --director"])
def test_flags_that_make_no_sense_with_it_are_refused(flags, capsys):
    with pytest.raises(SystemExit):
        parse_arguments(flags.split())
    assert "--director" in capsys.readouterr().err


def test_it_shows_names_and_the_score_through_a_match_and_nothing_else(world, television):
    screen = television()
    ann, bob = arrive(world, "ann bob", first_to=2)
    screen.wait_until(lambda: shows_score(screen, ann=0, bob=0))
    assert ann.session.is_owner
    assert (ann.session.room.options.first_to, seen(ann, "role")["director"]) == (2, "watching")
    play_round(bob, ann)
    screen.wait_until(lambda: shows_score(screen, ann=0, bob=1))
    start_round(world, [ann, bob])
    ann.send(m.Say("hello"))
    screen.send("?", "\t", ENTER, "w", "d")
    use_a_finger(screen)
    screen.wait(1)
    assert words(screen) - {"HOLD", "NEXT"} == {"ann", "bob"}
    assert re.search("★0.*★1", screen.text, re.DOTALL)
    assert Deck(screen.shell).shown() is None
    beat(bob, ann)
    ann.send(m.Quit())
    screen.wait(60)
    assert shows_score(screen, ann=0, bob=2)
    arrive(world, "cat")
    screen.wait_until(lambda: "cat" in screen.text)


def test_it_leaves_no_identity_and_is_asked_nothing_under_a_players_name(world, television):
    ann, bob = arrive(world, "ann bob")
    play_round(ann, bob)
    screen = television("server/den --director --name ann")
    screen.wait(10)
    assert shows_score(screen, ann=1, bob=0)
    assert {each.name for each in screen.profile.folder.iterdir()}.isdisjoint(
        {"identities", "recent.txt"}
    )


@pytest.mark.parametrize("down", [2, 300])
def test_it_keeps_the_score_while_the_server_is_down_and_then_goes_on(world, television, down):
    ann, bob = arrive(world, "ann bob")
    screen = television()
    play_round(ann, bob)
    start_round(world, [ann, bob])
    screen.wait_for("★1")
    world.at(world.now + down - 0.5, lambda: during.append(shows_score(screen, ann=1, bob=0)))
    during = []
    world.restart(down)
    assert during == [True]
    if down > 100:  # the players have given up
        ann, bob = arrive(world, "ann bob")
    screen.wait(10)
    play_round(ann, bob)
    screen.wait_until(lambda: shows_score(screen, ann=2, bob=0))


def test_it_waits_for_a_server_that_is_not_up_yet_and_does_not_name_it(world, television):
    gateway, world.gateway = world.gateway, None
    screen = television()
    screen.wait_for("Waiting for the server: [hidden]")
    world.gateway = gateway
    arrive(world, "ann")
    screen.wait_until(lambda: words(screen) == {"ann"})


@pytest.mark.parametrize("format", ["knockout", "round-robin", "points"])
def test_it_goes_from_match_to_match_and_ends_on_the_podium(world, television, format):
    screen = television("server --director", size=(110, 35))
    guests = stand_ins(world, 4)
    guests[0].send(m.Configure(m.RoomOptions(tournament=format, first_to=2, rounds=2)))
    ready(*guests)
    screen.wait_until(lambda: screen.session.tournament)
    watched, said = set(), set()
    for _ in range(400):
        screen.wait(1)
        said |= words(screen)
        if (live := screen.session.round) and not live.result and "★" in screen.text:
            watched.add(live.match)
            losers = [each for each in guests if each.round and each.round.seat]
            for guest in losers:
                guest.gives_up()
        if "CHAMPION" in screen.text:
            break
    screen.wait(600)
    assert "CHAMPION" in screen.text
    assert len(watched) >= 2
    assert said.isdisjoint({"Esc", "Enter", "help", "Chat", "PING", "director", "joined"})


def test_it_gets_up_again_if_the_host_enters_it(world, television):
    host, _ = open_tournament(world, "round-robin", 3)
    screen = television()
    screen.wait(1)
    host.send(m.AddEntrant(screen.session.id))
    screen.wait(1)
    assert seen(host, "role")["director"] == "watching"


def test_a_wrong_password_or_a_kick_ends_it_with_the_reason(world, television):
    host = world.client("ann", "den", room_password="sesame")
    host.world.run(1)
    refused = television()
    refused.wait_until(lambda: refused.ended)
    assert refused.ended[0].code == "password"
    screen = television("server/den --director --room-password sesame")
    screen.wait_for("ann")
    host.send(m.Kick(screen.session.id))
    screen.wait_until(lambda: screen.ended)
    assert screen.ended[0].code == "removed"


def test_the_invitation_gives_the_link_and_joining_by_it_opens_the_director(world, join, start):
    world.hub.invite(m.Invitation(["server:10420"], FINGERPRINT))
    ada = join("ada", "--password", "sesame")
    ada.wait_for("I invite")
    ada.send("i", "d")
    assert ada.window.clipboard.startswith("http://server:10420#director=1&password=sesame")
    spare = start(name="spare")
    choose(spare, "Join a game")
    spare.send(Invitation.parse(ada.window.clipboard).command.replace("http://", ""), ENTER)
    spare.wait_until(lambda: words(spare) == {"ada"})
    spare.send(ESCAPE)
    spare.wait_for("Join a game")
    ada.wait_until(lambda: len(ada.session.room.members) == 1)
