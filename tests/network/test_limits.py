"""Past a limit: a clear refusal, and nobody else notices."""

import selectors
import socket

import msgpack
import pytest
import trio

from tests.support.probes import HELLO, fill_lobby
from tests.support.sockets import LOOPBACK, Guest, Host, Raw, until
from twinwell_client.net.link import LinkError
from twinwell_protocol import messages as m
from twinwell_protocol.codec import encode
from twinwell_server import limits
from twinwell_server.transport import gateway, origins


def framed(value):
    body = msgpack.packb(value)
    return len(body).to_bytes(4) + body


EXCESSES = {
    "size": ((8193).to_bytes(4), "the limit is 8192"),
    "nesting": (framed({"kind": "x", "x": [[[[[[[[1]]]]]]]]}), "nested more than 8"),
    "junk": (b"\0\0\0\1\xc1", "not valid msgpack"),
    "type": (framed({"kind": "say", "text": 5}), "malformed Say"),
    "messages": (framed({"kind": "x"}) * 10_000, "messages a second"),
    "bytes": (framed({"kind": "x", "x": bytes(8000)}) * 45, "bytes a second"),
}


@pytest.mark.parametrize("excess", EXCESSES)
async def test_a_client_past_a_limit_is_told_why_and_dropped_alone(host, excess):
    data, reason = EXCESSES[excess]
    bystander, offender = await Raw.open(host.port, "ada"), await Raw.open(host.port, "bob")
    await offender.send_bytes(data)
    assert reason in (await offender.expect(m.Goodbye)).reason
    with pytest.raises(LinkError):
        await offender.receive()
    assert await bystander.is_answered()
    assert [member.name for member in host.hub.people.by_token.values()] == ["ada"]


async def test_a_message_of_exactly_the_largest_size_is_accepted(host):
    client = await Raw.open(host.port, "ada")
    data = framed({"kind": "x", "x": bytes(8179)})
    assert len(data) == 4 + 8192
    await client.send_bytes(data)
    assert await client.is_answered()


async def test_a_handshake_that_never_finishes_is_closed(host, monkeypatch):
    monkeypatch.setattr(limits, "LOGIN_SECONDS", 0)
    async with await trio.open_tcp_stream(LOOPBACK, host.port) as stream:
        await until(lambda: host.hub.refusals["timeout"])
        assert await stream.receive_some() == b""
    await until(lambda: not host.gateway.connections)


@pytest.mark.parametrize(
    ("limit", "reason"),
    [({"most": 2}, "full, at 2 connections"), ({"per_address": 2}, "2 connections from one")],
)
async def test_a_connection_too_many_is_told_why_until_someone_leaves(
    nursery, tmp_path, limit, reason
):
    host = Host(nursery, tmp_path, **limit)
    first, second = await Raw.open(host.port, "a"), await Raw.open(host.port, "b")
    assert reason in await Guest(host.port).failure()
    assert await first.is_answered()
    second.close()
    await until(lambda: host.gateway.connections == 1)
    await Guest(host.port).seated()


async def test_an_address_that_connects_over_and_over_gets_no_more_handshakes(
    nursery, tmp_path, monkeypatch
):
    monkeypatch.setattr(gateway, "REFILL_SECONDS", 10**6)
    host = Host(nursery, tmp_path, per_address=2)
    bystander = await Raw.open(host.port, "ada")
    for _ in range(2 * 2 + limits.SPARE_CONNECTIONS - 1):
        await (await trio.open_tcp_stream(LOOPBACK, host.port)).aclose()
    with pytest.raises(LinkError):
        await Raw.open(host.port, "bob")
    assert host.hub.refusals["flood"] == 1
    assert await bystander.is_answered()


async def test_a_whole_office_fits_behind_one_address(nursery, tmp_path):
    host = Host(nursery, tmp_path, most=limits.MAX_CONNECTIONS, per_address=limits.MAX_PER_ADDRESS)
    office = [socket.create_connection((LOOPBACK, host.port)) for _ in range(200)]
    await until(lambda: host.gateway.connections == 200)
    assert await (await Raw.open(host.port, "ada")).is_answered()
    for sock in office:
        sock.close()


def test_addresses_of_one_ipv6_network_count_as_one():
    one, same, other = map(origins.origin_of, ("2001:db8::1", "2001:db8::f:2", "2001:db8:0:1::1"))
    assert one == same != other


async def test_a_client_that_reads_nothing_is_dropped_and_holds_nobody_up(host, caplog):
    fill_lobby(host, 200)
    bystander, deaf = await Raw.open(host.port, "ada"), await Raw.open(host.port, "bob")
    while not (await bystander.expect(m.Lobby)).rooms:
        pass
    await deaf.send_bytes(encode(m.Leave()) * 59)  # each is answered with the list of rooms
    assert await bystander.is_answered()
    await until(lambda: host.gateway.connections == 1)
    assert "does not read what it is sent" in caplog.text
    assert await bystander.is_answered()


async def test_a_client_that_reads_late_still_gets_everything_in_order(host):
    fill_lobby(host, 200)
    client = await Raw.open(host.port)
    await client.send(HELLO, m.Login("ada"))
    while not (await client.expect(m.Lobby)).rooms:
        pass
    await client.send(*[each for sent in range(7) for each in (m.Leave(), m.Ping(sent))])
    assert [(await client.expect(m.Pong)).sent for _ in range(7)] == list(range(7))


async def test_a_fault_while_serving_one_connection_drops_that_one_only(nursery, tmp_path):
    host = Host(nursery, tmp_path)
    bystander, unlucky = await Raw.open(host.port, "ada"), await Raw.open(host.port, "bob")
    host.hub.lobby.move_in = lambda *arguments: 1 / 0
    await unlucky.send(m.Join("main"))
    with pytest.raises(LinkError):
        await unlucky.expect(m.RoomView)
    assert await bystander.is_answered()


async def test_it_serves_on_a_system_whose_selector_cannot_be_waited_for(
    nursery, tmp_path, monkeypatch
):
    monkeypatch.setattr(selectors, "DefaultSelector", selectors.SelectSelector)
    host = Host(nursery, tmp_path)
    client = await Raw.open(host.port, "ada")
    assert await client.is_answered()
    client.close()
    await until(lambda: not host.gateway.connections)
