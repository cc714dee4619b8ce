"""Every source of held keys through the same scenarios, and what the player is told of it."""

import pytest

from tests.support import keyboards
from tests.support.key_scenarios import SCENARIOS, SPRINT, play
from tests.support.stand_ins import choose
from tests.support.terminal import CTRL_C, DOWN, ENTER, ESCAPE, LEFT, UP
from tests.support.typist import columns_of_piece, wait_for_play
from twinwell_protocol.messages import PAGE

every_source = pytest.mark.parametrize("source", keyboards.SOURCES, ids=lambda each: each.__name__)


@pytest.fixture
def playing(start):
    def playing(source):
        hands = source(start(*SPRINT))
        wait_for_play(hands.client)
        return hands

    return playing


def pieces(client):
    return client.shell.stack[-1].game.track.stats.pieces


@every_source
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_piece_goes_where_the_keys_say(playing, source, scenario):
    play(scenario, playing(source), held_keys=source.held_keys)


@every_source
def test_a_held_space_drops_one_piece_and_each_tap_drops_another(playing, source):
    hands = playing(source)
    hands.down("space")
    hands.client.wait(3)
    hands.up("space")
    assert pieces(hands.client) == 1
    for _ in range(3):
        hands.client.wait(0.2)
        hands.tap("space")
    hands.tap("left")
    assert pieces(hands.client) == 4


@pytest.mark.parametrize("source", [keyboards.PolledInVain, keyboards.ConsoleWithMadeUpReleases])
def test_a_source_that_never_sees_a_key_held_is_not_announced_and_is_given_up(playing, source):
    hands = playing(source)
    hands.tap("p")
    hands.client.wait_for("Held keys should work")
    for _ in range(10):
        hands.tap("x")
    hands.client.wait_for("One move a key press")


def test_the_system_is_asked_only_about_moves_and_only_while_they_are_down(start):
    hands = keyboards.Polled(start())
    hands.client.send(UP, ENTER, ENTER)
    for key in ("x", "left", "space", "enter"):  # into the name
        hands.tap(key)
    hands.client.send("\t")
    hands.keys_down.add("c")  # in another window
    hands.tap("k")
    assert hands.asked == []
    hands.tap("left")
    asked = hands.asked[:]
    hands.client.wait(1)
    assert (set(asked), hands.asked) == ({"left"}, asked)


def test_a_repeat_that_arrives_after_the_release_was_seen_is_not_a_press(playing):
    hands = playing(keyboards.Polled)
    hands.down("space")
    hands.client.wait(0.7)
    hands.up("space")
    hands.send("space", "repeat")
    hands.client.wait(1)
    assert pieces(hands.client) == 1


def test_win32_input_mode_is_switched_once_each_way(playing):
    hands = playing(keyboards.Win32Input)
    hands.tap("left")
    hands.keyboard.leave()
    assert [each for each in hands.written if "9001" in each] == ["\x1b[?9001h", "\x1b[?9001l"]


def test_the_key_tester_shows_the_source_and_each_press_and_release(start):
    hands = keyboards.Polled(client := start())
    client.send(UP, ENTER, "k")
    hands.down("left")
    client.wait_for("Source: the system", "Down: ←", "press", "Move left")
    client.wait(0.07)
    hands.up("left")
    client.wait_for("release", "held for 10", " ms = 6", "Held keys are on")
    assert "Down: ←" not in client.text


def test_a_player_with_taps_is_told_once_what_gives_more(start):
    for told in (True, False):
        game = start(*SPRINT)
        game.send(LEFT)
        game.wait(0.1)
        assert ("browser" in game.text) == told


def test_the_advice_gives_the_link_of_a_server_that_has_the_page(world, join):
    world.hub.people.features.append(PAGE)
    ada, _ = join("ada", "--ready"), join("bob", "--ready")
    wait_for_play(ada, 1)
    ada.send(LEFT)
    ada.wait_for("open http://server:10420/main in a browser")


def bind(client, rows_down, key):
    client.send("\x1b[H", DOWN * rows_down, ENTER, key)


def test_each_shift_ctrl_and_the_keypad_are_bound_on_screen_and_play(start, tmp_path):
    hands = keyboards.Kitty(client := start())
    client.send(UP, ENTER)
    choose(client, "Keys…")
    labels = [item.label for item in client.shell.stack[-1].rows()]
    for label, code in (("Move left", 57441), ("Move right", 57447), ("Hold", 57442)):
        bind(client, labels.index(label), f"\x1b[{code}u\x1b[{code};1:3u")
    bind(client, labels.index("To left wall"), "\x1b[57406;129;55u")
    client.wait_for("LShft", "RShft", "LCtrl", "Num7")
    client.wait(0.1)
    hands = keyboards.Kitty(game := start(*SPRINT))
    wait_for_play(game)
    game.send("\x1b[57423u")  # the same key, with Num Lock off
    assert columns_of_piece(game) == {0, 1}
    game.send("\x1b[57447u")
    hands.rests_at(8)


@pytest.mark.parametrize("slip", [CTRL_C, "\x1b[57442u\x1b[99;5u"])
def test_with_ctrl_bound_ctrl_c_is_a_move_and_ends_no_round(join, tmp_path, slip):
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / "config.toml").write_text('[keys]\nhalf_turn = "ctrl"')
    ada, _ = join("ada", "--ready"), join("bob", "--ready")
    wait_for_play(ada, 1)
    ada.send(slip, slip)
    assert (ada.ended, "Quit?" in ada.text) == ([], False)
    assert ada.session.round.well.held
    ada.send(ESCAPE, CTRL_C, CTRL_C)
    assert ada.ended == [None]


def test_a_time_is_shown_in_frames_too_and_typed_in_either(start):
    client = start()
    client.send(UP, ENTER, DOWN)
    client.wait_for("167 ms = 10 f", "33 ms = 2 f")
    client.send(ENTER, "99f", ENTER)
    client.wait_for("frames from 0f to 60f")
    client.send("\x156.5f", ENTER)
    client.wait_for("108 ms = 6.5 f")
