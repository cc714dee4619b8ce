"""The result says who played by touch."""

import pytest

from tests.support.terminal import LEFT, RIGHT
from tests.support.typist import top_out, wait_for_play
from twinwell_client.cells.keys import Phase
from twinwell_client.controls.control import Control, Device


def tap(client, name):
    for phase in (Phase.PRESS, Phase.RELEASE):
        client.handle(Control(name, (), phase, name, device=Device.TOUCH))
    client.wait(0.2)


@pytest.mark.parametrize("size", [(80, 24), (40, 30)])
def test_everyone_sees_who_made_most_of_their_moves_by_touch_in_that_round(join, size):
    ada, bob = (join(name, "--ready", size=size) for name in ("ada", "bob"))
    onlooker = join("cyd", "--watch", size=size)
    ada.wait_until(lambda: ada.session.round and ada.session.round.frame(ada.now) > 0)
    bob.send(LEFT, RIGHT)
    tap(bob, "left")
    ada.send(LEFT)
    while ada.session.round.playing:
        tap(ada, "hard_drop")
    for each in (ada, bob, onlooker):
        each.wait_for("ada played by touch")
        assert each.session.round.result.by_touch == [ada.session.round.seat]


def test_the_mark_does_not_outlast_its_round(join):
    ada, bob = (join(name, "--ready") for name in ("ada", "bob"))
    wait_for_play(ada, 1)
    tap(ada, "left")
    top_out(bob, "YOU LOSE")
    bob.wait_for("ada played by touch")
    for each in (ada, bob):
        each.wait(2)
        each.send("\r")
    wait_for_play(ada, 2)
    top_out(bob, "YOU LOSE")
    bob.wait_for("Saved")
    assert "touch" not in bob.text
