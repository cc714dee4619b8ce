"""Players come and go on a real server, whose memory and open files must level off.

    python -m benchmarks.soak [--minutes N] [--visitors N]

Visitors play, watch, chat and ask for history, then quit or vanish; some only send junk. Half
come by WebSocket, and some of those download the page. Meanwhile tournaments follow one another,
and where Chromium is installed a real tab plays in them.
Others play matches through stalls and cuts, new devices claim players' names, and someone reads the
results pages. The exit status is 1 if the server is still growing in the second half, anything is
stuck, a page fails or differs from what was played, or a device ends up as the wrong player.
"""

import argparse
import itertools
import os
import sys
import tempfile
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from random import Random

import trio

from benchmarks.downloads import first_visit_urls
from benchmarks.gauge import Gauge
from benchmarks.soak_claims import Claimants
from benchmarks.soak_matches import hold_matches
from benchmarks.soak_pages import PageReader
from tests.support.browser import CHROMIUM, Browser, Tab
from tests.support.players import Player
from tests.support.processes import Server
from tests.support.sockets import Guest
from tests.support.web import get, web_server
from twinwell_client.address import Address
from twinwell_protocol import messages as m
from twinwell_protocol.formats import TOURNAMENTS

SAMPLES = 20
MOST_GROWTH = 0.05  # of memory, over the second half
NAMES = 200
_ENTRANTS = 3  # and the tab
_TOURNAMENT_SECONDS = 300


async def arrive(server: Server, name: str, join: m.Join, random: Random, counts: Counter) -> Guest:
    if random.random() < 0.5:
        return Guest(Address.parse(server.address), name, join=join)
    counts["WebSocket guests"] += 1
    if random.random() < 0.1:  # all are at one address, whose downloads are rationed
        await trio.to_thread.run_sync(download_the_page, server.port)
        counts["downloads"] += 1
    return Guest(Address.parse(server.url), name, join=join)


def download_the_page(port: int) -> None:
    for url in first_visit_urls(port):
        assert get(port, url, accept_encoding="gzip").status == 200


async def visit(server: Server, random: Random, rooms: int, counts: Counter) -> None:
    # The rooms in use drift, so that rooms come and go as well.
    room = f"room{counts['visits'] // 50 + random.randrange(rooms)}"
    join = m.Join(room, watch=random.random() < 0.15)
    guest = await arrive(server, f"guest{random.randrange(NAMES)}", join, random, counts)
    session = guest.session
    requests = [m.Say("hello"), m.AskLadder(), m.AskReplays(), m.AskReplay(1)]
    async with trio.open_nursery() as nursery:
        nursery.start_soon(Player(gives_up_at=random.uniform(0, 10)).play, session)
        for _ in range(random.randrange(2, 30)):
            await trio.sleep(1)
            session.send(random.choice(requests) if random.random() < 0.2 else m.SetReady(True))
        if random.random() < 0.7:
            session.quit()
            await trio.sleep(0.2)
        await guest.kill()
        nursery.cancel_scope.cancel()
    counts["visits"] += 1


async def hold_tournaments(server: Server, browser: Browser | None, counts: Counter) -> None:
    random = Random(0)
    for number, format in enumerate(itertools.cycle(TOURNAMENTS)):
        join = m.Join(f"cup{number}", options=m.RoomOptions(tournament=str(format), rounds=3))
        names = [f"entrant{each}" for each in range(_ENTRANTS)]
        guests = [await (await arrive(server, n, join, random, counts)).seated() for n in names]
        link = f"{server.url}/{join.room}?name=tab"
        tab = browser and await trio.to_thread.run_sync(open_tab, browser, link)
        with trio.move_on_after(_TOURNAMENT_SECONDS) as patience:
            await play_a_tournament([guest.session for guest in guests], tab, random)
        counts["stuck tournaments" if patience.cancelled_caught else "tournaments"] += 1
        if tab:
            assert not tab.errors, tab.errors
            counts["with a real tab"] += any(
                entrant.name == "tab" for entrant in guests[0].session.tournament.entrants
            )
            await trio.to_thread.run_sync(tab.close)
        for guest in guests:
            guest.session.quit()


def open_tab(browser: Browser, link: str) -> Tab:
    tab = Tab(browser, link)
    tab.wait_for("★", "tab")
    return tab


async def play_a_tournament(sessions: list, tab: Tab | None, random: Random) -> None:
    async with trio.open_nursery() as nursery:
        for session in sessions:
            nursery.start_soon(Player(gives_up_at=random.uniform(0, 3)).play, session, 4)
        while not all(each.tournament and each.tournament.finished for each in sessions):
            for session in sessions:
                called = session.match or not session.tournament
                if called and session.me and not session.me.ready:
                    session.send(m.SetReady(True))
            if tab:
                await trio.to_thread.run_sync(press_keys, tab, sessions[0].room)
            await trio.sleep(0.5)
        nursery.cancel_scope.cancel()


def press_keys(tab: Tab, room: m.RoomView) -> None:
    """Readies, and in a round drops pieces until it is out."""
    ready = any(member.ready for member in room.members if member.name == "tab")
    if not ready:
        tab.send("Enter")
    tab.send(" ", " ")


async def pester(server: Server, random: Random, counts: Counter) -> None:
    async with await trio.open_tcp_stream("127.0.0.1", server.port) as stream:
        await stream.send_all(random.randbytes(random.choice((1, 100))))
        await trio.sleep(random.uniform(0, 12))
    counts["junk connections"] += 1


async def soak(
    server: Server, browser: Browser | None, claimants: Claimants, minutes: float, visitors: int
) -> bool:
    gauge, counts, samples = Gauge(server), Counter(), []
    reader = PageReader(server, counts)

    async def come_and_go(random: Random) -> None:
        while True:
            await visit(server, random, max(1, visitors // 3), counts)
            if random.random() < 0.2:
                await pester(server, random, counts)

    print("minute  memory MB  open files  visits  tournaments")
    async with trio.open_nursery() as nursery:
        nursery.start_soon(hold_tournaments, server, browser, counts)
        nursery.start_soon(hold_matches, server, reader, counts)
        nursery.start_soon(claimants.come, server, 60 * minutes, counts)
        nursery.start_soon(reader.browse)
        for seed in range(visitors):
            nursery.start_soon(come_and_go, Random(seed))
        for _ in range(SAMPLES):
            await trio.sleep(60 * minutes / SAMPLES)
            memory, files = gauge.kilobytes / 1000, gauge.open_files
            samples.append((memory, files))
            so_far = f"{counts['visits']:8}{counts['tournaments']:13}"
            print(f"{gauge.seconds / 60:6.1f}{memory:11.1f}{files:12}{so_far}", flush=True)
        nursery.cancel_scope.cancel()
    counts["rounds"] = server.log.count(" started in room ")
    print(", ".join(f"{count} {what}" for what, count in sorted(counts.items())))
    first_half = samples[: SAMPLES // 2]
    growth = samples[-1][0] / first_half[-1][0] - 1
    print(f"memory grew {growth:.1%} in the second half")
    level = growth < MOST_GROWTH and samples[-1][1] <= max(f for _, f in first_half) + visitors
    all_ran = all(counts[each] for each in ("tournaments", "matches", "claims approved"))
    return level and all_ran and not counts["stuck tournaments"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--visitors", type=int, default=24, help="at any one time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        claimants = Claimants(Path(folder, "devices"))
        with (
            web_server(Path(folder, "server")) as server,
            Browser(Path(folder, "chromium")) if CHROMIUM else nullcontext() as browser,
        ):
            os.environ["HOME"] = os.environ["XDG_DATA_HOME"] = folder  # for the visitors' secrets
            well = trio.run(soak, server, browser, claimants, options.minutes, options.visitors)
        with Server(server.data_dir) as restarted:
            trio.run(claimants.check_all, restarted)
        print("after a kill and a restart, every device that claimed is who it should be")
    sys.exit(not well)


if __name__ == "__main__":
    main()
