"""A tournament through whole clients: the bracket, the call, corrections and the podium."""

import re
from random import Random

import pytest

from tests.support.stand_ins import choose, stand_ins
from tests.support.terminal import DOWN, ENTER, ESCAPE, LEFT, RIGHT, TAB, UP
from tests.support.typist import top_out, wait_for_play
from twinwell_protocol import messages as m


class _InOrder(Random):
    """So that entrants of equal rating are seeded as they arrived."""

    def sample(self, items, count):
        return items[:count]


@pytest.fixture
def evening(world, join):
    """Starts a tournament. The whole clients come first, and the first of them is its host."""
    world.start_server(random=_InOrder(0))

    def start(format, names, others=0, *, seats=None, size=(80, 24), **options):
        clients = []
        for name in names.split():
            clients.append(join(name, size=size))
            clients[-1].wait_for("Room main")
            if seats is not None and name not in seats:
                clients[-1].send("w")
        clients[0].session.send(m.Configure(m.RoomOptions(tournament=format, **options)))
        clients[0].wait_for(format)
        rest = stand_ins(world, others)
        for each in (*clients, *rest):
            each.session.send(m.SetReady(True))
        clients[0].wait_until(lambda: all(x.session.tournament for x in (*clients, *rest)))
        return *clients, rest

    return start


def lose(client):
    wait_for_play(client, len(client.session.round.tracks) - 1)
    top_out(client, "YOU LOSE")


def correct(host, *labels):
    host.send("h")
    for label in labels:
        choose(host, label)


def test_a_match_with_no_first_to_is_shown_as_first_to_one(evening):
    ada, _ = evening("knockout", "ada", others=1, size=(200, 55))
    ada.wait_for("First to 1 ")


def test_a_loss_can_be_reviewed_after_its_result_has_given_way_to_the_bracket(evening):
    ada, _ = evening("knockout", "ada", others=3)
    lose(ada)
    ada.wait(11)
    ada.send(ESCAPE)
    ada.wait_for("Semi-finals")
    ada.send("m")
    choose(ada, "Review your last round")
    ada.wait_for("Review of ada")


def test_a_knockout_goes_from_the_form_to_the_podium_and_into_the_past(join):
    ada, bob = join("ada"), join("bob")
    ada.wait_for("O options", "bob")
    ada.send("o", DOWN, RIGHT * 4, DOWN, RIGHT)
    ada.wait_for("knockout")
    choose(ada, "Players…")
    ada.wait_for("Seeding", "Seconds to ready")
    assert "Seats" not in ada.text
    ada.send(DOWN, ENTER)
    for each in (ada, bob):
        each.wait_for("knockout · first to 2")
        each.send(ENTER)
    lose(bob)
    ada.wait_for("held for you", "Your match with bob is up. Press Enter within")
    ada.send(ENTER)
    lose(bob)
    for each in (ada, bob):
        each.wait_for("ada beat bob 2-0", "Enter go on")
        each.send(ENTER)
        each.wait_for("CHAMPION", "1st", "2nd", "1-0")
    bob.send("c")
    bob.wait_for("final standings")
    assert " 1. ada  matches 1-0, rounds 2-0\n 2. bob" in bob.window.clipboard
    bob.send(ESCAPE)
    bob.send(ENTER)
    bob.wait_for("Press Enter when you are ready")
    bob.send("m")
    choose(bob, "The last podium")
    bob.wait_for("CHAMPION")

    cyd = join("cyd")
    cyd.wait_for("Press Enter when you are ready")
    cyd.send("m")
    choose(cyd, "Past tournaments")
    choose(cyd, "main: ada, bob")
    cyd.wait_for("CHAMPION")
    cyd.send("v")
    cyd.wait_until(lambda: re.search(r"Final.*ada +2.*bob +0", cyd.text, re.DOTALL))
    cyd.send("r")
    choose(cyd, "ada, bob")
    cyd.wait_for("NEXT", "Space")


def test_a_spectator_watches_any_match_switches_and_goes_back(evening):
    eve, _ = evening("knockout", "eve", 4, seats=[])
    eve.wait_for("Semi-finals", "Final", "live", "You are watching")
    eve.send("n", ENTER)
    eve.wait_for("NEXT", "↑ ↓ match")
    first = eve.session.round
    eve.send(DOWN)
    eve.wait_until(lambda: eve.session.round not in (None, first))
    eve.wait_for("NEXT", *(player.name for player in eve.session.round.header.players))
    assert not any(player.name in eve.text.splitlines()[0] for player in first.header.players)
    eve.send(ESCAPE)
    eve.wait_for("Semi-finals")
    assert eve.session.round is None


def test_the_director_goes_on_to_the_next_match_until_it_is_left(evening):
    eve, rest = evening("knockout", "eve", 4, seats=[])
    eve.wait_for("Semi-finals", "live")
    eve.send("n", ENTER)
    eve.wait_for("D director")
    eve.send("d")
    first = eve.session.round
    loser = next(each for each in rest if each.session.name == first.header.players[0].name)
    loser.gives_up()
    eve.wait_for("Semi-finals")
    eve.wait_for("NEXT", "D by hand", seconds=7)
    assert eve.session.round.match != first.match
    eve.send(ESCAPE)
    eve.wait(10)
    assert "Semi-finals" in eve.text


@pytest.mark.parametrize("keys", ["s", TAB, "u", ENTER], ids=["settings", "chat", "warm", "watch"])
def test_a_call_is_seen_and_heard_from_any_screen(evening, keys):
    ada, (_, loser) = evening("knockout", "ada", 2)  # the first seed has the bye
    ada.wait_for("You will be called", "live")
    ada.send(keys)
    ada.wait(1)
    written = []
    ada.window.write = written.append
    loser.gives_up()
    ada.wait_for("Your match with p0 is up", "within 2:00")
    assert "\a" in written
    ada.wait_for("within 1:55")
    if keys in ("s", TAB):
        ada.send(ESCAPE)
    ada.wait_for("Semi-finals", "Press Enter within")
    ada.send(ENTER)
    wait_for_play(ada, 1)


def test_a_no_show_forfeits_at_a_time_that_the_host_can_extend(evening):
    ada, bob, _ = evening("knockout", "ada bob", first_to=2, call_seconds=20)
    lose(bob)
    bob.wait_for("H hold the match")
    bob.send("h")
    ada.send(ENTER)
    ada.send(ESCAPE)
    ada.wait_for("Waiting for bob", "called 0:1")
    correct(ada, "Give them 2 more minutes")
    bob.wait_for("within 2:1")
    bob.wait_for("within 0:01", seconds=140)
    ada.wait_for("ada beat bob 1-0 by a no-show")
    ada.send(ENTER)
    ada.wait_for("CHAMPION")
    ada.send("v")
    ada.wait_for("ada won (no-show)")


def test_the_host_awards_undoes_replays_adds_withdraws_and_ends(evening, join):
    eve, _ = evening("knockout", "eve", 3, seats=[])
    eve.wait_for("Semi-finals: p1 0-0 p2")
    late = join("late")
    late.wait_for("The host can add you")
    late.send("h")
    late.wait_for("Only the host")
    correct(eve, "Add a late arrival", "late")
    late.wait_for("Your match with p0 is up")
    correct(eve, "Award it to p2")
    eve.wait_for("The host awarded")
    eve.wait_until(lambda: eve.session.tournament.matches[1].winner == 2)
    correct(eve, "Undo the newest result")
    eve.wait_for("The host undid", "p1 0-0 p2")
    correct(eve, "Play it again")
    eve.wait_for("played again")
    correct(eve, "Withdraw someone", "late")
    late.wait_for("You are withdrawn")
    correct(eve, "End the tournament")
    eve.send(ENTER)
    late.wait_for("CHAMPION")


def test_a_round_that_is_called_off_gives_no_verdict_and_no_replay(evening):
    eve, ada, _ = evening("knockout", "eve ada", 1, seats=["ada"])
    wait_for_play(ada, 1)
    correct(eve, "Play it again")
    ada.wait_for("CALLED OFF", "The host has called")
    assert not re.search("YOU|DRAW", ada.text)
    ada.wait_for("Final", "Press Enter within")
    assert not ada.profile.replays.exists()


def test_escape_asks_an_entrant_who_may_also_withdraw(evening):
    ada, _ = evening("knockout", "ada", 2)
    ada.wait_for("You will be called")
    ada.send(ESCAPE)
    ada.wait_for("forfeit any match")
    ada.send("n", "m")
    choose(ada, "Withdraw from")
    ada.send(ENTER)
    ada.wait_for("You are withdrawn")
    ada.send(ESCAPE)
    ada.wait_for("Lobby", "knockout · ")


def test_a_tournament_for_points_shows_each_rounds_points(evening):
    ada, (first, _) = evening("points", "ada", 2, rounds=2)
    wait_for_play(ada, 2)
    top_out(ada, "KO")
    ada.wait_for("Esc back")
    ada.send(ESCAPE)
    ada.wait_for("Points", "► playing")
    first.gives_up()
    ada.wait_for("+3", "+2", "+1")
    wait_for_play(ada, 2)


def test_the_bracket_comes_back_by_itself_after_the_server_is_killed(evening, world):
    ada, _ = evening("double-knockout", "ada", 4)
    ada.wait_for("Winners 1", "You will be called")
    world.restart()
    ada.wait_for("No link")
    ada.wait_for("No link", gone=True)
    ada.wait_for("Winners 1", "You will be called", "live")


@pytest.mark.parametrize("format", ["knockout", "double-knockout", "round-robin"])
@pytest.mark.parametrize("entrants", [2, 5, 12])
def test_the_arrows_reach_every_match_and_show_it(evening, format, entrants):
    eve, _ = evening(format, "eve", entrants, seats=[])
    eve.wait_for("entrants")
    eve.send("v" * (format == "round-robin"))
    board = eve.shell.stack[-1]
    to_try, reached = [board.chosen.id], set()
    while to_try:
        reached.add(start := to_try.pop())
        for key in (LEFT, RIGHT, UP, DOWN):
            board.picked = start
            eve.send(key)
            if board.chosen.id not in (*reached, *to_try):
                to_try.append(board.chosen.id)
                sheet = "\n".join(eve.text.splitlines()[2:-6])
                known = (who for who in board.chosen.players if who is not None)
                assert all(board.tournament.entrants[who].name in sheet for who in known)
    assert reached == {x.id for x in eve.session.tournament.matches if x.verdict != "bye"}


def test_a_click_chooses_a_match_and_a_second_watches_it(evening):
    eve, _ = evening("knockout", "eve", 4, seats=[], size=(200, 55))
    eve.wait_for("Now", "Standings", "p1 0-0 p2")
    y, line = next(
        (y, line) for y, line in enumerate(eve.text.split("\n")) if "2 p1 " in line[:150]
    )
    for expected in ("Semi-finals: p1 0-0 p2", "NEXT"):
        eve.send(f"\x1b[<0;{line.index('p1') + 1};{y + 1}M")
        eve.wait_for(expected)
    assert {player.name for player in eve.session.round.header.players} == {"p1", "p2"}


def test_a_spare_screen_left_to_the_director_shows_every_match_and_the_podium(evening):
    eve, rest = evening("knockout", "eve", 3, seats=[])
    eve.wait_for("D director")
    eve.send("d")
    for loser in (rest[2], rest[1]):
        eve.wait_until(lambda: "NEXT" in eve.text and not eve.session.round.result)
        eve.wait(4)
        loser.gives_up()
        eve.wait_for("wins")
        eve.wait_for("3 entrants")
    eve.wait_for("CHAMPION")


def test_a_stand_in_sees_whose_room_it_is(join):
    ada, bob = join("ada"), join("bob")
    bob.wait_for("Room main", "ada")
    assert "ada's room" not in bob.text
    ada.session.request(m.Leave())
    bob.wait_for("ada's room", "★ bob")
