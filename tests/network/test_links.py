"""Our own client and bot by link, straight and through a proxy; and each step that can fail."""

import json
import socket
import subprocess

import pytest
import trio

from tests.support.processes import PATIENCE, Server, command, run
from tests.support.sockets import LOOPBACK, Guest, Proxy, listen, until
from tests.support.terminal import Terminal
from tests.support.typist import top_out
from twinwell_client.address import Address
from twinwell_client.cli.folders import data_folder
from twinwell_protocol import messages as m
from twinwell_protocol import player_key


def test_a_client_and_a_bot_play_by_link_through_a_proxy_that_ends_tls(nginx, tmp_path):
    flags = "--public-url", nginx.url, "--password", "open sesame"
    with Server(tmp_path, *flags) as server, nginx.in_front_of(server.port):
        link = f"{nginx.url}/den#password=open%20sesame&fingerprint={server.fingerprint}"
        bot = [command("tetris-bot"), link, "--rounds=1", "--json"]
        with Terminal(link, "--ready") as ada:
            ada.wait_for("Room den")
            with subprocess.Popen(bot, stdout=subprocess.PIPE) as playing:
                ada.wait_for("NEXT")
                top_out(ada, "YOU LOSE")
                assert json.loads(playing.communicate(timeout=PATIENCE)[0])["place"] == 1
    assert "sesame" not in (data_folder() / "recent.txt").read_text()


async def test_whatever_carries_a_link_reads_nothing_and_its_name_is_not_who_we_are(
    server, nursery
):
    class Tap(Proxy):
        heard = b""

        def note(self, data):
            Tap.heard += data

    for host in (LOOPBACK, "localhost"):
        port = await listen(nursery, Tap(server.port).carry)
        guest = await Guest(Address(host, port, scheme="http")).seated()
        guest.session.send(m.Say("for friends only"))
        await until(lambda guest=guest: any(line.name for line in guest.session.chat))
    assert Tap.heard.count(b"101 Switching Protocols") == 2
    assert b"for friends only" not in Tap.heard
    assert [path.name for path in (data_folder() / "identities").iterdir()] == [server.fingerprint]


@pytest.mark.parametrize(
    ("answer", "sentence"),
    [
        (b"HTTP/1.1 502 Bad Gateway\r\ncontent-length: 0\r\n\r\n", "running behind their tunnel"),
        (b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nhi", "passes WebSockets on"),
        (b"SSH-2.0-something\r\n\r\n", "does not answer like a Twinwell server"),
        (b"", "does not answer like a Twinwell server"),
    ],
)
async def test_a_link_that_leads_elsewhere_says_what_the_host_should_check(
    nursery, answer, sentence
):
    async def talk(stream):
        await stream.receive_some()
        await stream.send_all(answer)

    port = await listen(nursery, talk)
    assert sentence in await Guest(Address(LOOPBACK, port, scheme="http")).failure()


async def test_a_link_to_a_closed_port_says_so():
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))
        link = Address(LOOPBACK, closed.getsockname()[1], scheme="https")
        with trio.fail_after(PATIENCE):
            assert "refused the connection" in await Guest(link).failure()


def test_the_player_key_is_printed_alone_and_works_from_another_home(server, tmp_path, monkeypatch):
    def show(*flags):
        ended = run("tetris-client", server.address, "--show-player-key", *flags)
        return ended.returncode, ended.stdout, ended.stderr

    status, printed, errors = show()
    assert (status, printed, errors) == (0, f"{player_key.parse(printed)}\n", "") == show()
    monkeypatch.setenv("HOME", str(tmp_path / "laptop"))
    assert show()[1] != printed
    assert show("--player-key", "0" * 16)[::2] == (
        1,
        "tetris-client: that is not the key of any player on this server\n",
    )
    assert show("--player-key", printed)[1] == show()[1] == printed


def test_a_key_for_a_new_identity_comes_with_a_warning_that_the_old_is_lost(server):
    first = run("tetris-client", server.address, "--show-player-key")
    [secret] = data_folder().glob("identities/*/secret")
    secret.unlink()
    second = run("tetris-client", server.address, "--show-player-key")
    assert (second.returncode, second.stdout != first.stdout) == (0, True)
    assert second.stderr.startswith(f"tetris-client: your identity {secret} is missing")
