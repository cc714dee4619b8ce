"""A round in each of the other two kinds of browser."""

import pytest

from tests.support.terminal import Terminal
from tests.support.typist import PLAIN
from tests.support.web import web_server
from tests.support.webdriver import firefox, webkit


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_guest_types_a_name_and_chats_and_plays_a_round_with_a_terminal(engine, tmp_path):
    with engine(tmp_path) as tab, web_server(tmp_path / "server") as server:
        tab.open(f"{server.url}/duel")
        tab.wait_for("Your name")
        tab.send(*"ann", "Enter")
        tab.wait_for("★ ann")
        with Terminal(f"{server.address}/duel", "--name=bob", "--ready", env=PLAIN) as bob:
            bob.wait_for("ann")
            tab.send("Tab", *"good lucc", "Backspace", *"k é", "Enter")
            bob.wait_for("ann: good luck é")
            tab.send("Escape")
            tab.wait_for("Esc close", gone=True)
            tab.send("Enter")
            tab.wait_for("NEXT")
            tab.wait_until(lambda: "YOU LOSE" in tab.text or tab.send(" "), "a full well")
            bob.wait_for("YOU WIN")
