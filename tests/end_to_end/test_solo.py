"""Solo modes and the replay viewer, through the real client."""

import json

import pytest

from tests.support.processes import run
from tests.support.terminal import CTRL_C, Terminal
from tests.support.typist import PLAIN, Typist, wait_for_play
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
    assert (
        round(json.loads(bests.read_text())["bests"][f"{mode} seed 7"] / 60, 2) == info["seconds"]
    )
    assert info["players"][0]["lines"] == typist.well.lines
    assert run("tetris-replay", "verify", replay).returncode == 0
