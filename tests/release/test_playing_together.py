"""Released and present clients, bots and servers, mixed."""

import json
import socket
from contextlib import ExitStack

import pytest

from tests.release.versions import drop_until, leave, output_of
from tests.support.probes import HELLO
from tests.support.processes import PATIENCE
from tests.support.sockets import LOOPBACK, client_context
from tests.support.terminal import ENTER, TAB
from twinwell_protocol import messages as m
from twinwell_protocol.codec import encode, server_decoder
from twinwell_server import limits

GARBAGE_METER = "▌"


@pytest.mark.parametrize(("guest", "host"), [("released", "today"), ("today", "released")])
def test_a_client_and_bot_play_a_round_on_the_other_versions_server(guest, host, request, tmp_path):
    guest, host = map(request.getfixturevalue, (guest, host))
    bot_flags = "--level", 6, "--pps", 16, "--rounds", 1, "--json"
    with (
        host.server(tmp_path) as server,
        guest.client(server.address, "--name=ada", "--ready", "--rules=garbage_delay=0") as ada,
    ):
        ada.wait_for("Room main")
        with guest.start("tetris-bot", server.address, *bot_flags) as bot:
            ada.wait_for("NEXT", GARBAGE_METER)
            drop_until(ada, "YOU LOSE")
            reported = json.loads(output_of(bot))
        ada.wait_for("Saved")
        leave(ada)

    [replay] = tmp_path.rglob("*.twr")
    loser, winner = guest.replay_info(replay)["players"]
    assert (loser["name"], loser["ending"], loser["place"]) == ("ada", "topped_out", 2)
    assert 0 < loser["received"] <= winner["attack"]
    assert (reported["place"], reported["attack"]) == (1, winner["attack"])


def test_a_released_bot_plays_todays_on_a_server_that_asks_for_fewer_batches(
    today, released, server
):
    with ExitStack() as stack:
        context = client_context()
        for number in range(limits.BUSY_CONNECTIONS):
            plain = socket.create_connection((LOOPBACK, server.port), PATIENCE)
            idler = stack.enter_context(context.wrap_socket(plain))
            idler.sendall(encode(HELLO) + encode(m.Login(f"idler{number}")))
        idler.sendall(encode(m.Ping(0)))
        decoder = server_decoder()
        heard = (message for data in iter(idler.recv, b"") for message in decoder.feed(data))
        pong = next(message for message in heard if isinstance(message, m.Pong))
        assert pong.batch_frames == limits.BUSY_BATCH_FRAMES
        flags = server.address, "--rounds", 1, "--json"
        with (
            released.start("tetris-bot", *flags, "--level", 6, "--pps", 16) as old,
            today.start("tetris-bot", *flags, "--level", 1, "--pps", 4) as new,
        ):
            places = [json.loads(output_of(bot))["place"] for bot in (old, new)]
    assert places == [1, 2]


def test_a_released_client_chats_with_todays(today, released, server):
    with (
        released.client(server.address, "--name=old") as old,
        today.client(server.address, "--name=new") as new,
    ):
        for each, words in ((old, "good luck"), (new, "have fun")):
            each.wait_for("old", "new", "Tab chat")
            each.send(TAB, words, ENTER)
        old.wait_for("new: have fun")
        new.wait_for("old: good luck")


def test_an_address_written_as_a_link_still_reaches_a_released_server(today, released, tmp_path):
    with released.server(tmp_path) as server, today.client(f"http://{server.address}/den") as ada:
        ada.wait_for("Room den")
        assert "player key" not in ada.text
