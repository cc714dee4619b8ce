"""The client as a citizen of the terminal: keys, resizing, and leaving things as it found them."""

import shutil
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from tests.support.processes import command, run
from tests.support.terminal import CTRL_C, ENTER, LEFT, TAB, UP, Terminal
from tests.support.typist import PLAIN, columns_of_piece, wait_for_play, wells_on

ZEN = ("--solo", "zen", "--seed", "1")  # the first piece is an O, in columns 4 and 5
PUSH, POP, ENTER_SCREEN, LEAVE_SCREEN = b"\x1b[>31u", b"\x1b[<u", b"\x1b[?1049h", b"\x1b[?1049l"


NOTE_MODULES_AT_FIRST_SCREEN = """
import atexit, sys
from twinwell_client.cli.client import main
from twinwell_client.terminal.base import Terminal

def show_first(terminal, picture, show=Terminal.show):
    watched = {"asyncio", "prompt_toolkit", "tomlkit", "wcwidth", "twinwell_client.drawing.well"}
    atexit.register(print, *watched & sys.modules.keys())
    Terminal.show = show
    show(terminal, picture)

Terminal.show = show_first
main()
"""


def assert_restored(terminal):
    output = bytes(terminal.output)
    assert terminal.modes == terminal.modes_at_start
    assert output.count(PUSH) == output.count(POP)
    assert (
        output.rfind(ENTER_SCREEN)
        < output.rfind(PUSH)
        < output.rfind(POP)
        < output.rfind(LEAVE_SCREEN)
    )
    for on, off in (
        (b"?1004h", b"?1004l"),
        (b"?2004h", b"?2004l"),
        (b"?1002h", b"?1002l"),
        (b"?25l", b"?25h"),
        (b"?7l", b"?7h"),
    ):
        assert output.rfind(on) < output.rfind(off)


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        (CTRL_C, 0),
        ("\x1b[99;5u", 0),
        (signal.SIGINT, 0),
        (signal.SIGTERM, 143),
        (signal.SIGHUP, 129),
    ],
)
def test_the_terminal_is_restored_however_the_client_is_stopped(ending, status):
    with Terminal(*ZEN, kitty=True) as game:
        game.wait_for("NEXT")
        assert game.modes != game.modes_at_start
        (game.send if isinstance(ending, str) else game.process.send_signal)(ending)
        assert game.finish() == (status, "")
        assert_restored(game)


def test_the_terminal_is_restored_after_a_crash():
    crashing = (
        "from twinwell_client.cli import client as command;"
        "from twinwell_client.solo.game import SoloGame;"
        "SoloGame.undo = lambda *_: 1 / 0; command.main()"
    )
    with Terminal(*ZEN, program=[sys.executable, "-c", crashing]) as game:
        game.wait_for("NEXT")
        game.send("u")
        status, printed = game.finish()
        assert (status, printed.splitlines()[-1]) == (1, "ZeroDivisionError: division by zero")
        assert_restored(game)


def test_closing_the_window_ends_the_client():
    with Terminal(*ZEN) as game:
        game.wait_for("NEXT")
        game.hang_up()
        assert game.finish()[0] == 129


def test_ctrl_z_gives_the_terminal_back_and_fg_takes_it_again():
    with Terminal(program=["bash", "--norc", "--noprofile", "-i"], env={"PS1": "$ "}) as shell:
        shell.send(f"{command('tetris-client')} --solo zen\r")
        shell.wait_for("NEXT")
        shell.send("\x1a")
        shell.wait_for("Stopped")
        assert shell.output.count(POP) == 1
        shell.send("clear; fg\r")
        shell.wait_until(lambda: shell.output.count(PUSH) == 2)
        shell.wait_for("NEXT", "Paused")
        shell.send(CTRL_C)
        shell.wait_until(lambda: shell.output.count(LEAVE_SCREEN) == 2)


def test_a_client_that_is_stopped_from_outside_takes_the_terminal_back_on_fg():
    with Terminal(program=["bash", "--norc", "--noprofile", "-i"], env={"PS1": "$ "}) as shell:
        shell.send(f"{command('tetris-client')} --solo zen\r")
        shell.wait_for("TIME 0:01")  # by when it has read the replies to its questions
        [game] = psutil.Process(shell.process.pid).children()
        game.suspend()
        shell.wait_for("Stopped")
        shell.send("fg\r")
        shell.wait_for("Stopped", gone=True)
        shell.send(CTRL_C)
        shell.wait_until(lambda: LEAVE_SCREEN in shell.output)


def test_every_mode_is_sent_again_after_a_stop_signal_and_fg():
    with Terminal(program=["bash", "--norc", "--noprofile", "-i"], env={"PS1": "$ "}) as shell:
        shell.send(f"{command('tetris-client')} --solo zen\r")
        shell.wait_for("NEXT")
        psutil.Process(shell.process.pid).children()[0].send_signal(signal.SIGTSTP)
        shell.wait_for("Stopped")
        shell.send("fg\r")
        shell.wait_until(lambda: shell.output.count(PUSH) == 2)
        modes = b"?2004h", b"?1004h", b"?25l", b"?7l", PUSH  # they come in several writes
        shell.wait_until(
            lambda: all(mode in shell.output.rpartition(ENTER_SCREEN)[2] for mode in modes),
            "every mode",
        )


def test_a_terminal_that_draws_our_symbols_wide_gets_ascii_and_keeps_its_own_script(server):
    with Terminal(server.address, "--name", "ゆきé", wide_symbols=True) as game:
        game.wait_for("-" * 40, "ゆきe")


@pytest.mark.parametrize(
    ("language", "encoding", "word"), [("de_DE", "ISO-8859-1", "schön"), ("ru_RU", "KOI8-R", "да")]
)
def test_text_is_typed_and_shown_in_the_locales_encoding(tmp_path, language, encoding, word):
    name = f"{language}.{encoding}"
    making = ["localedef", "-i", language, "-f", encoding, tmp_path / name]
    if not shutil.which("localedef") or subprocess.run(making, capture_output=True).returncode:
        pytest.skip("the sources of locales are not installed")
    with Terminal(env={"LOCPATH": str(tmp_path), "LC_ALL": name}, encoding=encoding) as game:
        game.wait_for("Join a game")
        game.send(UP, ENTER, ENTER)
        game.wait_for("What others see")
        game.send(word)
        game.wait_for(word)


def test_a_held_key_slides_to_the_wall_where_the_terminal_reports_releases():
    with Terminal(*ZEN, kitty=True, env=PLAIN) as game:
        wait_for_play(game)
        game.send("\x1b[1;129D")  # Left, with Num Lock on
        game.wait_until(lambda: columns_of_piece(game) == {0, 1})
        game.send("\x1b[1;129:3D", "\x1b[C", "\x1b[1;1:3C")
        game.wait_until(lambda: columns_of_piece(game) == {1, 2})


def test_elsewhere_each_event_is_one_move_and_pasted_text_is_none():
    with Terminal(*ZEN, env=PLAIN) as game:
        wait_for_play(game)
        game.send(LEFT, "\x1b[200~  c\x1b[D \x1b[201~", "v")
        game.wait_until(lambda: wells_on(game, 0)[0][:3] == ["...OO.....", "...OO.....", "." * 10])
        game.send("p")
        game.wait_for("One move a key press", "kitty")


def test_resizing_redraws_doubles_the_well_and_says_when_it_is_too_small():
    with Terminal(*ZEN, env=PLAIN) as game:
        game.wait_for("╰" + "─" * 20 + "╯")
        game.resize(60, 20)
        game.wait_for("needs 40x23", "60x20")
        game.resize(120, 50)
        game.wait_for("╰" + "─" * 40 + "╯", "[][│[][│", "Paused")
        game.send(ENTER)
        game.resize(80, 23)  # what tmux leaves of 80x24
        game.wait_until(lambda: "? help" in game.text.split("\n")[22])
        game.resize(80, 24)
        game.wait_for("╰" + "─" * 20 + "╯")
        assert game.text.count("NEXT") == 1


def test_a_locale_that_is_not_utf8_gets_ascii_only():
    with Terminal(*ZEN, env={"LC_ALL": "C"}) as game:
        game.wait_for("+" + "-" * 20 + "+")
        assert bytes(game.output).isascii()


def test_chat_has_line_editing_and_keeps_wide_text_aligned(server):
    with Terminal(server.address, "--name", "ゆき🙂") as yuki:
        yuki.wait_for("Tab chat")
        yuki.send(
            TAB,
            "wrong\x15",
            "世界 word\x17",
            "\x01",
            "hello ",
            "\x05",
            "\x1b[200~\x1b]0;x\x07é?\x1b[201~",
            ENTER,
        )
        yuki.wait_for("ゆき🙂: hello 世界 é?")
        assert {row[79].data for row in yuki.cells[13:23]} == {"│"}
        assert b"\x1b]0;" not in yuki.output
        assert "○ not ready" in yuki.text


def test_a_refused_connection_is_one_line_on_a_restored_terminal():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with Terminal(address) as game:
            line = (
                f"tetris-client: {address} refused the connection; is tetris-server running there?"
            )
            assert game.finish() == (1, line)
            assert game.modes == game.modes_at_start


def test_hosting_on_a_port_in_use_is_one_line(server):
    with Terminal("--serve", "--host", "127.0.0.1", "--port", server.port) as game:
        status, line = game.finish()
    assert status == 1
    assert line.startswith(f"tetris-client: port {server.port} is already in use")
    assert "\n" not in line


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["127.0.0.1"], 1, "needs a terminal"),
        (["127.0.0.1:99999"], 2, "from 1 to 65535"),
        (["--solo", "sprit"], 2, "use sprint, marathon, ultra, dig, zen, retro, classic"),
        (["--bot", "11"], 2, "from 1 to 10"),
        (["--solo", "zen", "--rules", "mdoern"], 2, "use modern, league, retro, classic"),
        (["--solo", "zen", "--rules", "attack=big"], 2, "use guideline, multiplier, surge"),
        (["--solo", "zen", "--name", "x" * 17], 2, "1 to 16"),
        (["--seed", "3"], 2, "goes with --solo"),
        (["127.0.0.1", "--port", "3"], 2, "write the address as HOST:PORT"),
        (["--colour"], 2, "unrecognized"),
    ],
)
def test_bad_input_gets_one_clear_line(arguments, status, words):
    ended = run("tetris-client", *arguments)
    assert (ended.returncode, ended.stderr.count("\n")) == (status, 1)
    assert words in ended.stderr


def test_help_imports_neither_trio_nor_prompt_toolkit(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    ended = run("tetris-client", "--help")
    imported = {line.split()[-1] for line in ended.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"asyncio", "trio", "prompt_toolkit"}


def test_the_first_screen_is_drawn_before_prompt_toolkit_or_the_widths_of_text_are_loaded():
    program = [sys.executable, "-c", NOTE_MODULES_AT_FIRST_SCREEN]
    with Terminal(program=program) as game:
        game.wait_for("Host a game")
        game.send(CTRL_C)
        loaded = set(game.finish()[1].split())
    assert loaded == {"asyncio"}
