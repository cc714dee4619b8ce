"""HTTP's own limits: past one, a short refusal, and no player notices."""

import gzip
import ipaddress
import random
from http import HTTPStatus

import pytest
import trio

from tests.support.processes import PATIENCE
from tests.support.sockets import LOOPBACK, Host, Raw, client_context, until
from tests.support.web import get
from twinwell_server import limits
from twinwell_server.transport.http import Http
from twinwell_server.transport.origins import Proxies
from twinwell_server.transport.response import Body, Response

LARGE = random.Random(1).randbytes(3 * limits.MAX_UNSENT_BYTES)
FILES = {
    "/large": Response(HTTPStatus.OK, Body(LARGE)),
    "/": Response(HTTPStatus.OK, Body(b"small")),
}
GET = b"GET / HTTP/1.1\r\nHost: x\r\n"
UPGRADE = GET + b"Connection: upgrade\r\nUpgrade: websocket\r\n"
KEY = b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"


@pytest.fixture
async def start(nursery, tmp_path):
    return lambda *proxies: Host(
        nursery,
        tmp_path,
        http=Http(
            lambda target, _: FILES[target.partition("?")[0]],
            Proxies(map(ipaddress.ip_network, proxies)),
        ),
    )


async def fetch(host, *arguments, **headers):
    return await trio.to_thread.run_sync(lambda: get(host.port, *arguments, **headers))


async def sending(host, data):
    stream = await trio.open_tcp_stream(LOOPBACK, host.port)
    await stream.send_all(data)
    return stream


async def to_the_end(stream):
    with trio.fail_after(PATIENCE):
        async with stream:
            return b"".join([data async for data in stream])


async def test_a_file_larger_than_a_players_buffer_arrives_whole_in_either_encoding(start):
    host = start()
    assert (await fetch(host, "/large", accept_encoding="gzip;q=0, br")).body == LARGE
    zipped = await fetch(host, "/large?x=1", accept_encoding="br, GZIP;q=0.5")
    assert zipped.headers["Content-Encoding"] == "gzip"
    assert gzip.decompress(zipped.body) == LARGE


async def test_one_connection_serves_many_requests_and_head_has_no_body(start):
    requests = GET.replace(b"GET", b"HEAD") + b"\r\n" + GET + b"Connection: close\r\n\r\n"
    answer = await to_the_end(await sending(start(), requests))
    assert (answer.count(b"Content-Length: 5"), answer.count(b"small")) == (2, 1)


async def test_it_is_served_over_tls_too(start):
    tcp = await trio.open_tcp_stream(LOOPBACK, start().port)
    stream = trio.SSLStream(tcp, client_context(), https_compatible=True)
    await stream.send_all(b"GET /large HTTP/1.0\r\n\r\n")
    assert (await to_the_end(stream)).endswith(LARGE)


async def test_without_the_page_a_browser_is_told_what_the_host_must_do(nursery, tmp_path):
    response = await fetch(Host(nursery, tmp_path), "/main")
    assert (response.status, b"--web" in response.body) == (404, True)


BAD = {
    "not http": (b"hello there\r\n\r\n", 400),
    "no host": (b"GET / HTTP/1.1\r\n\r\n", 400),
    "post": (b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 999999999\r\n\r\n", 405),
    "connect": (b"CONNECT x:1 HTTP/1.1\r\nHost: x\r\n\r\n", 405),
    "body": (GET + b"Content-Length: 5\r\n\r\n", 400),
    "chunked": (GET + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n", 400),
    "endless": (GET + b"X: " + b"x" * 3 * limits.HTTP_HEAD_BYTES, 431),
    "long": (GET + b"X: " + b"x" * limits.HTTP_HEAD_BYTES + b"\r\n\r\n", 431),
    "many lines": (GET + b"a:\r\n" * limits.HTTP_HEAD_PARTS + b"\r\n", 431),
    "no Upgrade": (GET + KEY + b"\r\n", 426),
    "no Connection": (GET + b"Upgrade: websocket\r\n" + KEY + b"\r\n", 426),
    "no key": (UPGRADE + b"\r\n", 400),
    "not ascii": (UPGRADE + KEY + b"Sec-WebSocket-Protocol: \xff\r\n\r\n", 400),
    "too soon": (UPGRADE + KEY + b"\r\n\x82", 400),
}


@pytest.mark.parametrize("kind", BAD)
async def test_a_bad_request_gets_a_short_refusal(start, kind):
    request, status = BAD[kind]
    answer = await to_the_end(await sending(start(), request))
    assert answer.startswith(b"HTTP/1.1 %d " % status)
    assert len(answer) < 400


async def test_a_request_that_never_ends_is_closed(start, monkeypatch):
    monkeypatch.setattr(limits, "HTTP_REQUEST_SECONDS", 0.05)
    assert await to_the_end(await sending(start(), GET)) == b""


async def test_a_download_that_nobody_reads_holds_nobody_up_and_is_ended(start, monkeypatch):
    monkeypatch.setattr(limits, "HTTP_PIECE_SECONDS", 0.2)
    host = start()
    player = await Raw.open(host.port, "ada")
    deaf = await sending(host, GET.replace(b"/ ", b"/large ") + b"\r\n")
    first = await deaf.receive_some(10)
    assert await player.is_answered()
    assert host.gateway.connections == 1
    await until(lambda: len(host.listener._open) == 1)
    assert 0 < len(first + await to_the_end(deaf)) < len(LARGE)


@pytest.mark.parametrize(
    ("limit", "words"), [("HTTP_CONNECTIONS", b"in all"), ("HTTP_PER_ADDRESS", b"one address")]
)
async def test_a_connection_too_many_is_refused_and_terminals_still_join(
    start, monkeypatch, limit, words
):
    monkeypatch.setattr(limits, limit, 1)
    host = start()
    kept = await sending(host, GET + b"\r\n")
    await kept.receive_some()
    refused = await fetch(host)
    assert (refused.status, words in refused.body) == (503, True)
    assert refused.headers["Retry-After"] == refused.headers["Refresh"] == "2"
    assert await (await Raw.open(host.port, "ada")).is_answered()
    await kept.send_eof()
    await to_the_end(kept)
    assert (await fetch(host)).status == 200


@pytest.mark.parametrize(
    ("limit", "rate"), [("HTTP_BYTE_RATE", (0.001, 10)), ("HTTP_REQUEST_RATE", (0.001, 2))]
)
async def test_each_guest_has_an_allowance_of_their_own(start, monkeypatch, limit, rate):
    monkeypatch.setattr(limits, limit, rate)
    host = start(LOOPBACK)
    statuses = [(await fetch(host, x_forwarded_for=f"192.0.2.{n}")).status for n in (1, 1, 1, 2)]
    assert statuses == [200, 200, 429, 200]
