"""The real client, through real console records."""

import os

import psutil
import pytest

from tests.support.key_scenarios import SCENARIOS, SPRINT, play
from tests.support.processes import PATIENCE
from tests.support.typist import wait_for_play
from tests.windows.console import Console
from twinwell_client.terminal.records import Record

CTRL_C = [Record(ord("C"), 46, 3, down, 8) for down in (True, False)]


def test_every_scenario_of_held_keys_and_a_click(tmp_path):
    with Console(tmp_path, *SPRINT) as game:
        for scenario in SCENARIOS:
            wait_for_play(game)
            game.rests_at(4)
            play(scenario, game)
            game.tap("r")
        game.tap("p")
        game.wait_for("Held keys are on, through the Windows console")
        game.click("go on")
        game.wait_for("Paused", gone=True)
        game.put(*CTRL_C)
        assert game.finish() == 0


@pytest.mark.skipif("LINUX_SERVER" not in os.environ, reason="scripts/test-windows starts one")
def test_a_round_on_a_linux_server(tmp_path):
    def drop():
        game.down("space")
        game.up("space")
        game.tap("x")

    with Console(tmp_path, os.environ["LINUX_SERVER"], "--ready", "--name", "Zoë") as game:
        wait_for_play(game, 1)
        game.wait_until(lambda: "YOU LOSE" in game.text or drop())
        game.wait_for("penguin", "Zoë", "Saved")


def test_quitting_a_game_with_a_bot_leaves_no_process_and_no_folder(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    with Console(tmp_path, "--bot", "1", env={"TEMP": str(temporary)}) as game:
        game.wait_for("Bot 1", seconds=4 * PATIENCE)  # two more Pythons must start
        children = psutil.Process(game.process.pid).children(recursive=True)
        assert list(temporary.iterdir())
        game.put(*CTRL_C * 2)
        assert game.finish() == 0
    assert not psutil.wait_procs(children, 30)[1]
    assert not list(temporary.iterdir())
