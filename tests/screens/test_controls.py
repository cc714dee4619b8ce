"""A source that is no keyboard can do all that one does, by making controls."""

from tests.support.whole_client import WholeClient
from twinwell_client.cells.keys import Key, Phase
from twinwell_client.controls.control import Control
from twinwell_client.solo.modes import MODES

BUTTONS = {
    "south": ("clockwise", "enter"),
    "east": ("", "escape"),
    "left": ("left", "left"),
    "up": ("hard_drop", "up"),
    "down": ("soft_drop", "down"),
    "select": ("", "?"),
}


def send(client, button, phase):
    name, in_menus = BUTTONS[button]
    client.handle(Control(name, (in_menus,), phase, f"pad {button}"))


def tap(client, *buttons):
    for button in buttons:
        send(client, button, Phase.PRESS)
        send(client, button, Phase.RELEASE)
        client.wait(0.05)


def in_a_game(client):
    client.wait_for("NEXT")
    client.wait_for("READY", gone=True)
    return client.shell.stack[-1].game


def test_it_finds_its_way_through_the_menus_plays_and_leaves(world, tmp_path):
    client = WholeClient(world, tmp_path)
    tap(client, "down", "down", "down", "south", "select")
    client.wait_for("Help", seconds=1)
    tap(client, "east")
    client.shell.stack[-1].cursor.index = list(MODES).index("zen")
    tap(client, "south")
    game = in_a_game(client)
    tap(client, "up", "up")
    assert game.track.stats.pieces == 2
    tap(client, "east")
    client.wait_for("Leave the game?", seconds=1)
    tap(client, "south")
    client.wait_for("NEXT", gone=True, seconds=1)


def test_its_held_button_repeats_in_a_terminal_whose_keys_cannot(start):
    client = start("--solo", "zen")
    well = in_a_game(client).well
    send(client, "left", Phase.PRESS)
    client.wait(0.5)
    assert min(x for x, _ in well.piece.cells) == 0
    assert "One move a press" not in client.text


def test_a_control_that_two_sources_hold_lasts_until_both_let_go(start):
    client = start("--solo", "zen")
    client.window.held_keys, well = True, in_a_game(client).well
    send(client, "left", Phase.PRESS)
    client.handle(Key("left"))
    client.handle(Key("left", phase=Phase.RELEASE))
    client.wait(0.5)
    assert min(x for x, _ in well.piece.cells) == 0
    send(client, "left", Phase.RELEASE)
    tap(client, "up")
    client.wait(0.5)
    assert min(x for x, _ in well.piece.cells) >= 3


def test_it_can_close_a_screen_that_waits_for_text_or_a_key(start):
    client = start()
    tap(client, "up", "south", "south")
    client.wait_for("What others see", seconds=1)
    tap(client, "east", *["down"] * 4, "south", "down", "south")
    client.wait_for("Press the key", seconds=1)
    tap(client, "east")
    client.wait_for("Press the key", "What others see", gone=True, seconds=1)
