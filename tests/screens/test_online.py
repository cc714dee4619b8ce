"""Whole clients and a server in one process, in memory and virtual time."""

import re

from tests.support.stand_ins import go_to
from tests.support.terminal import DOWN, ENTER, ESCAPE, LEFT, RIGHT, TAB
from tests.support.typist import Typist, top_out, wait_for_play, wells_on
from twinwell_engine import Attacked


def test_two_friends_go_from_the_home_screen_to_a_result(start):
    ada, bob = start(), start(name="bob")
    for each in (ada, bob):
        each.wait_for("Host a game")
        each.send(DOWN, ENTER, "server", ENTER)
    for each in (ada, bob):
        each.wait_for("ada", "bob", "Press Enter")
        each.send(ENTER)
    for each in (ada, bob):
        wait_for_play(each, 1)
    typist = Typist(ada, ada.session.round.header.tracks()[0].well, others=1)
    assert any(isinstance(event, Attacked) for _ in range(200) for event in typist.place())
    bob.wait_for("▌")
    top_out(bob, "YOU LOSE")
    ada.wait_for("YOU WIN", "play again", "rating 1500 → 1605", "you lead 1-0")
    bob.wait_for("YOU LOSE", "play again", "you trail 0-1")
    for each in (ada, bob):
        assert len(list(each.profile.replays.iterdir())) == 1
        assert each.profile.recent.read_text() == "server:10420\n"


def test_a_half_typed_line_of_chat_outlasts_the_round_that_interrupts_it(join):
    ada = join("ada", "--ready")
    ada.wait_for("Tab chat")
    ada.send(TAB, "as I was")
    ada.wait_for("> as I was")
    bob = join("bob", "--ready")
    wait_for_play(bob, 1)
    top_out(bob, "YOU LOSE")
    ada.wait_for("play again")
    ada.send(TAB, " saying", ENTER)
    bob.wait_for("ada: as I was saying")


def test_two_against_two_with_a_late_spectator_who_sees_the_same_wells(join):
    size = {"size": (150, 24)}
    host = join("ada", **size)
    host.wait_for("O options")
    host.send("o")
    go_to(host, "Teams")
    host.send(RIGHT, ENTER)
    host.wait_for("team A")
    players = {"ada": host}
    for name in ("bob", "cyd", "dee"):
        players[name] = join(name, "--ready", **size)
        host.wait_for(f"{name} joined")
    host.send(ENTER)
    for count, each in enumerate(players.values(), 1):
        wait_for_play(each, 3)
        each.send(LEFT * count, " ")

    late = join("eve", **size)
    late.wait_for("NEXT", "Tab chat")

    def same_wells():
        own = [wells_on(each, 3)[0][:3] for each in players.values()]
        seen = [well[:3] for well in wells_on(late, 3)]
        return all(well[0] != "." * 10 for well in own) and seen == own

    late.wait_until(same_wells)
    late.send(TAB, "go team", ENTER)
    players["dee"].wait_for("eve: go team")
    late.send(ESCAPE, RIGHT)
    late.wait_until(lambda: re.match(r".*ada.*0:0\d +bob", late.text))

    top_out(players["bob"], "KO")
    top_out(players["dee"], "YOU LOSE")
    for name, verdict in (("ada", "WIN"), ("bob", "LOSE"), ("cyd", "WIN"), ("dee", "LOSE")):
        players[name].wait_for(f"YOU {verdict}")
    late.wait_for("team A wins")


def test_a_locked_room_is_made_in_the_lobby_and_asks_for_its_password(join):
    ada, bob = join("ada"), join("bob")
    for each in (ada, bob):
        each.wait_for("Esc lobby", "bob")
    ada.send(ESCAPE)
    ada.wait_for("give up your seat")
    ada.send(ENTER)
    bob.wait_for("ada left")
    bob.send(ESCAPE)
    for each in (ada, bob):
        each.wait_for("Lobby")
    ada.send("n", RIGHT)
    go_to(ada, "Password")
    ada.send(ENTER, "sesame", ENTER, DOWN, ENTER)
    ada.wait_for("Room ada's room", "league", "password")
    bob.wait_for("ada's room", "league", "locked")
    bob.wait_for("main ", gone=True)
    bob.send(ENTER)
    bob.wait_for("needs a password")
    bob.send("wrong", ENTER)
    bob.wait_for("not the password")
    bob.send("sesame", ENTER)
    ada.wait_for("bob joined")


def test_the_ladder_and_the_servers_replays_open_from_the_lobby(join):
    ada, bob = join("ada", "--ready"), join("bob", "--ready")
    wait_for_play(bob, 1)
    top_out(bob, "YOU LOSE")
    ada.wait_for("Saved")
    ada.send(ESCAPE)
    ada.wait_for("Esc lobby")
    ada.send(ESCAPE)
    ada.send(ENTER)
    ada.wait_for("Lobby", "1605", "+105", "you lead 1-0")
    ada.send("r")
    ada.wait_for("Replays on this server", "ada, bob")
    ada.send(ENTER)
    ada.wait_for("1st", "2nd", "paused")


def test_the_ladder_shows_no_best_for_a_player_whose_rounds_were_all_short(join):
    ada, bob = join("ada", "--ready"), join("bob", "--ready")
    wait_for_play(bob, 1)
    top_out(bob, "YOU LOSE")
    ada.wait_for("Saved")
    ada.send(ESCAPE, "l")
    ada.wait_for("ada's best in a round of 20 s or more: none yet")


def test_a_room_with_space_shows_the_moves_that_its_rules_have(start):
    ada = start("server/old", "--rules", "classic", size=(120, 35))
    ada.wait_for("How to play", "soft drop", "Garbage:")
    assert "hard drop" not in ada.text
    start("server/new", name="bob", size=(120, 35)).wait_for("How to play", "Space hard drop")
