"""Whatever arrives, the HTTP and WebSocket decoders answer or hang up, and never fail."""

from contextlib import suppress
from ipaddress import ip_network

import h11
import trio
from hypothesis import given
from hypothesis import strategies as st
from wsproto import ConnectionType, events
from wsproto.connection import Connection

from twinwell_server.transport.http import Http
from twinwell_server.transport.origins import Proxies
from twinwell_server.transport.websocket import WebSocket
from twinwell_server.web.site import Site

HEADERS = {
    b"Host": b"game.example",
    b"Connection": b"keep-alive, Upgrade",
    b"Upgrade": b"websocket",
    b"Sec-WebSocket-Version": b"13",
    b"Sec-WebSocket-Key": b"AAAAAAAAAAAAAAAAAAAAAA==",
}
NAMES = [
    *HEADERS,
    *b"Origin X-Forwarded-For Accept-Encoding Content-Length Transfer-Encoding Expect".split(),
    *b"Sec-WebSocket-Protocol Sec-WebSocket-Extensions".split(),
]
VALUES = [b"", b"0", b"chunked", b"gzip", b"100-continue", b"::1%\xff", b"xn--", b"a..b", b"close"]


class Script:
    """A socket, and its carrier, that says these things and then ends."""

    def __init__(self, chunks=()):
        self._chunks, self.written = list(filter(None, chunks)), b""

    async def read(self):
        if not self._chunks:
            raise ConnectionAbortedError
        return self._chunks.pop(0)

    async def flush(self):
        pass

    def unwrap(self, data):
        return [data]

    def write(self, data):
        self.written += data


@st.composite
def cut_up(draw, data):
    cuts = sorted(draw(st.lists(st.integers(0, len(data)), max_size=5)))
    return [data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


@st.composite
def damaged(draw, wholes):
    data = bytearray(b"".join(draw(st.lists(wholes, min_size=1, max_size=3))))
    for _ in range(draw(st.integers(0, 2))):
        place = draw(st.integers(0, len(data)))
        data[place : place + draw(st.integers(0, 3))] = draw(st.binary(max_size=9))
    return draw(cut_up(bytes(data)))


@st.composite
def requests(draw):
    value = st.sampled_from(VALUES) | st.binary(max_size=8)
    headers = HEADERS | draw(st.dictionaries(st.sampled_from(NAMES), value, max_size=3))
    method = draw(st.sampled_from([b"GET", b"GET", b"HEAD", b"PUT"]))
    target = b"/" + draw(st.text("%/.?#af09", max_size=30)).encode()
    version = draw(st.sampled_from([b"1.1", b"1.1", b"1.0", b"2.0"]))
    fields = b"".join(b"%s: %s\r\n" % header for header in headers.items())
    return b"%s %s HTTP/%s\r\n%s\r\n" % (method, target, version, fields)


def framed(event):
    return Connection(ConnectionType.CLIENT).send(event)


def accepted(script):
    return WebSocket(script, h11.Request(method="GET", target="/", headers=list(HEADERS.items())))


FRAMES = st.one_of(
    st.builds(events.BytesMessage, st.binary(max_size=200), message_finished=st.booleans()),
    st.builds(events.Ping, st.binary(max_size=9)),
    st.builds(events.Pong, st.binary(max_size=9)),
    st.builds(events.TextMessage, st.text(max_size=9)),
    st.builds(events.CloseConnection, st.integers(1000, 4999), st.text(max_size=9)),
).map(framed)


@given(damaged(requests()))
def test_any_request_is_answered_with_http_or_not_at_all(chunks):
    script = Script(chunks)
    everyone = Proxies([ip_network("0.0.0.0/0")])
    with suppress(ConnectionAbortedError):
        trio.run(Http(Site().answer, everyone).converse, script, script, "127.0.0.1", b"")
    assert script.written[:9] in (b"", b"HTTP/1.1 ")


@given(damaged(FRAMES))
def test_any_frames_are_unwrapped_or_end_the_connection(chunks):
    websocket, carried = accepted(Script()), b""
    with suppress(ConnectionAbortedError):
        for chunk in chunks:
            carried += b"".join(websocket.unwrap(chunk))
    websocket.write(b"a goodbye may follow")
    assert len(carried) <= sum(map(len, chunks))


@given(st.lists(st.binary(max_size=300)), st.data())
def test_good_frames_cut_anywhere_carry_the_same_bytes(payloads, data):
    websocket = accepted(Script())
    chunks = data.draw(cut_up(b"".join(framed(events.BytesMessage(each)) for each in payloads)))
    carried = [each for chunk in chunks for each in websocket.unwrap(chunk)]
    assert b"".join(carried) == b"".join(payloads)
