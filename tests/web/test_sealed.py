"""The sealed carrier, which a tab has in place of TLS."""

import pytest
import trio

from tests.support.probes import HELLO
from tests.support.sockets import LOOPBACK, Host, Raw, until
from tests.support.web import SealedStream, WebSocketStream
from twinwell_protocol import messages as m
from twinwell_protocol.codec import encode

OPENING = encode(HELLO) + encode(m.Login("ada"))


@pytest.fixture
async def host(nursery, tmp_path):
    return Host(nursery, tmp_path)


async def websocket(host):
    return await WebSocketStream.open(await trio.open_tcp_stream(LOOPBACK, host.port))


async def test_boxes_may_arrive_cut_anywhere_or_joined(host):
    sealed = await SealedStream.open(await websocket(host))
    for byte in sealed.seal(OPENING[:9]) + sealed.seal(b"") + sealed.seal(OPENING[9:]):
        await sealed.websocket.send_all(bytes([byte]))
    await sealed.websocket.send_all(sealed.seal(encode(m.Ping(1))) + sealed.seal(encode(m.Ping(2))))
    client = Raw(sealed)
    assert (await client.expect(m.Welcome)).name == "ada"
    assert [(await client.expect(m.Pong)).sent for _ in range(2)] == [1, 2]


@pytest.mark.parametrize("harm", ["altered", "repeated", "from another connection", "no box"])
async def test_a_box_that_is_not_the_next_of_its_connection_ends_it(host, harm):
    sealed, other = [await SealedStream.open(await websocket(host)) for _ in range(2)]
    box = sealed.seal(b"")
    first = {
        "altered": box[:-1] + bytes([box[-1] ^ 1]),
        "repeated": box + box,
        "from another connection": other.seal(b""),
        "no box": b"\0\0",
    }[harm]
    await sealed.websocket.send_all(first + sealed.seal(OPENING))
    assert await sealed.receive_some() == b""
    assert not host.hub.people.by_token


async def test_a_key_that_would_give_no_secret_is_refused(host):
    stream = await websocket(host)
    await until(lambda: host.gateway.connections == 1)
    await stream.send_all(b"\1" + bytes(32))
    await until(lambda: host.gateway.connections == 0)
