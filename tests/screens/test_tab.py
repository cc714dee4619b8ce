"""A whole client with a tab's surroundings: where it is, and what it speaks of."""

import re

import pytest

from tests.support.bots import Starter
from tests.support.evenings import ask, ready
from tests.support.machine import FINGERPRINT
from tests.support.monkey import Monkeys
from tests.support.rooms import seen
from tests.support.stand_ins import choose
from tests.support.terminal import ENTER, ESCAPE, TAB
from tests.support.typist import top_out, wait_for_play
from tests.support.whole_client import WholeTab
from twinwell_client.invitation import Invitation
from twinwell_client.net.driver import PATIENCE_SECONDS
from twinwell_protocol import messages as m


@pytest.fixture(autouse=True)
def starter(world):
    world.start_server(bots=(made := Starter(world)))
    return made


@pytest.fixture
def visit(world, tmp_path):
    return lambda room="", **link: WholeTab(world, tmp_path / "tab", room, **link)


def on_the_server(world):
    """The room and role of the tab's player, or None if it has none."""
    rooms = [(room, each) for room in world.hub.lobby.rooms.values() for each in room.roster]
    [found] = [(room.name, str(x.role)) for room, x in rooms if x.person.name == "ada"] or [None]
    return found


def in_room(tab):
    tab.wait_for("Room club")


def watching(tab):
    tab.wait_for("Room club")
    tab.send("w")
    tab.wait_for("You are watching")


def in_lobby(tab):
    tab.wait_for("Room club")
    tab.send(ESCAPE)
    tab.wait_for("Lobby")


def in_another_room(tab):
    in_lobby(tab)
    tab.send("j", "attic", ENTER)
    tab.wait_for("Room attic")


def at_home(tab):
    in_lobby(tab)
    tab.send(ESCAPE)
    tab.wait_for("Play a bot")


def in_a_round(tab):
    in_another_room(tab)
    ready(tab.world.client("bob", "attic"))
    tab.send(ENTER)
    wait_for_play(tab, 1)


def at_a_result(tab):
    in_a_round(tab)
    top_out(tab, "YOU LOSE")


def in_a_tournament(tab):
    in_room(tab)
    tab.session.request(m.Configure(m.RoomOptions(tournament="knockout", first_to=2)))
    ready(tab.world.client("bob", "club"))
    tab.send(ENTER)
    wait_for_play(tab, 1)
    top_out(tab, "YOU LOSE")
    tab.wait_for("The match is held for bob")
    tab.send("h", ESCAPE)


def against_a_bot(tab):
    at_home(tab)
    choose(tab, "Play a bot")
    tab.send(ENTER)
    wait_for_play(tab, 1)


SCREENS = {
    in_room: "Room club",
    watching: "You are watching",
    in_lobby: "Lobby",
    in_another_room: "Room attic",
    at_home: "in the room club",
    in_a_round: "bob",
    at_a_result: "Room attic",
    in_a_tournament: "Your match with bob is up",
    against_a_bot: "Bot 1",
}


@pytest.mark.parametrize("mishap", ["reload", "outage", "restart"])
@pytest.mark.parametrize("go", SCREENS)
def test_it_comes_back_to_where_it_was(world, starter, visit, go, mishap):
    go(tab := visit("club"))
    tab.wait(0.1)
    before = on_the_server(world)
    if mishap == "reload":
        tab = tab.reloaded()
    elif mishap == "outage":
        tab.cut(5)
    else:
        starter.restart_server()
    tab.wait(8)
    assert (on_the_server(world), SCREENS[go] in tab.text) == (before, True)
    assert len(starter.running) == (go is against_a_bot)


@pytest.mark.parametrize("link", [("", "main"), ("club", "club"), ("den", "den")])
@pytest.mark.parametrize("watch", [False, True])
@pytest.mark.parametrize("go", [in_room, watching, in_another_room, in_lobby])
def test_a_link_decides_the_room_and_the_role(world, visit, go, link, watch):
    go(tab := visit("club"))
    tab.close()
    tab = visit(link[0], watch=watch)
    tab.wait_for(f"Room {link[1]}", "You are watching" if watch else "not ready")
    assert on_the_server(world) == (link[1], "watching" if watch else "seated")


def test_the_first_link_gives_back_a_seat_in_a_round_wherever_that_is(world, visit):
    in_a_round(tab := visit("club"))
    tab.close()
    tab = visit("")
    tab.wait_until(lambda: tab.session.round and tab.session.round.playing)
    assert on_the_server(world) == ("attic", "seated")


def test_after_a_game_against_a_bot_that_was_reloaded_join_leads_to_the_last_real_room(visit):
    against_a_bot(tab := visit("club"))
    tab = tab.reloaded()
    wait_for_play(tab, 1)
    tab.send(ESCAPE, ENTER)
    choose(tab, "Join a game")
    tab.wait_for("Room club")


def test_a_password_that_is_not_given_leaves_no_seat_in_the_last_room(world, visit):
    world.client("bob", "vault", room_password="sesame")
    in_room(tab := visit("club"))
    tab.close()
    tab = visit("vault")
    tab.wait_for("This room needs a password")
    tab.send(ESCAPE)
    tab.wait_for("Lobby", "vault")
    assert on_the_server(world) is None


@pytest.mark.parametrize("reloads", [False, True])
def test_after_a_long_outage_the_way_back_is_to_the_room_that_was_chosen(world, visit, reloads):
    in_another_room(tab := visit("club"))
    tab.cut(PATIENCE_SECONDS + 20)
    tab.wait_for("Not connected", seconds=100)
    tab.wait(30)
    if reloads:
        tab = tab.reloaded()
    else:
        tab.send(ENTER)
        choose(tab, "Join a game")
    tab.wait_for("Room attic")


def test_on_the_servers_own_machine_it_has_the_servers_invitation(world, visit):
    world.hub.invite(m.Invitation(["10.0.0.2:10420"], FINGERPRINT, "http://10.0.0.2:10420"))
    tab = visit("club", host="127.0.0.1", password="sesame")
    tab.wait_for("I invite")
    tab.send("i")
    link = Invitation.parse(tab.window.clipboard.splitlines()[0])
    assert link.link == f"http://10.0.0.2:10420/club#password=sesame&fingerprint={FINGERPRINT}"


def test_a_loopback_address_is_no_invitation_when_the_server_knows_no_other(visit):
    in_room(tab := visit("club", host="127.0.0.1"))
    assert not re.search(r"127\.0\.0\.1|I invite", tab.text)


def test_an_outsider_is_not_told_the_servers_other_addresses(world):
    world.hub.invite(m.Invitation(["10.0.0.2:10420"], FINGERPRINT))
    assert world.client("bob", address="198.51.100.7").session.invitation is None


@pytest.mark.parametrize("loses", ["both ways", "the echo"])
def test_chat_typed_while_the_link_is_down_is_said_once_it_is_back_and_only_once(
    world, visit, loses
):
    bob, tab = world.client("bob", "club"), visit("club")
    tab.wait_for("Room club")
    tab.cut(6) if loses == "both ways" else tab.stall(6, ["down"])
    tab.send(TAB, "one", ENTER)
    tab.wait_for("No link")
    tab.send("two", ENTER)
    tab.wait_for("Not sent yet: one", "Not sent yet: two")
    tab.wait_for("ada: one", "ada: two")
    tab.wait(5)
    assert [line.text for line in bob.session.chat if line.name] == ["one", "two"]
    tab.send(ESCAPE)
    assert (tab.text.count("ada: one"), tab.session.chat.unsent) == (1, [])


def test_a_line_that_is_refused_is_marked(world, visit):
    bob, tab = world.client("bob", "club"), visit("club")
    tab.wait_for("Room club")
    ask(bob, m.Mute(seen(bob, "id")["ada"]))
    tab.send(TAB, "hello", ENTER)
    tab.wait_for("Not sent: hello")


def test_it_says_why_a_round_went_with_a_restart(starter, visit):
    in_a_round(tab := visit("club"))
    starter.restart_server()
    tab.wait(30)
    assert "The server restarted, so that round is lost" in tab.text


@pytest.mark.parametrize("seed", range(2))
def test_no_screen_speaks_of_terminals_flags_or_files(world, tmp_path, seed):
    def check(text):
        text = re.sub(r"Friends type:.*", "", text, flags=re.DOTALL)
        assert not re.search(
            r"(?i)terminal|\s--[a-z]{2}|tetris-client|config\.toml|Ctrl-[CZ]", text
        )

    monkeys = Monkeys(world, tmp_path, seed, tabs=True, check=check)
    monkeys.run(300)
    assert len(monkeys.seen) > 5


def test_an_outage_leaves_up_what_was_opened_over_a_result(visit):
    at_a_result(tab := visit("club"))
    tab.wait(2)
    tab.send(TAB, "gg")
    tab.cut(5)
    tab.wait(10)
    assert (tab.session.online, "> gg" in tab.text) == (True, True)
