"""Solo modes and the replay viewer, through the real client."""

import json

import pytest

from tests.support.processes import run
from tests.support.replays import GOLDEN
from tests.support.terminal import CTRL_C, DOWN, ENTER, ESCAPE, Terminal
from tests.support.typist import PLAIN, Typist, top_out, wait_for_play, wells_on
from twinwell_client.solo.modes import MODES
from twinwell_engine import Well


@pytest.mark.parametrize("mode", ["sprint", "dig"])
def test_a_race_is_played_to_the_finish_and_kept_as_a_best_and_a_replay(mode, home):
    with Terminal("--solo", mode, "--seed", "7", env=PLAIN) as game:
        wait_for_play(game)
        typist = Typist(game, Well(MODES[mode].rules(), 7), level=7)
        for _ in range(300):
            if not typist.well.ended:
                typist.place()
        game.wait_for("FINISHED", "New best!", "Finesse faults", "--seed 7")
        game.send(CTRL_C)
        game.finish()
    [bests], [replay] = home.rglob("bests.json"), home.rglob("*.twr")
    info = json.loads(run("tetris-replay", "info", "--json", replay).stdout)
    assert round(json.loads(bests.read_text())["bests"][mode] / 60, 2) == info["seconds"]
    assert info["players"][0]["lines"] == typist.well.lines
    assert run("tetris-replay", "verify", replay).returncode == 0


def test_a_newcomer_gets_from_the_home_screen_into_a_game_and_sees_the_gap_to_their_best(home):
    bests = home / ".local/share/twinwell/bests.json"
    bests.parent.mkdir(parents=True)
    bests.write_text('{"version": 1, "bests": {"marathon": 100000}}')
    with Terminal(env=PLAIN) as game:
        game.wait_for("Host a game", "Join a game", "Play a bot", "Solo", "Settings")
        game.send(DOWN * 3, ENTER, DOWN)
        game.wait_for("Your best: 100,000 points")
        game.send(ENTER)
        wait_for_play(game)
        top_out(game, "GAME OVER")
        game.wait_for("-99,", "on your best of 100,000 points")


@pytest.mark.parametrize(
    ("mode", "panels", "ending"),
    [
        ("retro", ["Point=0"], "GAME OVER"),
        ("classic", ["TIME", "NEXT", "LEVEL", "LINE"], "GameOver"),
    ],
)
def test_the_originals_end_and_offer_another_game(mode, panels, ending):
    with Terminal("--solo", mode, "--seed", "3") as game:
        game.wait_for(*panels)
        assert ("NEXT" in game.text) == (mode == "classic")
        game.wait_until(lambda: game.send(DOWN * 5) or ending in game.text)
        game.wait_for("Play again?")
        game.wait_until(lambda: game.send("y") or ending not in game.text)
        game.wait_for(*panels)


def test_zen_undoes_a_piece_and_restart_deals_the_same_seed_again():
    with Terminal("--solo", "zen", "--seed", "1", env=PLAIN) as game:
        wait_for_play(game)
        for keys, bottom in (
            (" ", "....OO...."),
            ("u", "." * 10),
            (" ", "....OO...."),
            ("r", "." * 10),
        ):
            game.send(keys)
            game.wait_until(lambda row=bottom: wells_on(game, 0)[0][0] == row)


def test_a_replay_is_sought_stepped_and_taken_over():
    with Terminal("--replay", GOLDEN / "modern.twr", env=PLAIN) as viewer:
        viewer.wait_for("ann", "bob", "playing 1x")
        viewer.send(" ", "\x1b[F")
        viewer.wait_for("1st", "2nd")
        viewer.send("0", "..")
        viewer.wait_until(lambda: len("".join(wells_on(viewer, 1)[0][:8]).replace(".", "")) == 8)
        stack = wells_on(viewer, 1)[0][:8]
        viewer.send(ENTER)
        viewer.wait_for("as ann")
        wait_for_play(viewer)
        assert wells_on(viewer, 0)[0][:8] == stack
        top_out(viewer, "GAME OVER")
        viewer.wait_until(lambda: "GAME OVER" not in viewer.text or viewer.send(ESCAPE))
