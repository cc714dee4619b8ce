"""Today's replays of sprint and dig at any length, given to the release."""

import pytest

from tests.support.wells import KEYS
from twinwell_client.solo.game import SoloGame
from twinwell_client.solo.modes import MODES
from twinwell_protocol.replay import encode_replay
from twinwell_protocol.rounds import Header, Player


@pytest.mark.parametrize(
    ("mode", "lines", "refused"),
    [("sprint", 100, ""), ("dig", 5, ""), ("sprint", 2000, "goal_lines"), ("dig", 100, "dig_more")],
)
def test_the_release_verifies_it_or_names_the_rule_that_it_lacks(
    released, today, tmp_path, mode, lines, refused
):
    header = Header(0, 1, MODES[mode].of_length(lines).rules().to_data(), [Player("ada")])
    game, path = SoloGame(header.tracks()[0], 0, ranked=True), tmp_path / "game.twr"
    for second in range(1, 20):
        game.act(KEYS["!"], second)
    path.write_bytes(encode_replay(game.replay(header, mode)))
    assert today.replay_info(path)["mode"] == mode
    with released.start("tetris-replay", "verify", path) as process:
        _, complaint = process.communicate()
    assert process.returncode == bool(refused)
    assert refused in complaint
