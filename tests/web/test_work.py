"""Whatever carries a client's bytes, the work of opening them counts against its limits."""

import pytest
import trio
from wsproto import events

from tests.support.probes import HELLO
from tests.support.processes import PATIENCE
from tests.support.sockets import LOOPBACK, Host, Raw, client_context, until
from tests.support.web import SealedStream, WebSocketStream
from twinwell_protocol import messages as m
from twinwell_protocol.codec import encode
from twinwell_server import limits
from twinwell_server.transport.first_byte import FirstByteSwitch
from twinwell_server.transport.listener import _Fork
from twinwell_server.transport.tcp import Tcp

MANY = 10 * limits.MESSAGE_RATE[1]  # and yet within the limit on bytes
LONG = (8000).to_bytes(4) + bytes(MANY)  # the start of one message


class Gathering(trio.abc.Stream):
    """While `held` is a bytearray, what is sent gathers there, so as to arrive in a few reads."""

    def __init__(self, stream):
        self.stream, self.held = stream, None

    async def send_all(self, data):
        if self.held is None:
            await self.stream.send_all(data)
        else:
            self.held += data

    async def release(self):
        held, self.held = self.held, None
        await self.send_all(held)

    async def receive_some(self, max_bytes=None):
        return await self.stream.receive_some(max_bytes)

    async def wait_send_all_might_not_block(self):
        await self.stream.wait_send_all_might_not_block()

    async def aclose(self):
        await self.stream.aclose()


async def tls(stream):
    stream = trio.SSLStream(stream, client_context(), https_compatible=True)
    await stream.do_handshake()
    return stream


LAYERS = {"tls": tls, "websocket": WebSocketStream.open, "sealed": SealedStream.open}


async def connect(host, layers):
    """The innermost layer, and what gathers its output for the one round it."""
    stream = await trio.open_tcp_stream(LOOPBACK, host.port)
    *outer, inner = layers.split()
    for layer in outer:
        stream = await LAYERS[layer](stream)
    gathering = Gathering(stream)
    return await LAYERS[inner](gathering), gathering


@pytest.fixture
async def host(nursery, tmp_path, monkeypatch):
    # So that a slow machine does not earn the client more.
    monkeypatch.setattr(limits, "MESSAGE_RATE", (1.0, limits.MESSAGE_RATE[1]))
    return Host(nursery, tmp_path)


@pytest.mark.parametrize("logged_in", [False, True])
@pytest.mark.parametrize(
    ("layers", "pieces"),
    [
        ("websocket", [events.BytesMessage(b"")] * MANY),
        ("websocket", [events.BytesMessage(b"", message_finished=False)] * MANY),
        ("websocket", [events.Ping()] * MANY),
        ("tls websocket", [events.Pong()] * MANY),
        ("websocket sealed", [b""] * MANY),
        ("tls", [bytes([byte]) for byte in LONG]),
        ("websocket tls", [bytes([byte]) for byte in LONG]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_pieces_that_make_no_message_count_as_messages(host, layers, pieces, logged_in):
    stream, gathering = await connect(host, layers)
    client = Raw(stream)
    await client.send(HELLO)
    if logged_in:
        await client.send(m.Login("ada"))
        await client.expect(m.Welcome)
    gathering.held = bytearray()
    for piece in pieces:
        await (stream.send_all if isinstance(piece, bytes) else stream.send_event)(piece)
    await gathering.release()
    assert "each frame or record" in (await client.expect(m.Goodbye)).reason


async def test_a_message_in_a_record_of_its_own_counts_once(host):
    stream, gathering = await connect(host, "tls")
    client = Raw(stream)
    await client.send(HELLO, m.Login("ada"))
    gathering.held = bytearray()
    for number in range(2 * limits.MESSAGE_RATE[1]):
        await stream.send_all(encode(m.Ping(number)))
    await gathering.release()
    answers = 0
    with trio.fail_after(PATIENCE):
        while not isinstance(message := await client.receive(), m.Goodbye):
            answers += isinstance(message, m.Pong)
    assert answers == pytest.approx(limits.MESSAGE_RATE[1], abs=PATIENCE)


async def test_the_records_of_a_handshake_count_too(host):
    hello = b"\1" + (2 * MANY).to_bytes(3) + bytes(MANY)
    tcp = await trio.open_tcp_stream(LOOPBACK, host.port)
    await tcp.send_all(b"".join(b"\x16\3\1\0\1" + bytes([byte]) for byte in hello))
    await until(lambda: host.hub.refusals["protocol"])


@pytest.mark.parametrize("before", [b"", b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"])
async def test_a_request_in_too_many_records_is_refused(host, before):
    stream, gathering = await connect(host, "tls")
    gathering.held = bytearray()
    await stream.send_all(before)
    for byte in b"GET /" + b"x" * MANY:
        await stream.send_all(bytes([byte]))
    await gathering.release()
    assert b"HTTP/1.1 431" in b"".join([data async for data in stream])


async def test_a_request_is_kept_whole_though_more_is_read_before_http_takes_over():
    fork = _Fork(FirstByteSwitch({}, Tcp(None, LOOPBACK)))
    assert [*fork.unwrap(b"GET / "), *fork.unwrap(b"HTTP/1.1")] == []
    assert b"".join(fork.request) == b"GET / HTTP/1.1"
