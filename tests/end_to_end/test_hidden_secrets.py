"""What a terminal is sent, before and after the game too, while secrets are hidden."""

import socket

import pytest

from tests.support.terminal import Terminal


@pytest.fixture
def hiding(tmp_path):
    (tmp_path / "config.toml").write_text("[display]\nhide_secrets = true\n")
    return "--config", tmp_path / "config.toml"


def test_the_title_is_replaced_and_the_last_error_has_no_address(hiding):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with Terminal(f"127.0.0.1:{closed.getsockname()[1]}", *hiding) as client:
            client.wait_for("tetris-client: [hidden]")
            assert b"\x1b]0;Twinwell\a" in client.output
            assert b"127.0" not in client.output


def test_the_player_key_is_not_printed_on_a_terminal(hiding, server):
    with Terminal(server.address, "--show-player-key", *hiding) as client:
        client.wait_for("send the key to a pipe or a file")
