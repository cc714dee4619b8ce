"""A match as its players see it, from the flags to the summary, and the season afterwards."""

import errno
from pathlib import Path

import pytest

from tests.support.evenings import beat, ready
from tests.support.machine import FINGERPRINT
from tests.support.terminal import DOWN, ENTER, ESCAPE, LEFT, TAB
from twinwell_client.cli.client import parse_arguments
from twinwell_protocol import messages as m


def win(winner, loser):
    for each in (winner, loser):
        each.wait_until(lambda each=each: (live := each.session.round) and live.playing)
    winner.wait(3.5)
    winner.send(" ")
    loser.send(" " * 20)
    winner.wait_until(lambda: winner.session.round.saved)
    winner.wait(1.2)


@pytest.fixture
def duel(world, join):
    world.hub.people.features.append(m.PAGE)
    page = "https://play.example.org"
    world.hub.invite(m.Invitation([page, "10.0.0.2:10420"], FINGERPRINT, page))
    return join("ada", "--first-to", 2, "--win-by", 2, "--ready"), join("bob", "--ready")


def test_a_match_needs_no_key_until_its_summary_which_stays(duel):
    ada, bob = duel
    win(ada, bob)
    bob.wait_for("bob  0-1  ada", "MATCH POINT  for ada", "Next round in 4", seconds=0.1)
    win(bob, ada)
    assert "MATCH POINT" not in ada.text  # it takes a lead of two
    win(ada, bob)
    ada.wait_for("MATCH PT", "★2", "★1", "VS ")
    win(ada, bob)
    ada.wait(600)
    ada.wait_for("ada beat bob 3-1", "YOU WIN", "first to 2, win by 2", "APM", "2 bob ")
    bob.wait_for("ada beat bob 3-1", "YOU LOSE")

    bob.send("c")
    line, _, figures, link = bob.window.clipboard.splitlines()
    assert line == "ada beat bob 3-1 (main · first to 2, win by 2)"
    assert figures.startswith("bob: 0.0 APM, ")
    key, id = bob.session.room.results_key, bob.session.round.result.match
    assert link == f"https://play.example.org/results/{key}/match/{id}"

    ada.send(DOWN, "r")
    ada.wait_until(lambda: type(ada.shell.stack[-1]).__name__ == "Viewer")
    assert [each.place for each in ada.shell.stack[-1]._timeline.replay.placings] == [2, 1]
    ada.send(ESCAPE)
    ada.send(ENTER)
    ada.wait_for("Last match: ada 3, bob 1", "Waiting for bob")


def test_a_review_from_the_summary_names_the_habit_that_cost_most_in_the_match(duel):
    ada, bob = duel
    win(ada, bob)
    win(ada, bob)
    bob.wait_for("ada beat bob 2-0")
    bob.send("v")
    bob.wait_for("Review of bob", "Costliest in the match: ", " in 2 rounds.")
    bob.send(TAB)
    bob.wait_for("Review of ada", "no clear mistake in the match's 2 rounds")


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(b"torn")])
def test_a_review_does_without_another_round_that_is_lost(duel, tmp_path, spoil):
    ada, bob = duel
    win(ada, bob)
    win(ada, bob)
    bob.wait_for("ada beat bob 2-0")
    spoil(max((tmp_path / "server").rglob("*.twr")))
    bob.send("v")
    bob.wait_for("Review of bob", "mistakes in")


@pytest.mark.parametrize("keys", ["h", "r"])
def test_one_key_holds_it_as_does_looking_back_but_enter_never(duel, keys):
    ada, bob = duel
    win(ada, bob)
    ada.send(ENTER)
    bob.send(keys)
    ada.wait(60)
    ada.wait_for("The match is held for bob.")
    bob.send(ESCAPE if keys == "r" else "")
    bob.send(ENTER)
    ada.wait_for("MATCH PT", seconds=1)


def test_the_room_says_whose_lost_link_the_match_is_held_for(duel):
    ada, bob = duel
    win(ada, bob)
    bob.kill()
    ada.send(ESCAPE)
    ada.wait(30)
    ada.wait_for("Room main", "The match is held for bob (no link).")


def test_a_losers_summary_stays_while_others_play_and_an_onlookers_gives_way(world, join):
    ada = join("ada", "--format", "winner-stays", "--first-to", 1, "--ready")
    bob, cy, eve = join("bob", "--ready"), join("cy"), join("eve", "--watch")
    win(ada, bob)
    eve.wait_for("ada beat bob 1-0")
    ada.send(ENTER)
    cy.send(ENTER)
    eve.wait_for("HOLD")
    assert "ada beat bob 1-0" in bob.text
    bob.send(ESCAPE)
    bob.wait_for("HOLD")


def test_a_second_window_wins_as_its_player(join):
    bob = join("bob", "--first-to", 1, "--ready")
    join("ada", "--watch")
    window = join("ada", "--ready")
    assert window.session.name == "ada-2"
    win(window, bob)
    window.wait_for("ada beat bob 1-0", "YOU WIN")


def test_a_summary_follows_a_correction(join):
    ada, bob = join("ada", "--format", "knockout", "--ready"), join("bob", "--ready")
    win(bob, ada)
    bob.wait_for("bob beat ada 1-0", "YOU WIN")
    ada.session.send(m.AwardMatch(0, ada.session.entrant))
    bob.wait_for("ada beat bob 0-1 by the host's award", "YOU LOSE")


def test_a_summary_has_the_score_while_the_disk_is_full_and_the_rest_after(join, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    ada, bob = join("ada", "--first-to", 2, "--ready"), join("bob", "--ready")
    win(ada, bob)
    with monkeypatch.context() as patch:
        patch.setattr("twinwell_server.history.rounds.write_whole", fail)
        win(ada, bob)
        ada.wait_for("ada 2, bob 0", "Not saved")
    ada.wait_for("ada beat bob 2-0", "Saved on the server")


def test_points_are_shown_between_rounds_and_in_play(join):
    ada, bob = join("ada", "--format", "points", "--ready"), join("bob", "--ready")
    win(ada, bob)
    ada.wait_for("Pts", "1st ada                 2", "2nd bob                 1")
    ada.wait_for("★2", "★1")


def test_a_podium_is_copied_with_its_link(world, join):
    world.hub.people.features.append(m.PAGE)
    ada, bob = join("ada", "--format", "knockout", "--ready"), join("bob", "--ready")
    win(ada, bob)
    ada.send(ENTER)
    ada.wait_for("CHAMPION")
    ada.send("c")
    key, id = ada.session.room.results_key, ada.session.tournament.id
    assert ada.window.clipboard.endswith(f"\nhttp://server:10420/results/{key}/tournament/{id}")


def test_a_server_with_no_pages_gives_the_text_alone(join):
    ada, bob = join("ada", "--first-to", 1, "--ready"), join("bob", "--ready")
    win(ada, bob)
    ada.send("c")
    assert ada.window.clipboard.endswith(" VS")


def test_the_season_leads_to_players_matches_and_earlier_seasons(world, join):
    ann, bob = (world.client(x, "den", options=m.RoomOptions(first_to=1)) for x in ("ann", "bob"))
    ready(ann, bob)
    beat(ann, bob)
    world.history._open().seasons.start("Spring", 1_900_000_000)
    ada = join("ada")
    ada.send("e")
    ada.wait_for("Spring: table", "Nothing yet")
    ada.send(LEFT)
    ada.wait_for("Season 1: table", "1 ann", "1-0")
    ada.send(DOWN, ENTER)
    ada.wait_for("2nd in Season 1 · matches 0-1", "Trend", "Rivals", "ann")
    ada.send(ESCAPE)
    for view, text in (("head to head", "ann v bob"), ("records", "in a row"), ("matches", "beat")):
        ada.send("v")
        ada.wait_for(f"Season 1: {view}", text)
    ada.send(ENTER)
    ada.wait_for("ann beat bob 1-0", "By round")


@pytest.mark.parametrize("flags", [[], ["--first-to", "0"], ["--format", "points"]])
def test_win_by_is_refused_where_it_would_do_nothing(flags, capsys):
    with pytest.raises(SystemExit):
        parse_arguments(["server", "--win-by", "2", *flags])
    assert "--win-by goes with --first-to" in capsys.readouterr().err
