"""A host in charge of a room, and what a guest can do about it, through whole clients."""

import re

import pytest

from tests.support.stand_ins import choose
from tests.support.terminal import DOWN, ENTER, ESCAPE, RIGHT, TAB
from tests.support.typist import wait_for_play
from twinwell_client.invitation import Invitation
from twinwell_protocol import messages as m


@pytest.fixture
def friends(join):
    """Ada is the host."""
    clients = [join(name) for name in ("ada", "bob", "cyd")]
    for each in clients:
        each.wait_for("Room main", "cyd")
    return clients


def deal_with(client, name, label):
    """From the list of people, and back out of it."""
    choose(client, name)
    choose(client, label)
    client.send(ESCAPE)


def people(client):
    client.send("m")
    choose(client, "People")
    return client


def say(client, text):
    client.send(TAB, text, ENTER, ENTER)


def test_a_ban_is_listed_and_lifted(friends):
    ada, bob, _ = friends
    deal_with(people(ada), "bob", "Ban")
    bob.wait_for("Lobby", "main")
    bob.wait(7)
    bob.send(ENTER)
    bob.wait_for("banned")
    choose(people(ada), "Bans…")
    choose(ada, "bob")
    ada.wait_for("Nobody is banned")
    bob.send(ENTER)
    bob.wait_for("Room main")


def test_someone_who_has_left_can_still_be_banned(friends):
    ada, bob, _ = friends
    bob.session.request(m.Leave())
    people(ada).wait_for("has left")
    deal_with(ada, "bob", "Ban, with their address")
    choose(people(ada), "Bans…")
    ada.wait_for("bob", "and their address")


def test_a_mute_is_for_everyone_and_ignoring_only_for_oneself(friends):
    ada, bob, cyd = friends
    say(bob, "first")
    cyd.wait_for("bob: first")
    deal_with(people(cyd), "bob", "Ignore their chat")
    say(bob, "second")
    ada.wait_for("bob: second")
    assert "bob:" not in cyd.text
    deal_with(people(cyd), "bob", "Stop ignoring")
    deal_with(people(ada), "bob", "Mute")
    say(bob, "third")
    cyd.wait_for("muted")
    deal_with(people(ada), "bob", "Unmute")
    say(bob, "fourth")
    cyd.wait_for("bob: fourth")
    assert "third" not in cyd.text


def test_a_host_who_is_playing_benches_someone_in_the_middle_of_a_round(friends):
    ada, bob, _ = friends
    for each in friends:
        each.send(ENTER)
    wait_for_play(ada, 2)
    ada.send(ESCAPE)
    ada.wait_for("P people")
    ada.send("p")
    deal_with(ada, "bob", "Move to the spectators")
    ada.send("n")
    ada.wait_for("FORFEIT")
    assert ada.session.round.playing
    bob.wait_until(lambda: bob.session.me.role == "watching")


def test_a_guest_reads_the_options_and_cannot_change_them(friends):
    ada, bob, _ = friends
    bob.send("o")
    bob.wait_for("Options of main", "modern")
    bob.send(RIGHT, "r")
    assert "league" not in bob.text
    assert "change" not in bob.text
    ada.send("o", RIGHT, ENTER)
    bob.wait_for("league")


def test_options_are_saved_by_name_reset_used_and_forgotten(friends):
    ada, bob, _ = friends
    ada.send("o", RIGHT, DOWN, RIGHT * 3, "s")
    choose(ada, "Save these as")
    ada.send("Friday", ENTER)
    ada.wait_for("Friday", "league · round-robin")
    ada.send(ESCAPE)
    ada.send("r")
    ada.wait_for("modern", "open")
    ada.send("s")
    choose(ada, "Friday")
    ada.send(ENTER)
    bob.wait_for("league · round-robin")
    ada.send("o", "s")
    ada.wait_for("Friday")
    ada.send(DOWN, "f", ENTER)
    ada.wait_for("Friday", gone=True)


def test_escape_asks_before_it_costs_a_seat_but_not_a_spectator(friends):
    _, bob, cyd = friends
    bob.send(ESCAPE)
    bob.wait_for("give up your seat")
    bob.send(ESCAPE)
    bob.wait_for("give up", gone=True)
    assert bob.session.room
    cyd.send("w")
    cyd.wait_for("You are watching")
    cyd.send(ESCAPE)
    cyd.wait_for("Lobby")


def test_bots_are_offered_only_by_a_server_that_runs_them(friends):
    ada = friends[0]
    for features in ([m.BOTS], []):
        ada.session.features = features
        ada.shell.refresh()
        assert ("add bot" in ada.text) == bool(features)


def test_the_rooms_hints_take_two_lines(friends):
    lines = friends[0].text.splitlines()
    assert "Enter ready" in lines[-2] + lines[-1]


def test_no_item_moves_under_the_cursor_when_its_player_leaves(friends):
    ada, bob, _ = friends
    ada.send(DOWN, "p")
    ada.wait_for("Make host")
    before = ada.text
    bob.session.request(m.Leave())
    ada.wait_until(lambda: ada.session.room.absent)
    assert ada.text == before


def test_the_room_is_given_away_only_after_a_question(join):
    ada, bob = join("ada"), join("bob")
    ada.wait_for("bob")
    ada.send(DOWN, "p")
    choose(ada, "Make host")
    ada.wait_for("Make bob host?")
    ada.wait(1)
    assert ada.session.is_owner
    ada.send("y")
    bob.wait_until(lambda: bob.session.is_owner)


def test_the_form_says_that_a_password_is_set_only_once_it_is_and_invitations_follow(join):
    ada, bob = join("ada"), join("bob")
    ada.wait_for("bob")
    ada.send("o")
    choose(ada, "Password", seen=False)
    ada.send("sesame", ENTER)
    ada.wait_for("to be set", "Not in force until")
    assert not bob.session.room.locked
    ada.send(ENTER)
    ada.wait_for("--room-password sesame")
    bob.wait_for("pass-")
    bob.send("i")
    cy = join("cy", "--room-password", Invitation.parse(bob.window.clipboard).room_password)
    cy.wait_for("Room main")


def test_a_round_from_which_the_rival_is_removed_is_not_shown_as_won(join):
    ada, bob = join("ada", "--ready"), join("bob", "--ready")
    wait_for_play(ada, others=1)
    ada.session.send(m.Kick(bob.session.id))
    ada.wait_for("NO RESULT", "counts for nothing")
    assert "WIN" not in ada.text


def test_a_result_that_waits_for_the_disk_says_all_of_why(world, join):
    (world.folder / "replays").touch()
    ada, bob = join("ada", "--ready"), join("bob", "--ready")
    wait_for_play(ada, others=1)
    bob.session.request(m.Leave())
    ada.wait_for("Not saved")
    shown = " ".join(ada.text.replace("│", " ").split())
    assert re.search(r"Not saved: [a-z ]+\([^)]+\), and will save it once it can", shown)
