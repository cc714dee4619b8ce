import time

import trio

from tests.support.daily import entry
from tests.support.probes import HELLO
from tests.support.sockets import Raw
from tests.support.terminal import ESCAPE, Terminal
from twinwell_protocol import messages as m
from twinwell_protocol.daily import day_at


def test_the_real_server_checks_a_run_and_the_real_client_plays_the_same_day(server):
    async def enter():
        bob = await Raw.open(server.port)
        await bob.send(HELLO, m.Login("bob", b"secret"), entry(day_at(time.time()), pace=3))
        place = await bob.expect(m.DailyPlace)
        bob.close()
        return place

    assert trio.run(enter).improved
    with Terminal(server.address, "--solo", "daily") as ada:
        ada.wait_for("daily", "NEXT")
        ada.send(ESCAPE)
        ada.wait_for("Leave the game?")
        ada.send("y")
        ada.wait_for("Lobby", "1 bob 0:")
