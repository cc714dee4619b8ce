"""The history of the real server: killed, short of space and administered."""

import itertools
import os
import socket
import sqlite3
import ssl
import sys
from contextlib import ExitStack, closing, suppress
from random import Random
from threading import Timer

import pytest

from tests.support.processes import PATIENCE, Server, run, wait_until
from tests.support.replays import made_up
from twinwell_protocol import messages as m
from twinwell_protocol.codec import encode, server_decoder
from twinwell_protocol.limits import PROTOCOL_VERSION
from twinwell_protocol.replay import decode_replay, verify
from twinwell_server.history.store import Store

KILLS = int(os.environ.get("TWINWELL_EXAMPLES", "0")) // 20 or 5


class Caller:
    """Just enough of a client to start a round and walk out of it, which takes no time."""

    rooms = map(str, itertools.count())

    def __init__(self, server, name, secret=None):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        plain = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._socket = context.wrap_socket(plain)
        self.close = self._socket.close
        self._messages = self._read()
        self.send(m.Hello(m.APP, PROTOCOL_VERSION), m.Login(name, secret or name.encode()))
        self.name = self.wait_for(m.Welcome).name

    def send(self, *messages):
        self._socket.sendall(b"".join(map(encode, messages)))

    def wait_for(self, kind):
        return next(message for message in self._messages if isinstance(message, kind))

    def beat(self, loser):
        room = next(self.rooms)
        for caller in (self, loser):
            caller.send(m.Join(room), m.SetReady(True))
        loser.wait_for(m.RoundStart)
        loser.send(m.Leave())
        return self.wait_for(m.Saved)

    def _read(self):
        decoder = server_decoder()
        while data := self._socket.recv(65536):
            yield from decoder.feed(data)
        raise ConnectionError("the server hung up")


def duel(server, winner="ann", loser="bob"):
    with closing(Caller(server, winner)) as first, closing(Caller(server, loser)) as second:
        saved = first.beat(second)
        for caller in (first, second):
            caller.send(m.Quit())
            with suppress(OSError):  # once the server hangs up, the name is free again
                caller.wait_for(m.Goodbye)
    return saved


def test_no_result_announced_as_saved_is_lost_to_a_kill_at_any_moment(tmp_path):
    chance, announced = Random(1), []
    for _ in range(KILLS):
        with Server(tmp_path) as server:
            announced.append(duel(server))
            # The moment of the kill is the test's random input, not a wait for anything.
            killer = Timer(chance.uniform(0, 0.1), server.process.kill)
            with ExitStack() as stack, suppress(OSError):
                ann, bob = (stack.enter_context(closing(Caller(server, n))) for n in ("ann", "bob"))
                killer.start()
                for _ in range(15):
                    announced.append(ann.beat(bob))
            killer.join()
    with closing(Store(tmp_path, 10**6)) as store:
        newest = [0] + [saved.replay for saved in announced[::50]]
        listed = {past.id for before in newest for past in store.rounds.page(before).rounds}
        ann, bob = store.ladder.top("ann").rungs
        assert ann.wins == bob.rounds == bob.head_to_head[0] >= len(announced)
        assert len({saved.replay for saved in announced}) == len(announced)
        for saved in announced:
            assert (saved.error, saved.replay in listed) == ("", True)
            verify(decode_replay(store.rounds.replay_chunk(saved.replay, 0).data))


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_is_reported_and_play_goes_on_and_is_saved_later(server):
    from resource import RLIM_INFINITY, RLIMIT_FSIZE, prlimit

    assert duel(server).replay == 1
    prlimit(server.process.pid, RLIMIT_FSIZE, (4096, RLIM_INFINITY))
    for _ in range(2):
        assert "cannot use its disk" in duel(server).error
    wait_until(lambda: "cannot use its disk" in server.log)
    prlimit(server.process.pid, RLIMIT_FSIZE, (RLIM_INFINITY, RLIM_INFINITY))
    saved = duel(server)
    assert (saved.replay, sorted(saved.head_to_head)) == (4, [0, 4])


def name_given(server, name, secret):
    with closing(Caller(server, name, secret)) as caller:
        caller.send(m.Quit())
        return caller.name


def test_a_second_server_on_one_folder_says_so_and_exits(server):
    second = server.operate("--host", "127.0.0.1", "--port", 0)
    assert (second.returncode, second.stdout) == (1, "")
    assert f"another server is using {server.data_dir}" in second.stderr
    assert duel(server).replay == 1


@pytest.mark.parametrize("running", [True, False])
def test_the_operator_approves_a_claim_and_merges_records_with_or_without_a_server(
    tmp_path, running
):
    with ExitStack() as stack:
        server = stack.enter_context(Server(tmp_path))
        duel(server, "ann", "bob")
        duel(server, "annie", "bob")
        with closing(Caller(server, "ann", b"phone")) as phone:
            phone.send(m.Claim())
            code = phone.wait_for(m.ClaimState).code
        if not running:
            stack.close()
        assert server.operate("--list-claims").stdout == f"{code}: ann-2 asks to be ann\n"
        assert "no claim with that code" in server.operate("--approve", "1").stderr
        assert server.operate("--approve", code).stdout == "Approved.\n"
        assert "nobody is called 'cy'" in server.operate("--merge", "cy", "--into", "ann").stderr
        assert server.operate("--merge", "annie", "--into", "ann").returncode == 0
        assert server.operate("--list-claims").stdout == "No claim is waiting.\n"
        rows = [line.split() for line in server.operate("--list-players").stdout.splitlines()]
        assert [(row[0], *row[2:]) for row in rows[1:]] == [("ann", "2", "2"), ("bob", "2", "0")]
    with Server(tmp_path) as server:
        for name, secret in (("ann", b"phone"), ("annie", b"annie"), ("ann", b"annie")):
            wait_until(lambda n=name, s=secret: name_given(server, n, s) == "ann")


def test_a_lowered_cap_says_what_it_would_delete_before_it_does(tmp_path):
    with closing(Store(tmp_path, 10**8)) as store:
        for _ in range(3):
            store.rounds.record(made_up("ann", "bob"), [b"", b""])
    with closing(sqlite3.connect(tmp_path / "history.sqlite")) as database, database:
        database.execute("UPDATE rounds SET replay_bytes = 600000")
    with Server(tmp_path, "--replay-megabytes", 1) as server:
        assert "will delete the 2 oldest replays" in " ".join(server.announcement)
        assert len(list(tmp_path.glob("replays/*"))) == 3
        duel(server)
        assert sorted(path.stem[-1] for path in tmp_path.glob("replays/*")) == ["3", "4"]


def test_the_operator_can_list_players_and_release_a_name_while_the_server_runs(server):
    def operate(*flags):
        return run("tetris-server", "--data-dir", server.data_dir, *flags)

    duel(server, "ゆき", "bob")
    assert name_given(server, "bob", b"new laptop") == "bob-2"
    assert operate("--release", "BOB").returncode == 0
    assert operate("--list-players").stdout.splitlines() == [
        "name              rating  rounds    wins",
        "ゆき                1605       1       1",
        "bob                 1395       1       0  released",
    ]
    wait_until(lambda: name_given(server, "bob", b"new laptop") == "bob")
    unknown = operate("--release", "cy")
    assert (unknown.returncode, unknown.stderr.count("\n")) == (1, 1)


def test_the_operators_commands_create_nothing_in_a_wrong_folder(tmp_path):
    done = run("tetris-server", "--data-dir", tmp_path, "--list-players")
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "there is no history" in done.stderr
