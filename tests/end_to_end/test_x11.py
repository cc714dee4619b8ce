"""Held keys from asking X11, in a real xterm and a real tmux."""

import shutil
import signal

import pytest

from tests.end_to_end.test_terminal import assert_restored
from tests.support import x11
from tests.support.key_scenarios import SCENARIOS, SPRINT, assert_rests_at, play
from tests.support.terminal import CTRL_C, ENTER, ESCAPE, LEFT, RIGHT, UP, Terminal
from tests.support.typist import PLAIN, wait_for_play, wells_on
from twinwell_client.terminal.poll import open_key_state

MISSING = [name for name in x11.NEEDED if not shutil.which(name)]
pytestmark = pytest.mark.skipif(bool(MISSING), reason=f"needs {', '.join(MISSING)}")
KEY_CODES = {"left": 113, "right": 114, "x": 53, "a": 38, "space": 65}


@pytest.fixture
def display():
    with x11.Display() as made:
        yield made


class Hands:
    def __init__(self, display, screen):
        self._xdotool, self._screen = display.xdotool, screen

    def down(self, key):
        self._xdotool("keydown", KEY_CODES[key])

    def up(self, key):
        self._xdotool("keyup", KEY_CODES[key])

    def tap(self, key):
        self._xdotool("key", KEY_CODES[key])

    def blur(self):
        self._xdotool("search", "--class", "xterm", "windowfocus", "mousemove", 790, 590)
        self._xdotool("search", "--maxdepth", 0, "--name", "", "windowfocus")
        self._screen.wait_for("Paused")

    def focus(self):
        self._xdotool("search", "--class", "xterm", "windowfocus", "--sync")
        self._xdotool("key", "Return")
        self._screen.wait_for("Paused", gone=True)
        wait_for_play(self._screen)

    def paste(self):
        """Selects the guide's "Space drop", and pastes it."""
        rows = self._screen.text.split("\n")
        y = next(y for y, row in enumerate(rows) if "Space drop" in row)
        self._xdotool("mousemove", 50, 13 * y + 8, "click", "--repeat", 3, "--delay", 30, 1)
        self._xdotool("click", 2)

    def rests_at(self, column):
        assert_rests_at(self._screen, column)


@pytest.mark.parametrize("tmux", [False, True], ids=["xterm", "tmux"])
def test_every_scenario_in_a_real_terminal(display, tmp_path, tmux):
    with display.xterm(tmp_path, *SPRINT, tmux=tmux) as screen:
        for scenario in SCENARIOS:
            wait_for_play(screen)
            assert_rests_at(screen, 4)
            play(scenario, Hands(display, screen))
            display.xdotool("key", "alt+Return", "alt+1", "r")
        display.xdotool("key", "p")
        screen.wait_for("Held keys are on, through X11")


def test_a_held_letter_is_found_after_the_layout_changes(display, tmp_path):
    (config := tmp_path / "config.toml").write_text('[keys]\nleft = ["a", "q"]\nhalf_turn = []')
    with display.xterm(tmp_path, *SPRINT, "--config", config) as screen:
        hands = Hands(display, screen)
        wait_for_play(screen)
        for layout in ("us", "fr", "ru"):
            display.xdotool("key", "shift+Right")
            hands.rests_at(8)
            display.run("setxkbmap", layout)
            hands.down("a")
            hands.tap("x")  # which ends the terminal's own repeats
            hands.rests_at(0)
            hands.up("a")


def test_a_held_space_drops_one_piece(display, tmp_path):
    with display.xterm(tmp_path, *SPRINT) as screen:
        wait_for_play(screen)
        display.xdotool("keydown", "space", "sleep", 1.2, "keyup", "space", "key", "c")
        screen.wait_until(lambda: wells_on(screen, 0)[0][0] == "....OO....")
        assert wells_on(screen, 0)[0][2] == "." * 10


@pytest.mark.parametrize(
    ("variables", "asked"),
    [
        ({}, True),
        ({"SSH_CONNECTION": "a"}, False),
        ({"WAYLAND_DISPLAY": "a"}, False),
        ({"WAYLAND_DISPLAY": "a", "WINDOWID": "1"}, True),
    ],
)
def test_the_display_is_left_alone_under_ssh_or_wayland(display, variables, asked):
    assert bool(open_key_state({"DISPLAY": display.name, **variables})) == asked


def test_the_poll_is_switched_off_and_on(display, tmp_path):
    (config := tmp_path / "config.toml").write_text("[handling]\nkey_poll = false")
    with Terminal("--config", config, env={"DISPLAY": display.name}) as game:
        game.wait_for("Join a game")
        game.send(UP, ENTER, UP, UP, ENTER, UP)
        game.wait_for("Ask X11")
        for source in ("taps only", "X11", "taps only"):
            game.send("k")
            game.wait_for(f"Source: {source}")
            game.send(ESCAPE, RIGHT)


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_a_display_that_dies_or_hangs_leaves_taps_and_a_terminal_in_good_order(display, fate):
    with Terminal(*SPRINT, env={"DISPLAY": display.name, **PLAIN}) as game:
        wait_for_play(game)
        game.send("p")
        game.wait_for("through X11")
        display.server.send_signal(fate)
        try:
            game.send(ENTER)
            game.wait_for("Paused", gone=True)
            wait_for_play(game)
            game.send(LEFT)
            assert_rests_at(game, 3)
            game.send(CTRL_C)
            assert game.finish() == (0, "")
        finally:
            display.server.send_signal(signal.SIGCONT)
        assert_restored(game)
