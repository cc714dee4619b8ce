"""The shell, and what holds for every screen."""

import subprocess
import sys

import pytest

from tests.support.bots import Starter
from tests.support.terminal import CTRL_C, DOWN, ENTER, ESCAPE, LEFT, TAB
from tests.support.typist import wait_for_play
from twinwell_client.ui.line_editor import LineEditor

IMPORT_ALL = """
import importlib, pkgutil, sys
for name in ("screens", "ui", "drawing"):
    package = importlib.import_module(f"twinwell_client.{name}")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
print(*sys.modules)
"""


def test_screens_import_no_event_loop_terminal_library_or_tls():
    printed = subprocess.check_output([sys.executable, "-c", IMPORT_ALL], text=True)
    imported = set(printed.split())
    assert "twinwell_client.screens.online.round" in imported
    assert not imported & {"trio", "asyncio", "prompt_toolkit", "psutil", "ssl"}


def test_a_client_that_may_start_no_process_offers_none(start):
    home = start(launches=False).text
    assert "Join a game" in home
    assert "Host a game" not in home


def test_the_help_lists_the_keys_that_the_hints_do_and_any_key_closes_it(join):
    ada = join("ada")
    ada.wait_for("Tab chat")
    hints = ada.shell.stack[-1].hints()
    ada.send("?")
    words = " ".join(ada.text.partition("Help")[2].split())
    assert len(hints) > 5
    assert [hint for hint in hints if " ".join(hint) not in words] == []
    ada.send("x")
    assert "Help" not in ada.text


def test_escape_from_the_last_screen_and_ctrl_c_from_any_end_the_program(start):
    first, second = start(), start(name="bob")
    first.send(ESCAPE)
    second.send(DOWN * 3, ENTER, ENTER)
    wait_for_play(second)
    second.send(CTRL_C)
    assert first.ended == second.ended == [None]


def test_a_bot_is_started_for_the_room_and_stopped_on_leaving_it(join, world):
    world.start_server(bots=(starter := Starter(world)))
    ada = join("ada")
    ada.wait_for("B add bot")
    ada.send("b", LEFT, ENTER)
    ada.wait_for("Bot 2 joined")
    ada.send(TAB, ESCAPE, ESCAPE, ENTER)
    ada.wait_for("Lobby")
    ada.wait_until(lambda: not starter.running, seconds=2)


@pytest.mark.parametrize(
    ("keys", "result"),
    [
        ("left left backspace", "one two, th|ee"),
        ("home delete right", "n|e two, three"),
        ("ctrl+w", "one two, |"),
        ("ctrl+w ctrl+a ctrl+y", "three|one two, "),
        ("alt+b alt+b ctrl+k", "one two|"),
        ("home alt+f ctrl+u", "| two, three"),
    ],
)
def test_a_line_is_edited_with_the_usual_keys(keys, result):
    line = LineEditor("one two, three")
    for name in keys.split():
        line.press(name)
    assert f"{line.before}|{line.after}" == result
