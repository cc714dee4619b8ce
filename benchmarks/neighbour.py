"""A duel beside one client that makes the costliest permitted form of every request and batch.

    python -m benchmarks.neighbour [--seconds N] [--players N] [--logins]

The neighbour has processes of its own. It takes turns of two seconds with quiet, so that whatever
else the machine is doing falls on both alike. The exit status is 1 if a target is missed.
"""

import argparse
import gc
import itertools
import multiprocessing
import os
import socket
import ssl
import statistics
import sys
import tempfile
import time
import zlib
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from unittest.mock import MagicMock

from benchmarks.playback import Stage
from benchmarks.recording import record_duels
from tests.support.probes import HELLO
from tests.support.processes import Server
from tests.support.replays import made_up, owners_of
from tests.support.sockets import client_context
from twinwell_engine.inputs import ACTIONS_PER_FRAME, Action
from twinwell_protocol import messages as m
from twinwell_protocol.codec import encode, server_decoder
from twinwell_protocol.daily import day_at
from twinwell_protocol.limits import LEASE_FRAMES, MAX_DAILY_STREAM_BYTES, MAX_ENTRANTS, MAX_SEATS
from twinwell_protocol.proof import Exchange
from twinwell_protocol.stream import encode_entry
from twinwell_server import limits
from twinwell_server.history.store import Store
from twinwell_server.logic.formats.ledger import Entry, Ledger, Score, Showing
from twinwell_server.logic.formats.round_robin import RoundRobin
from twinwell_server.logic.hub import Hub
from twinwell_server.logic.stored import Identity, StoredMember, StoredRoom

MOST_P99_RATIO = 2
MOST_SAVE_SECONDS = 1
_TURN_SECONDS = 2
_LOUD_SHARE = 2  # a limit fills up in the quiet turns too
_WARM_UP_SECONDS = 5
_NAME = f"player{MAX_SEATS - 1}"  # far down the ladder
_MARKS = "\u0301\u0323"  # out of order, which is the most work to compose
_RULES = [m.RoomOptions({"hold": hold}, MAX_SEATS, teams=True) for hold in (False, True)]
_TO_AND_FRO = itertools.cycle((Action.LEFT_WALL, Action.HALF_TURN, Action.RIGHT_WALL))
_SLIDES = b"".join(
    encode_entry(int(n % ACTIONS_PER_FRAME == 0), next(_TO_AND_FRO))
    for n in range(ACTIONS_PER_FRAME * LEASE_FRAMES)
)
COSTLIEST = [
    m.Join(("é" + _MARKS * 8) * 23, options=_RULES[0]),
    m.AskLadder(),
    m.Say(("a" + _MARKS * 3) * 57),
    m.AskReplays(),
    m.Configure(_RULES[1], "é" * 200),
    m.AskLadder(),
    m.SetReady(True),
    m.Say("a" + _MARKS * 2000),
    m.AskLadder(),
    m.Join("league"),
    m.UndoResult(0),
    m.AskStandings(1),
    m.AwardMatch(0, 0),
    m.AskTournaments(),
    m.Withdraw(MAX_ENTRANTS - 1),
    m.SaveOptions(("é" + _MARKS * 8) * 23, _RULES[0]),
    m.Watch(0),
    m.Leave(),
]


def build_history(folder: Path, players: int) -> None:
    """Full rounds, which make the longest page of replays."""
    with closing(Store(folder, replay_cap_bytes=10**9)) as store:
        for first in range(0, players, MAX_SEATS):
            names = (f"player{n % players}" for n in range(first, first + MAX_SEATS))
            replay = made_up(*names, stream=os.urandom(20_000 if first == 0 else 0))
            store.rounds.record(replay, [sha256(secret).digest() for secret in owners_of(replay)])
        for number in (1, 2):
            store.rooms.keep(full_league(number), int(time.time()))


def full_league(number: int) -> StoredRoom:
    """The largest tournament, played out, in a room of the neighbour's that is full of leavers."""
    names = [_NAME, *(f"leaver{n}" for n in range(1, limits.MAX_ABSENT))]
    owner = sha256(_NAME.encode()).digest()
    people = [StoredMember(n, name, Identity(owner, name.encode())) for n, name in enumerate(names)]
    entries = [Entry(n, name) for n, name in enumerate(names[:MAX_ENTRANTS])]
    ledger = Ledger(number, "round-robin", entries, finished=True)
    for each in RoundRobin(ledger.copy()).fixtures.values():
        showings = tuple(Showing(who, place, 1, 20) for place, who in enumerate(each.players, 1))
        ledger.scores[each.id] = Score(each.players, (showings,), True, each.players[0])
    options = m.RoomOptions(tournament="round-robin")
    return StoredRoom(number, "league", options, people, owner=0, tournament=ledger)


def log_in(port: int, name: str) -> ssl.SSLSocket:
    link = client_context().wrap_socket(socket.create_connection(("127.0.0.1", port)))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    link.sendall(encode(HELLO) + encode(m.Login(name, name.encode())))
    link.setblocking(False)
    return link


def read_all(link: ssl.SSLSocket) -> bytes:
    data = b""
    with suppress(ssl.SSLWantReadError):
        while more := link.recv(2**20):
            data += more
        sys.exit("the neighbour was dropped")
    return data


def play_the_costliest_batches(port: int, loud, quiet) -> None:
    """One in each loud turn. Two duels alternate, since a countdown outlasts a quiet turn."""
    duels = {room: [log_in(port, room + side) for side in "ab"] for room in ("odd", "even")}
    for now, later in itertools.cycle(itertools.permutations(duels)):
        loud.wait()
        for link in duels[later]:
            link.sendall(encode(m.Join(later)) + encode(m.SetReady(True)))
        sender, rival = duels[now]
        for message in server_decoder().feed(read_all(sender)):
            if isinstance(message, m.RoundStart):
                sender.sendall(encode(m.Batch(message.header.number, 0, LEASE_FRAMES, _SLIDES)))
        read_all(rival)
        quiet.wait()
        for link in duels[now]:
            link.sendall(encode(m.Leave()))


def make_the_costliest_requests(port: int, name: str, loud) -> None:
    link = log_in(port, name)
    pings = encode(m.Ping(0)) * 8  # the rest of the rate of messages
    rules = Hub(MagicMock()).requests.rules
    for request, cost in itertools.cycle((encode(r), rules[type(r)].cost) for r in COSTLIEST):
        loud.wait()
        link.sendall(request + encode(m.AskReplay(1)) + pings)
        time.sleep(cost / limits.REQUEST_RATE[0])
        read_all(link)


def log_in_at_the_greatest_cost(port: int, loud) -> None:
    """Each time with a proof, and then a room whose password must be hashed."""
    answer = encode(m.Answer(Exchange(b"guess", "", as_server=False).opening, bytes(32)))
    for number in itertools.count():
        loud.wait()
        with log_in(port, f"caller{number}") as link:
            room = f"room{number}"
            link.sendall(encode(m.Join(room, room)) + encode(m.AskProof(room)) + answer)
            time.sleep(3 / limits.PASSWORD_WORK_RATE[0] / _LOUD_SHARE)
            assert b"challenge" in read_all(link)
            link.sendall(encode(m.Quit()))


def enter_the_costliest_runs(port: int, loud) -> None:
    """The longest stream of the slowest moves, which is refused only once it has been played."""
    link, run = log_in(port, "runner"), zlib.compress((_SLIDES * 5)[:MAX_DAILY_STREAM_BYTES])
    while loud.wait():
        link.sendall(encode(m.EnterDaily(day_at(time.time()), run)))
        for _ in range(round(MAX_DAILY_STREAM_BYTES / limits.DAILY_RUN_RATE[0] / _LOUD_SHARE)):
            time.sleep(1)
            link.sendall(encode(m.Ping(0)))
            read_all(link)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, default=120, help="of quiet and noise together")
    parser.add_argument("--players", type=int, default=10_000, help="in the history")
    parser.add_argument("--logins", action="store_true", help="a neighbour who only logs in")
    parser.add_argument("--daily", action="store_true", help="one who only enters the daily")
    options = parser.parse_args()
    recordings, loud, quiet = record_duels(), multiprocessing.Event(), multiprocessing.Event()
    delays: dict[bool, list[float]] = {False: [], True: []}
    with tempfile.TemporaryDirectory() as folder:
        build_history(Path(folder), options.players)
        with (
            Server(folder, program=[sys.executable, "-m", "benchmarks.recording"]) as server,
            closing(Stage(server.port, recordings)) as stage,
        ):
            arguments = server.port, _NAME, loud
            neighbours = [
                multiprocessing.Process(target=make_the_costliest_requests, args=arguments),
                multiprocessing.Process(
                    target=play_the_costliest_batches, args=(server.port, loud, quiet)
                ),
            ]
            if options.logins or options.daily:
                only = log_in_at_the_greatest_cost if options.logins else enter_the_costliest_runs
                neighbours = [multiprocessing.Process(target=only, args=(server.port, loud))]
            for neighbour in neighbours:
                neighbour.start()
            gc.disable()  # the feeder's own pauses would be counted against the server
            stage.add_duel()
            stage.begin()
            stage.run(_WARM_UP_SECONDS)
            for noisy in [True, False] * (options.seconds // (2 * _TURN_SECONDS)):
                (quiet if noisy else loud).clear()
                (loud if noisy else quiet).set()
                stage.delays = delays[noisy]
                stage.run(_TURN_SECONDS)
            quiet.clear()
            loud.set()
            stage.delays, stage.saves = [], []
            for _ in range(300):
                if not stage.saves:
                    stage.run(0.5)
            failed = stage.dropped > 0 or not stage.saves
            for neighbour in neighbours:
                failed |= not neighbour.is_alive()
                neighbour.kill()
    if failed:
        sys.exit("a client was dropped, or no round was saved")
    p99 = {}
    for noisy, found in delays.items():
        cuts = [1000 * cut for cut in statistics.quantiles(found, n=100)]
        p99[noisy], what = cuts[98], "beside the neighbour" if noisy else "quiet"
        times = f"median {cuts[49]:.2f} ms, p99 {cuts[98]:.2f}, slowest {1000 * max(found):.2f}"
        print(f"{what}: {len(found)} relays, {times}")
    print(f"saved {1000 * max(stage.saves):.0f} ms after the result, beside the neighbour")
    sys.exit(p99[True] > MOST_P99_RATIO * p99[False] or max(stage.saves) > MOST_SAVE_SECONDS)


if __name__ == "__main__":
    main()
