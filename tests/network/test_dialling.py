"""Each way that reaching a server can fail, and servers that misbehave once reached."""

import asyncio
import errno
import socket
import tempfile

import pytest
import trio

from tests.support.duels import seated
from tests.support.probes import HELLO
from tests.support.sockets import LOOPBACK, Guest, client_runtime, listen, mock_server, until
from twinwell_client.address import Address
from twinwell_client.hosting.server_process import start_server
from twinwell_client.net import driver, link_state, tcp
from twinwell_protocol import messages as m
from twinwell_protocol.codec import ProtocolError, encode
from twinwell_protocol.rounds import Header, Player

WELCOME = encode(m.Welcome(1, "ada", b"token", 0, features=[m.EVENINGS, m.GLIMPSES, m.PLAYER_KEYS]))
ROOM = WELCOME + encode(m.RoomView("main", m.RoomOptions(), 1, [m.MemberView(1, "ada")]))


def round_start(rules=None, seat=0):
    header = Header(1, 1, rules or {}, [Player("ada"), Player("bob")])
    return encode(m.RoundStart(header, [1, 2], 0, 0, seat))


ROUND = ROOM + round_start() + encode(m.Live(1))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("example.org", ("example.org", 10420, "")),
        ("  EXAMPLE.org:99/ ", ("example.org", 99, "")),
        ("example.org : 99", ("example.org", 99, "")),
        ("example.org:", ("example.org", 10420, "")),
        ("192.0.2.1:1/Friday Night/", ("192.0.2.1", 1, "Friday Night")),
        ("[::1]:10421", ("::1", 10421, "")),
        ("[::1]/room", ("::1", 10420, "room")),
        ("2001:DB8::1", ("2001:db8::1", 10420, "")),
        ("[fe80::1%eth0]:5", ("fe80::1%eth0", 5, "")),
        ("tcp://my-laptop.local:5", ("my-laptop.local", 5, "")),
        ("ｅｘａｍｐｌｅ.org：５", ("example.org", 5, "")),
    ],
)
def test_addresses_work_as_people_type_them(typed, meant):
    assert Address.parse(typed) == Address(*meant)
    assert Address.parse(str(Address.parse(typed))) == Address(*meant)


@pytest.mark.parametrize(
    "typed",
    ["", ":5", "/room", "a b", "a:0", "a:65536", "a:x", "a:-1", "[::1", "a:1:2", "a/" + "r" * 25],
)
def test_a_malformed_address_says_what_is_wrong(typed):
    with pytest.raises(ValueError, match=r"not an address|not a port|room's name"):
        Address.parse(typed)


async def test_a_refused_connection_asks_whether_the_server_runs(nursery):
    with socket.socket() as not_listening:
        not_listening.bind((LOOPBACK, 0))
        error = await Guest(not_listening.getsockname()[1]).failure()
    assert "refused the connection; is tetris-server running" in error


async def test_a_failure_at_each_of_a_hosts_addresses_names_both_causes(monkeypatch):
    with socket.socket() as first, socket.socket() as second:
        for each in (first, second):
            each.bind((LOOPBACK, 0))

        async def getaddrinfo(*arguments, **options):
            return [(x.family, x.type, 0, "", x.getsockname()) for x in (first, second)]

        monkeypatch.setattr(client_runtime().loop, "getaddrinfo", getaddrinfo)
        error = await Guest(Address("twice.test")).failure()
    assert "is unreachable or refused the connection; is tetris-server running" in error


@pytest.mark.parametrize(
    ("trouble", "sentence"),
    [
        (socket.gaierror(socket.EAI_NONAME, "unknown"), "cannot find the host nowhere.test"),
        (
            OSError(errno.ENETUNREACH, "No network"),
            "cannot reach nowhere.test:10420: Network is unreachable",
        ),
        (None, "does not answer; check the host's firewall"),
    ],
)
async def test_a_host_that_cannot_be_reached_is_named(monkeypatch, trouble, sentence):
    async def getaddrinfo(*arguments, **options):
        raise trouble or await asyncio.Event().wait()

    monkeypatch.setattr(client_runtime().loop, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(tcp, "_CONNECT_SECONDS", 0.2 if trouble is None else 5)
    assert sentence in await Guest(Address("nowhere.test")).failure()


@pytest.mark.parametrize("banner", [b"SSH-2.0-something\r\n", b"", None])
async def test_something_that_does_not_speak_tls_is_not_our_server(nursery, monkeypatch, banner):
    async def answer(stream):
        if banner is None:
            await trio.sleep_forever()
        await stream.send_all(banner)

    if banner is None:
        monkeypatch.setattr(driver, "_DIAL_SECONDS", 0.2)
    assert "does not answer" in await Guest(await listen(nursery, answer)).failure()


@pytest.mark.parametrize(
    ("greeting", "sentence"),
    [
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", "does not answer like a Twinwell server"),
        (encode(m.Hello("chess", 1)), "does not answer like a Twinwell server"),
        (encode(m.Hello(m.APP, 2)), "speaks protocol 2 and this client 1; upgrade"),
    ],
    ids=["web server", "other game", "other version"],
)
async def test_a_wrong_greeting_gets_no_login(nursery, tmp_path, greeting, sentence):
    heard = []
    port = await mock_server(nursery, tmp_path, greeting, heard=heard)
    assert sentence in await Guest(port).failure()
    assert heard == [encode(HELLO)]


@pytest.mark.parametrize("lacking", [m.EVENINGS, m.GLIMPSES, m.PLAYER_KEYS])
async def test_a_server_that_lacks_a_needed_feature_is_called_older(nursery, tmp_path, lacking):
    features = sorted({m.EVENINGS, m.GLIMPSES, m.PLAYER_KEYS, m.BOTS, m.PAGE} - {lacking})
    welcome = encode(m.Welcome(1, "ada", b"token", 0, features=features))
    port = await mock_server(nursery, tmp_path, encode(HELLO), welcome)
    error = await Guest(port).failure()
    assert error == "that server is an older Twinwell; its host should upgrade it"


MISBEHAVIOUR = {
    "huge": (WELCOME + b"\x7f\xff\xff\xff", "the limit is 262144"),
    "deep": (WELCOME + (2000).to_bytes(4) + b"\x91" * 2000, "not valid msgpack"),
    "two welcomes": (WELCOME * 2, "a second welcome"),
    "no such seat": (ROOM + round_start(seat=5), "not in the round"),
    "newer rules": (ROOM + round_start({"portals": True}), "option 'portals'"),
    "gap": (ROUND + encode(m.Update(1, [m.Part(1, 9, 0, b"")])), "is missing"),
    "endless": (ROUND + encode(m.Update(1, [m.Part(1, 0, 800_000, b"")])), "longer than any"),
    "hole": (ROUND + encode(m.Incoming(1, 1, 1, 1, 10)), "malformed"),
    "deluge": (ROUND + encode(m.Incoming(1, 1, 1, 2**40, 0)), "more garbage than"),
    "result": (ROUND + encode(m.Result(1, [], [])), "does not match the seats"),
}


@pytest.mark.parametrize("how", MISBEHAVIOUR)
async def test_a_server_that_misbehaves_ends_the_client_in_one_line(nursery, tmp_path, how):
    data, sentence = MISBEHAVIOUR[how]
    port = await mock_server(nursery, tmp_path, encode(HELLO), data)
    assert sentence in await Guest(port).failure()


async def test_a_server_that_chatters_but_never_welcomes_is_given_up(
    nursery, tmp_path, monkeypatch
):
    monkeypatch.setattr(link_state, "DEAD_LINK_SECONDS", 0.2)
    port = await mock_server(nursery, tmp_path, encode(HELLO), encode(m.Chat("hello")))
    assert "stopped answering" in await Guest(port).failure()


def test_an_impossible_stream_fails_the_session_and_not_the_screen_that_follows_it(world):
    client, _ = seated(world)
    live = client.round
    part = m.Part(1, len(live.tracks[1].data), live.tracks[1].through, b"\x00\x0b")
    client.session.receive(m.Update(live.header.number, [part]), client.now)
    live.follow(client.now + 1)
    with pytest.raises(ProtocolError, match="impossible stream"):
        client.session.receive(m.Pong(0, 0), client.now)


def test_a_stream_whose_very_next_entry_is_impossible_fails_the_session_at_once(world):
    client, _ = seated(world)
    live = client.round
    part = m.Part(1, len(live.tracks[1].data), live.tracks[1].through, b"\x0b")
    with pytest.raises(ProtocolError, match="unknown entry code"):
        client.session.receive(m.Update(live.header.number, [part]), client.now)


def test_endless_garbage_cannot_fill_the_clients_memory(world):
    client, _ = seated(world)
    number = client.round.header.number
    client.round.own.track.data += bytes(256 * 1024)
    client.session.receive(m.Chat("still fine"), client.now)
    client.round.own.track.data += bytes(1)
    with pytest.raises(ProtocolError, match="more garbage than"):
        client.session.receive(m.Incoming(number, 1, 1, 1, 0), client.now)


async def test_a_server_that_goes_away_for_good_is_given_up(nursery, tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "PATIENCE_SECONDS", 0)
    async with trio.open_nursery() as serving:
        port = await mock_server(serving, tmp_path, encode(HELLO), ROOM)
        guest = await Guest(port).seated()
        serving.cancel_scope.cancel()
    assert "did not come back" in await guest.failure()


async def test_quitting_while_the_server_is_away_returns(nursery, tmp_path):
    async with trio.open_nursery() as serving:
        port = await mock_server(serving, tmp_path, encode(HELLO), ROOM)
        guest = await Guest(port).seated()
        serving.cancel_scope.cancel()
    await until(lambda: guest.session.trouble)
    guest.session.quit()
    await until(lambda: guest.done)
    assert not guest.error


async def test_a_bot_game_with_no_temporary_folder_fails_in_one_line(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    said = []
    start_server(client_runtime(), {}, None, "", said.append, said.append)
    assert await until(lambda: said) == [
        "cannot make a temporary folder: No such file or directory"
    ]
