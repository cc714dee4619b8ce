"""The game over WebSocket, on the game's own port."""

import ipaddress

import pytest
import trio
from wsproto import events

from tests.support.probes import HELLO
from tests.support.sockets import LOOPBACK, Host, Raw, client_context, until
from tests.support.web import RejectedError, WebSocketStream
from twinwell_protocol import messages as m
from twinwell_protocol.codec import encode
from twinwell_protocol.fingerprint import fingerprint
from twinwell_server import limits
from twinwell_server.logic.ports import ServerLock
from twinwell_server.transport.http import Http
from twinwell_server.transport.origins import Proxies


@pytest.fixture
async def host(nursery, tmp_path):
    return Host(nursery, tmp_path)


def in_tls(stream):
    return trio.SSLStream(stream, client_context(), https_compatible=True)


async def websocket(port, wss=False, **request):
    tcp = await trio.open_tcp_stream(LOOPBACK, port)
    return await WebSocketStream.open(in_tls(tcp) if wss else tcp, **request)


async def log_in(stream, name="ada", password=""):
    client = Raw(stream)
    await client.send(HELLO, m.Login(name, password=password))
    return client


def trusting(*networks):
    return Proxies(map(ipaddress.ip_network, networks))


@pytest.mark.parametrize("wss", [False, True])
@pytest.mark.parametrize("tls_inside", [False, True])
async def test_it_shares_a_room_with_a_native_client(host, wss, tls_inside):
    stream = await websocket(host.port, wss, path="/any/path?at=all")
    guest = await log_in(in_tls(stream) if tls_inside else stream)
    native = await Raw.open(host.port, "bob")
    for client in (native, guest):
        await client.send(m.Join("main"))
        await client.expect(m.RoomView)
    await native.send(m.Say("hello"))
    while (await guest.expect(m.Chat)).text != "hello":
        pass
    assert host.gateway.connections == 2


async def test_the_tls_inside_has_the_servers_own_certificate(host):
    inner = in_tls(await websocket(host.port))
    await inner.do_handshake()
    assert fingerprint(inner.getpeercert(binary_form=True)) == host.fingerprint


async def test_frames_need_not_align_with_messages(host):
    stream = await websocket(host.port)
    for byte in encode(HELLO) + encode(m.Login("ada")):
        await stream.send_event(events.BytesMessage(bytes([byte]), message_finished=byte % 2 == 0))
    assert (await Raw(stream).expect(m.Welcome)).name == "ada"


async def test_many_messages_in_a_frame_each_count_as_many(host):
    stream = await websocket(host.port)
    client = await log_in(stream)
    frames = [events.BytesMessage(encode(m.Ping(1)))] * (limits.MESSAGE_RATE[1] + 200)
    await stream.stream.send_all(b"".join(map(stream.socket.send, frames)))
    assert "messages a second" in (await client.expect(m.Goodbye)).reason


async def test_a_message_too_large_is_refused_before_its_frame_ends(host):
    stream = await websocket(host.port)
    frame = stream.socket.send(events.BytesMessage((10**6).to_bytes(4) + bytes(10**6)))
    await stream.stream.send_all(frame[:100])
    assert "the limit is 8192" in (await Raw(stream).expect(m.Goodbye)).reason
    assert (await stream.next_event()).code == 1000


async def test_it_has_the_same_time_to_log_in(host):
    stream = await websocket(host.port)
    await until(lambda: host.gateway.connections)
    host.hub.tick(host.now + 1)
    for second in range(2, int(limits.LOGIN_SECONDS) + 3):
        host.hub.tick(host.now + second * 1.001)
    assert await stream.receive_some() == b""
    assert host.hub.refusals["timeout"] == 1


async def test_it_counts_among_the_connections_of_its_address(nursery, tmp_path):
    host = Host(nursery, tmp_path, per_address=1)
    native = await Raw.open(host.port, "bob")
    refused = await log_in(await websocket(host.port))
    assert "1 connection from one address" in (await refused.expect(m.Goodbye)).reason
    assert await native.is_answered()


@pytest.mark.parametrize(
    ("event", "answer"),
    [
        (events.Ping(b"x"), events.Pong(b"x")),
        (events.CloseConnection(1001, ""), events.CloseConnection(1001, "")),
        (events.TextMessage("hi"), events.CloseConnection(1003, "send binary frames")),
    ],
)
async def test_other_frames_get_the_standard_answer(host, event, answer):
    stream = await websocket(host.port)
    await stream.send_event(event)
    assert await stream.next_event() == answer


@pytest.mark.parametrize(
    "origin", ["https://evil.example", "null", "http://game.example:2", "http://game.example:1.x"]
)
async def test_another_sites_page_is_refused(host, origin):
    with pytest.raises(RejectedError, match="403"):
        await websocket(host.port, host="game.example:1", origin=origin)


@pytest.mark.parametrize("origin", ["http://game.example:1", "https://public.example"])
async def test_our_own_page_connects_even_if_a_proxy_rewrites_the_host(nursery, tmp_path, origin):
    host = Host(nursery, tmp_path, http=Http(own_urls=lambda: ["https://public.example"]))
    client = await log_in(await websocket(host.port, host="Game.example:1", origin=origin))
    assert await client.is_answered()


async def test_messages_on_bare_tcp_are_refused(host):
    tcp = await trio.open_tcp_stream(LOOPBACK, host.port)
    await tcp.send_all(encode(HELLO) + encode(m.Login("ada")))
    answer = b"".join([data async for data in tcp])
    assert answer.startswith(b"HTTP/1.1 400")
    assert b"starts with TLS" in answer
    assert not host.hub.people.by_token


@pytest.mark.parametrize(("proxy", "second_guest"), [(LOOPBACK, "password"), ("::1", "guesses")])
async def test_wrong_passwords_count_by_guest_only_behind_a_named_proxy(
    nursery, tmp_path, proxy, second_guest
):
    host = Host(nursery, tmp_path, lock=ServerLock("sesame"), http=Http(proxies=trusting(proxy)))

    async def guess(forwarded):
        stream = await websocket(host.port, x_forwarded_for=forwarded)
        return (await (await log_in(stream, password="no")).expect(m.Goodbye)).code

    codes = [await guess(f"10.0.0.{n}, 192.0.2.1") for n in range(limits.GUESS_RATE[1] + 1)]
    assert codes[-2:] == ["password", "guesses"]
    assert await guess("192.0.2.2") == second_guest


async def test_a_named_proxy_is_not_limited_as_one_address(nursery, tmp_path):
    host = Host(nursery, tmp_path, per_address=1, http=Http(proxies=trusting(LOOPBACK)))
    streams = [await websocket(host.port, x_forwarded_for=f"192.0.2.{n}") for n in range(40)]
    assert await (await log_in(streams[-1])).is_answered()
    assert host.gateway.connections == 40
    assert await (await Raw.open(host.port, "native")).is_answered()


@pytest.mark.parametrize(
    ("peer", "forwarded", "guest"),
    [
        ("192.0.2.9", ["192.0.2.1"], "192.0.2.9"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["192.0.2.7", "192.0.2.1", "10.0.0.2"], "192.0.2.1"),
        ("10.0.0.1", ["192.0.2.7", "\x1b[2J"], "10.0.0.1"),
        ("10.0.0.1", ["::ffff:192.0.2.1"], "192.0.2.1"),
        ("10.0.0.1", ["2001:db8::5"], "2001:db8::/64"),
    ],
)
def test_the_guest_is_the_last_address_that_is_no_named_proxy(peer, forwarded, guest):
    assert trusting("10.0.0.0/8").guest(peer, {"x-forwarded-for": forwarded}).origin == guest
