"""Players come and go on a real server, whose memory and open files must level off.

    python -m benchmarks.soak [--minutes N] [--visitors N]

Visitors play, watch, chat and ask for history, then quit or vanish; some only send junk.
The exit status is 1 if the server is still growing in the second half.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import trio

from benchmarks.gauge import Gauge
from tests.support.players import Player
from tests.support.processes import Server
from twinwell_client.address import Address
from twinwell_client.net.driver import stay_connected
from twinwell_client.net.session import Session
from twinwell_client.net.trust import Trust
from twinwell_protocol import messages as m

SAMPLES = 20
MOST_GROWTH = 0.05  # of memory, over the second half
NAMES = 200


async def visit(address: Address, random: Random, rooms: int, counts: Counter) -> None:
    # The rooms in use drift, so that rooms come and go as well.
    room = f"room{counts['visits'] // 50 + random.randrange(rooms)}"
    join = m.Join(room, watch=random.random() < 0.15)
    session = Session(f"guest{random.randrange(NAMES)}", join=join)
    requests = [m.Say("hello"), m.AskLadder(), m.AskReplays(), m.AskReplay(1)]
    async with trio.open_nursery() as nursery:
        nursery.start_soon(stay_connected, session, address, Trust(address))
        nursery.start_soon(Player(gives_up_at=random.uniform(0, 10)).play, session)
        for _ in range(random.randrange(2, 30)):
            await trio.sleep(1)
            session.send(random.choice(requests) if random.random() < 0.2 else m.SetReady(True))
        if random.random() < 0.7:
            session.quit()
            await trio.sleep(0.2)
        nursery.cancel_scope.cancel()
    counts["visits"] += 1


async def pester(address: Address, random: Random, counts: Counter) -> None:
    async with await trio.open_tcp_stream(address.host, address.port) as stream:
        await stream.send_all(random.randbytes(random.choice((1, 100))))
        await trio.sleep(random.uniform(0, 12))
    counts["junk connections"] += 1


async def soak(server: Server, minutes: float, visitors: int) -> bool:
    address, gauge, counts, samples = Address.parse(server.address), Gauge(server), Counter(), []

    async def come_and_go(random: Random) -> None:
        while True:
            await visit(address, random, max(1, visitors // 3), counts)
            if random.random() < 0.2:
                await pester(address, random, counts)

    print("minute  memory MB  open files  visits")
    async with trio.open_nursery() as nursery:
        for seed in range(visitors):
            nursery.start_soon(come_and_go, Random(seed))
        for _ in range(SAMPLES):
            await trio.sleep(60 * minutes / SAMPLES)
            memory, files = gauge.kilobytes / 1000, gauge.open_files
            samples.append((memory, files))
            print(f"{gauge.seconds / 60:6.1f}{memory:11.1f}{files:12}{counts['visits']:8}")
            sys.stdout.flush()
        nursery.cancel_scope.cancel()
    counts["rounds"] = server.log.count(" started in room ")
    print(", ".join(f"{count} {what}" for what, count in counts.items()))
    first_half = samples[: SAMPLES // 2]
    growth = samples[-1][0] / first_half[-1][0] - 1
    print(f"memory grew {growth:.1%} in the second half")
    return growth < MOST_GROWTH and samples[-1][1] <= max(f for _, f in first_half) + visitors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--visitors", type=int, default=24, help="at any one time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "server")) as server:
        os.environ["HOME"] = os.environ["XDG_DATA_HOME"] = folder  # for the visitors' secrets
        level = trio.run(soak, server, options.minutes, options.visitors)
    sys.exit(not level)


if __name__ == "__main__":
    main()
