"""One round of 99 players on the real server, which must cost it under a third of a core.

    python -m benchmarks.crowd [--players N] [--seconds N]

The players are real client sessions over TLS, placing 2 pieces a second. The server is measured
while they play properly; then they give up, so that the round ends and is saved.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from time import perf_counter as now

import trio

from benchmarks.gauge import Gauge
from tests.support.players import Player
from tests.support.processes import Server
from tests.support.sockets import Guest
from twinwell_protocol import messages as m
from twinwell_protocol.limits import MAX_SEATS

MOST_CORE_SHARE = 1 / 3


async def until(condition) -> None:
    with trio.fail_after(90):
        while not condition():
            await trio.sleep(0.05)


async def crowd(server: Server, players: int, seconds: float) -> float:
    gauge = Gauge(server)
    join = m.Join("crowd", options=m.RoomOptions(seats=players))
    sessions = [
        (await Guest(server.port, f"player{number}", join=join).seated()).session
        for number in range(players)
    ]
    async with trio.open_nursery() as nursery:
        for session in sessions:
            nursery.start_soon(Player(gives_up_at=seconds).play, session)
            session.send(m.SetReady(True))
        await until(lambda: sessions[0].round and sessions[0].round.countdown(now()) < 0)
        gauge.reset()
        await trio.sleep(seconds)
        share, live = gauge.core_share, sessions[0].round
        standing = players - len(live.outs)
        stats = [session.round.own.track.stats for session in sessions]
        pieces, attack = sum(s.pieces for s in stats), sum(s.attack for s in stats)
        print(f"{players} players for {seconds:.0f} s: {share:.1%} of a core")
        print(f"{pieces / players / seconds:.2f} pieces a second each, {attack} lines of attack")
        print(f"{standing} still standing, the server at {gauge.kilobytes / 1000:.0f} MB")
        gauge.reset()
        await until(lambda: live.saved)
        forfeits = sum(bool(out.forfeit) for out in live.outs.values())
        print(f"the knock-outs and saving, over {gauge.seconds:.0f} s: {gauge.core_share:.1%}")
        print(f"{forfeits} forfeits; replay {live.saved.error or 'saved'}")
        nursery.cancel_scope.cancel()
    return share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--players", type=int, default=MAX_SEATS)
    parser.add_argument("--seconds", type=float, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "server")) as server:
        os.environ["HOME"] = os.environ["XDG_DATA_HOME"] = folder  # for the players' secrets
        share = trio.run(crowd, server, options.players, options.seconds)
    sys.exit(share >= MOST_CORE_SHARE)


if __name__ == "__main__":
    main()
