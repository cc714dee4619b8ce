"""The review and a player's progress, through a whole client in virtual time."""

import json
import re

import pytest

from tests.support.replays import bot_duel
from tests.support.terminal import DOWN, ENTER, ESCAPE, RIGHT, TAB, UP
from tests.support.typist import Typist, top_out, wait_for_play
from twinwell_client.replays.timeline import Timeline
from twinwell_client.review.analysis import Analysis
from twinwell_client.solo.modes import MODES
from twinwell_engine import FPS, Well
from twinwell_protocol.replay import encode_replay


@pytest.fixture(scope="module")
def lost(tmp_path_factory):
    """A beginner's round that reaches the top: its file, and its mistakes."""
    replay = bot_duel("modern,previews=1", 3, (1, 8), (2.0, 3.0), 60 * FPS)
    assert replay.placings[0].place == 2
    path = tmp_path_factory.mktemp("replays") / "lost.twr"
    path.write_bytes(encode_replay(replay))
    return path, Analysis(Timeline(replay), 0).run().mistakes


def lose_a_round(join):
    ada, bob = join("ada", "--ready"), join("bob", "--ready")
    wait_for_play(bob, 1)
    top_out(bob, "YOU LOSE")
    bob.wait_for("V review")
    return ada, bob


def test_one_key_on_a_result_says_how_the_round_was_lost_and_the_next_round_closes_it(join):
    ada, bob = lose_a_round(join)
    bob.send(ENTER, "v")
    bob.wait_for("bob stacked to the top", "You played", "Better", "turning point", "mistakes in")
    assert "Danger: bob" in bob.text
    assert "Danger: ada" in bob.text
    bob.send(TAB)
    bob.wait_for("Review of ada", "no clear mistake")
    ada.wait_for("play again")
    ada.send(ENTER)
    wait_for_play(bob, 1)


def test_enter_plays_on_from_the_chosen_mistake_with_undo(start, lost):
    turn = lost[1][1].turn
    game = start("--replay", lost[0])
    game.wait_for("V review")
    game.send("v")
    game.wait_for("mistakes in", "ann played")
    game.send(DOWN)
    game.wait_for(f"Piece {turn.number}:")
    game.send(ENTER)
    game.wait_for("as ann", "undo")
    well = game.shell.stack[-1].game.well
    assert (tuple(well.stack.kinds), well.piece) == (turn.view.rows, turn.view.piece)
    game.wait_for("READY", gone=True)
    game.wait(0.1)
    game.send(" ")
    assert tuple(well.stack.kinds) != turn.view.rows
    game.send("u")
    assert tuple(game.shell.stack[-1].game.well.stack.kinds) == turn.view.rows
    game.send(ESCAPE, ENTER)
    game.wait_for(f"Piece {turn.number}:")
    game.send(ESCAPE)
    game.wait_for("paused 1x")


def test_findings_show_while_the_rest_is_still_being_judged(start, lost, monkeypatch):
    monkeypatch.setattr("twinwell_client.screens.replays.review._STEP_SECONDS", 0)
    frames, game = [], start("--replay", lost[0])
    game.wait_for("V review")
    show = game.window.show
    game.window.show = lambda picture: [frames.append(str(picture)), show(picture)]
    game.send("v")
    game.wait_for("mistakes in")
    assert any("judging…" in frame and "Better" in frame for frame in frames)


@pytest.mark.parametrize("size", [(80, 23), (80, 24), (110, 34), (130, 45), (200, 60)])
def test_both_pieces_and_every_reason_show_whole_in_any_window(start, lost, size):
    game = start("--replay", lost[0], size=size)
    game.wait_for("V review")
    game.send("v")
    game.wait_for("mistakes in")
    edges = 8 if size[0] > 124 else 0  # of large blocks
    for mistake in lost[1][:8]:
        game.wait_for(mistake.reason.words, f"Piece {mistake.turn.number}:")
        assert len(re.findall(r"==|\[\]|<>|//|\\\\|\(\)|\+\+", game.text)) == 8
        assert game.text.count("___│") >= edges
        game.send(DOWN)


def test_a_solo_game_is_reviewed_from_its_ending(start):
    game = start("--solo", "marathon")
    wait_for_play(game)
    top_out(game, "GAME OVER")
    game.wait(1)
    game.send("v")
    game.wait_for("ada stacked to the top", "You played")
    game.send(ESCAPE)
    game.wait_for("GAME OVER")


def sprint(game, seconds_a_piece):
    wait_for_play(game)
    typist = Typist(game, Well(MODES["sprint"].of_length(8).rules(), 7))
    game.send(RIGHT, "\x1b[D")  # a fault in the first piece
    while not typist.well.ended:
        game.wait(seconds_a_piece)
        running = game.text
        typist.place()
    game.wait_for("FINISHED")
    game.wait(1)
    return running


def gaps_in(text, label):
    return [float(gap) for gap in re.findall(r"[-+]\d+\.\d\d", text.split(label)[1].split("\n")[0])]


def test_a_sprint_races_the_splits_of_the_best_even_one_that_has_only_its_time(start, tmp_path):
    bests = tmp_path / "ada" / "bests.json"
    bests.parent.mkdir()
    bests.write_text('{"version": 1, "bests": {"sprint 8 seed 7": 36000}}')
    game = start("--solo", "sprint", "--lines", "8", "--seed", "7")
    sprint(game, 0.1)
    game.wait_for("New best!", "Keys a piece: ", "by kind")
    assert re.search(r"pieces +[IOTSZJL]#1 ", game.text)
    assert [round(gap / 150) for gap in gaps_in(game.text, "evenly")] == [-1, -2, -3, -4]
    game.send(ENTER)
    assert re.search(r"SPLIT +\+\d", sprint(game, 0.2))
    gaps = gaps_in(game.text, "Against your best")
    assert 0 < gaps[0] < gaps[-1]
    assert f"{gaps[-1]:+.2f} s on your best" in game.text
    assert json.loads(bests.read_text()).keys() == {"version", "bests"}


def open_progress(start, name):
    game = start(name=name)
    game.wait_for("Solo")
    game.send(DOWN * 3, ENTER, UP, ENTER)
    game.wait_for("Progress")
    return game


def test_progress_charts_versus_rounds_and_keeps_old_bests(join, start):
    _, bob = lose_a_round(join)
    bob.profile.bests.write_text('{"version": 1, "bests": {"sprint": 3630}}')
    game = open_progress(start, "bob")
    game.wait_for("versus", "1 game since", "0 won", "Length of round", "Speed", "Attack", "█")
    game.send(RIGHT)
    game.wait_for("sprint", "best 1:00.50")


def test_progress_with_no_games_or_a_damaged_file_says_so(start):
    game = open_progress(start, "ada")
    game.wait_for("No games yet")
    game.profile.results.write_text("{")
    open_progress(start, "ada").wait_for("damaged")
