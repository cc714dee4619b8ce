"""The server's connection needs only bytes and an origin."""

import ssl
from contextlib import suppress

import pytest

from tests.support.machine import ServerEnd
from tests.support.probes import HELLO
from tests.support.sockets import client_context
from twinwell_protocol import messages as m
from twinwell_protocol.codec import encode, server_decoder
from twinwell_server import limits
from twinwell_server.transport.certificate import own_context
from twinwell_server.transport.connection import Caller
from twinwell_server.transport.tls import Tls

OPENING = encode(HELLO) + encode(m.Login("ada"))


def exchange(world, *chunks, origin="10.0.0.1"):
    """The last of each kind of message that the server answers these bytes with."""
    written = []
    server = ServerEnd(world, origin, written.append)
    for chunk in chunks:
        server.receive(chunk)
    return {type(each): each for each in server_decoder().feed(b"".join(filter(None, written)))}


def test_bytes_may_arrive_cut_anywhere(world):
    assert exchange(world, *(bytes([byte]) for byte in OPENING))[m.Welcome].name == "ada"


def test_the_limits_on_rate_hold_with_no_socket(world):
    answers = exchange(world, OPENING, encode(m.Ping(1)) * (limits.MESSAGE_RATE[1] + 1))
    assert "messages a second" in answers[m.Goodbye].reason


def test_connections_are_counted_by_origin(world):
    world.start_server(per_address=1)
    origins = "10.0.0.1", "10.0.0.1", "10.0.0.2"
    welcomed = [m.Welcome in exchange(world, OPENING, origin=origin) for origin in origins]
    assert welcomed == [True, False, True]
    assert "from one address" in exchange(world, OPENING, origin="10.0.0.2")[m.Goodbye].reason


class Inverted:
    """A carrier that changes the bytes, as a WebSocket's mask does."""

    def __init__(self, deliver):
        self._deliver = deliver

    def unwrap(self, data):
        return [invert(data)]

    def write(self, data):
        self._deliver(invert(data))

    def close(self):
        pytest.fail("the server hung up")


def invert(data):
    return bytes(byte ^ 0xFF for byte in data)


def test_tls_runs_inside_any_carrier(world, tmp_path):
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    client = client_context().wrap_bio(incoming, outgoing)
    carrier = Tls(own_context(tmp_path)[0], Inverted(lambda data: incoming.write(invert(data))))
    connection = world.gateway.open(carrier, Caller("here", False), world.now)
    for step in (client.do_handshake, client.do_handshake, lambda: client.write(encode(HELLO))):
        with suppress(ssl.SSLWantReadError):
            step()
        connection.receive(invert(outgoing.read()), world.now)
    assert client.read() == encode(HELLO)
