"""The mouse, and what fills a large window."""

import shutil

import pytest

from tests.support.replays import GOLDEN
from tests.support.rooms import gather
from tests.support.simulation import start_round
from tests.support.terminal import DOWN, ENTER, ESCAPE
from tests.support.typist import wait_for_play
from twinwell_client.screens.home.backdrop import IDLE_SECONDS
from twinwell_engine import Action
from twinwell_protocol import messages as m

LEFT_BUTTON, RIGHT_BUTTON, DRAG, WHEEL_UP, WHEEL_DOWN = 0, 2, 32, 64, 65


def mouse(client, x, y, button=LEFT_BUTTON):
    client.send(f"\x1b[<{button};{x + 1};{y + 1}M\x1b[<{button & 3};{x + 1};{y + 1}m")


def click(client, text, button=LEFT_BUTTON):
    client.wait_for(text)
    y, line = [(y, line) for y, line in enumerate(client.text.split("\n")) if text in line][-1]
    mouse(client, line.index(text), y, button)


@pytest.mark.parametrize("size", [(80, 24), (120, 35), (200, 55)])
def test_a_game_is_reached_and_left_by_clicks_alone(start, size):
    ada = start(size=size)
    click(ada, "Solo", RIGHT_BUTTON)
    assert "Host a game" in ada.text
    click(ada, "Solo")
    click(ada, "zen")
    wait_for_play(ada) if size == (80, 24) else ada.wait_for("NEXT")
    click(ada, "Esc leave")
    click(ada, "Enter leave")
    click(ada, "? help")
    ada.wait_for("Help")
    mouse(ada, 0, 0)
    click(ada, "Esc back")
    ada.wait_for("Host a game")


def test_a_value_is_chosen_by_one_click_and_changed_by_its_arrows(start):
    ada = start()
    click(ada, "Host a game")
    click(ada, "Browsers may join")
    assert "◄ yes ►" in ada.text
    click(ada, "Who can reach it")
    click(ada, "►")
    assert "◄ the internet ►" in ada.text
    click(ada, "◄")
    click(ada, "◄")
    assert "◄ this computer ►" in ada.text
    assert ada.launcher.servers == []


def test_the_wheel_moves_through_a_list_and_stops_at_its_ends(start):
    ada = start()
    for button, row in (
        (WHEEL_UP, 0),
        (WHEEL_DOWN, 1),
        *[(WHEEL_DOWN, n) for n in (2, 3, 4, 5, 5)],
    ):
        mouse(ada, 5, 5, button)
        assert ada.shell.stack[-1].cursor.index == row


def test_nothing_that_the_mouse_does_plays_a_move(start):
    game = start("--solo", "zen", "--seed", "1")
    wait_for_play(game)
    track = game.shell.stack[-1].game.track
    for text in ("drop", "turn", "hold", "move", "NEXT"):
        for button in (LEFT_BUTTON, DRAG, WHEEL_UP, WHEEL_DOWN):
            click(game, text, button)
    assert track.data == b""


def test_what_shows_from_under_a_question_cannot_answer_it(start):
    game = start("--solo", "zen")
    wait_for_play(game)
    game.send(ESCAPE)
    click(game, "Esc leave")
    assert "Leave the game?" in game.text


def test_a_room_is_chosen_by_one_click_and_joined_by_the_next(start, join):
    join("bob")
    start("server/den", name="cyd")
    ada = join("ada")
    click(ada, "Esc lobby")
    click(ada, "Enter leave")
    ada.wait_for("Lobby", "den", "main")
    lower = max(("den", "main"), key=ada.text.index)
    click(ada, f" {lower}  ")
    assert "Lobby" in ada.text
    click(ada, f" {lower}  ")
    ada.wait_for(f"Room {lower}")


def test_a_click_or_a_drag_on_the_timeline_seeks(start):
    viewer = start("--replay", GOLDEN / "modern.twr", size=(120, 35))
    viewer.send(" ")
    mouse(viewer, 117, 34)
    viewer.wait_for("1st", "2nd")
    mouse(viewer, 2, 34, DRAG)
    assert "0:00 /" in viewer.text


def test_a_wide_window_shows_a_replays_result_and_a_modes_best_beside_the_list(start, tmp_path):
    (tmp_path / "ada" / "replays").mkdir(parents=True)
    shutil.copy(GOLDEN / "modern.twr", tmp_path / "ada" / "replays")
    (tmp_path / "ada" / "bests.json").write_text('{"version": 1, "bests": {"sprint": 6030}}')
    ada = start(size=(120, 35))
    ada.send(DOWN * 4, ENTER)
    ada.wait_for("1st", "2nd", "PPS")
    ada.send(ESCAPE)
    click(ada, "Solo")
    ada.wait_for("Your best: 1:40.50", "▀█  ▄ █ █ █▀█")


def test_the_game_behind_the_menu_stops_when_idle_or_unfocused_and_a_key_wakes_it(start):
    ada = start(depth="256")

    def moves():
        before = ada.text
        ada.wait(3)
        return ada.text != before

    assert moves()
    assert "Host a game" in ada.text
    ada.send("\x1b[O")
    assert not moves()
    ada.send(DOWN)
    assert moves()
    ada.wait(IDLE_SECONDS)
    assert not moves()


@pytest.mark.parametrize("password", ["", "sesame"])
def test_the_lobby_shows_the_wells_of_a_room_unless_it_is_locked(world, start, password):
    players = gather(world, "ann bob")
    players[0].send(m.Configure(m.RoomOptions(), password))
    start_round(world, players)
    players[0].act(Action.HARD_DROP)
    ada = start("server/elsewhere", size=(200, 55))
    ada.wait_for("Esc lobby")
    ada.session.request(m.Leave())
    ada.wait_for("Lobby", "playing")
    ada.session.send(m.AskGlimpse("main"))
    ada.wait(2)
    stacks = [len(well.cells.replace(".", "")) for well in ada.session.glimpse.wells]
    assert stacks == ([] if password else [4, 0])
    assert ada.text.count("╰" + "─" * 20 + "╯") == len(stacks)
    players[1].act(Action.HARD_DROP)
    ada.wait(2)
    assert all(well.cells for well in ada.session.glimpse.wells)
