"""Solo modes, replays and settings, through a whole client in virtual time."""

import pytest

from tests.support.replays import GOLDEN
from tests.support.stand_ins import choose, go_to
from tests.support.terminal import DOWN, ENTER, ESCAPE, RIGHT, TAB
from tests.support.typist import top_out, wait_for_play, wells_on


def test_a_newcomer_gets_from_the_home_screen_into_a_game_and_sees_the_gap_to_their_best(
    start, tmp_path
):
    bests = tmp_path / "ada" / "bests.json"
    bests.parent.mkdir(parents=True)
    bests.write_text('{"version": 1, "bests": {"marathon": 100000}}')
    game = start()
    game.wait_for("Host a game", "Join a game", "Play a bot", "Solo", "Settings")
    choose(game, "Solo")
    go_to(game, "marathon")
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
def test_the_originals_end_and_offer_another_game(start, mode, panels, ending):
    game = start("--solo", mode, "--seed", "3")
    game.wait_for(*panels)
    assert ("NEXT" in game.text) == (mode == "classic")
    game.wait_until(lambda: game.send(DOWN * 5) or ending in game.text)
    game.wait_for("Play again?")
    game.wait_until(lambda: game.send("y") or ending not in game.text)
    game.wait_for(*panels)


def test_zen_undoes_a_piece_and_restart_deals_the_same_seed_again(start):
    game = start("--solo", "zen", "--seed", "1")
    wait_for_play(game)
    for keys, bottom in (
        (" ", "....OO...."),
        ("u", "." * 10),
        (" ", "....OO...."),
        ("r", "." * 10),
    ):
        game.send(keys)
        game.wait_until(lambda row=bottom: wells_on(game, 0)[0][0] == row)


def test_a_replay_is_sought_stepped_and_taken_over(start):
    viewer = start("--replay", GOLDEN / "modern.twr")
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


def test_a_taken_over_replay_can_be_undone_even_from_its_end(start):
    viewer = start("--replay", GOLDEN / "modern.twr")
    viewer.send(" ", "0", "..", ENTER)
    wait_for_play(viewer)
    stack = wells_on(viewer, 0)[0][:8]
    top_out(viewer, "GAME OVER")
    viewer.wait(1)
    viewer.send("u" * 40)
    wait_for_play(viewer)
    assert "GAME OVER" not in viewer.text
    assert wells_on(viewer, 0)[0][:8] == stack


def test_settings_are_saved_with_the_users_comments_and_work_in_the_trial_well(start, tmp_path):
    config = tmp_path / "ada" / "config.toml"
    config.parent.mkdir()
    config.write_text("# my own\n[handling]\ndas_ms = 100  # quick\n")
    game = start()
    game.wait_for("Host a game")
    game.send(DOWN * 5, ENTER, DOWN, RIGHT, DOWN * 3, ENTER, DOWN * 8, ENTER)
    game.wait_for("Press the key")
    game.send("Q")
    game.wait_until(lambda: 'hold = ["q"]' in config.read_text())
    assert config.read_text().startswith('# my own\n[handling]\ndas_ms = "6.5f"  # quick\n')
    game.send(TAB)
    game.wait_for("Q hold")
    game.send(ESCAPE, ESCAPE, ESCAPE, ESCAPE)
    assert game.ended == [None]


def test_a_finished_game_is_listed_among_the_replays_and_opens(start):
    game = start()
    choose(game, "Solo")
    choose(game, "marathon", seen=False)
    wait_for_play(game)
    top_out(game, "GAME OVER")
    game.wait(1)
    game.send(ESCAPE, ESCAPE, ESCAPE, DOWN, ENTER)
    game.wait_for("Replays", "marathon")
    game.send(ENTER)
    game.wait_for("playing 1x")
