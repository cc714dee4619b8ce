"""The release meets a brawl, and today's client meets a server that has none."""

from tests.support.replays import GOLDEN
from tests.support.terminal import DOWN, LEFT, RIGHT


def test_the_release_names_the_rule_that_it_lacks(released, today, server):
    with today.client(server.address, "--name=new", "--rules=brawl") as new:
        new.wait_for("Room main", "brawl")
        with released.client(server.address, "--name=old") as old:
            status, said = old.finish()
    assert status == 1
    assert "brawl_seconds" in said
    with released.start("tetris-replay", "verify", GOLDEN / "brawl.twr") as process:
        assert "brawl_seconds" in process.communicate()[1]


def test_a_released_server_is_offered_no_brawl_and_no_tournament(released, today, tmp_path):
    with released.server(tmp_path) as server, today.client(server.address) as ada:
        ada.wait_for("O options")
        ada.send("o", LEFT, DOWN, RIGHT * 3)
        ada.wait_for("classic", "◄ winner-stays ►")
        assert "saved options" not in ada.text
