"""A terminal with no fingerprint tells no password or key to whoever answers."""

import ssl
from contextlib import suppress

import pytest
import trio

from tests.support.probes import HELLO
from tests.support.processes import Server
from tests.support.sockets import LOOPBACK, Guest, Raw, client_context, listen, mock_server, until
from twinwell_client.net import driver
from twinwell_client.net.events import JoinRefused
from twinwell_protocol import messages as m
from twinwell_protocol import room_password
from twinwell_protocol.codec import client_decoder, encode
from twinwell_protocol.proof import Exchange
from twinwell_server.transport.certificate import own_context

KEY = "7GQ2-XK4M-0ZTB-9RHC"


async def relay(nursery, folder, port, heard):
    """Shows a certificate of its own, and passes all on to the real server."""
    context, _ = own_context(folder)

    async def pump(source, sink, record):
        with suppress(trio.BrokenResourceError, ssl.SSLError):
            async for data in source:
                record += data
                await sink.send_all(data)

    async def carry(tcp):
        near = trio.SSLStream(tcp, context, server_side=True, https_compatible=True)
        far = await trio.open_tcp_stream(LOOPBACK, port)
        far = trio.SSLStream(far, client_context(), https_compatible=True)
        async with far, trio.open_nursery() as pumps:
            pumps.start_soon(pump, near, far, heard)
            await pump(far, near, bytearray())
            pumps.cancel_scope.cancel()

    return await listen(nursery, carry)


def refusal_of(guest):
    return next((x.refusal for x in guest.session.events if isinstance(x, JoinRefused)), None)


async def test_the_real_server_is_joined_with_passwords_alone_and_a_wrong_one_is_named(tmp_path):
    with Server(tmp_path, "--password", "sesame") as server:
        assert "not the password" in await Guest(server.port, password="sesamy").failure()
        join = m.Join("den", "treacle")
        together = [Guest(server.port, name, password="sesame", join=join) for name in "ab"]
        together.append(
            Guest(server.port, "c", password="sesame", join=join, trusting=server.fingerprint)
        )
        for guest in together:
            assert (await guest.seated()).session.joining.password == "treacle"
        wrong = Guest(server.port, "d", password="sesame", join=m.Join("den", "toffee"))
        assert "not the password of this room" in (await until(lambda: refusal_of(wrong))).reason
        by_pass = m.Join("den", together[0].session.room.room_pass)
        await Guest(server.port, "e", password="sesame", join=by_pass).seated()


async def test_a_relay_learns_no_password_at_the_first_contact_or_the_next(nursery, tmp_path):
    heard = bytearray()
    with Server(tmp_path / "real", "--password", "sesame") as server:
        port = await relay(nursery, tmp_path / "false", server.port, heard)
        for _ in range(2):
            await Guest(port, password="sesame").failure()
    assert b"answer" in heard
    assert b"sesame" not in heard
    assert b"login" not in heard


@pytest.mark.parametrize("exists", [True, False])
async def test_a_relay_learns_nothing_that_opens_a_room(nursery, tmp_path, exists):
    heard, join = bytearray(), m.Join("den", "treacle")
    with Server(tmp_path / "real") as server:
        owner = Guest(server.port, "owner", join=join if exists else None)
        await owner.seated()
        guest = Guest(await relay(nursery, tmp_path / "false", server.port, heard), join=join)
        await until(lambda: refusal_of(guest) if exists else guest.session.room)
    real = room_password.hashed("treacle", room_password.salt_for(server.fingerprint, "den"))
    assert b"treacle" not in heard
    assert room_password.as_pass(real).encode() not in heard


async def test_a_relay_learns_no_player_key(nursery, tmp_path):
    heard = bytearray()
    with Server(tmp_path / "real") as server:
        ann = await Raw.open(server.port)
        await ann.send(HELLO, m.Login("ann", b"secret"), m.AskPlayerKey())
        key = (await ann.expect(m.PlayerKey)).key
        port = await relay(nursery, tmp_path / "false", server.port, heard)
        await Guest(port, player_key=key).failure()
        assert key.encode() not in heard
        await Guest(server.port, player_key=key).seated()


@pytest.mark.parametrize(
    "answers",
    [
        [],
        [m.Challenge(b"no opening")],
        [m.Challenge(Exchange(b"guess", "", as_server=True).opening), m.Proof(bytes(32))],
        [m.Proof(b"")],
    ],
)
@pytest.mark.parametrize("secret", [{"password": "sesame"}, {"player_key": KEY}])
async def test_a_server_that_proves_nothing_is_told_nothing(
    nursery, tmp_path, monkeypatch, answers, secret
):
    monkeypatch.setattr(driver, "_PROOF_SECONDS", 0.5)
    heard = []
    port = await mock_server(nursery, tmp_path, *map(encode, [HELLO, *answers]), heard=heard)
    assert "did not prove that it knows" in await Guest(port, **secret).failure()
    assert not any(isinstance(each, m.Login) for each in client_decoder().feed(b"".join(heard)))


async def test_requests_keep_their_order_while_a_password_is_hashed_off_the_loop(server):
    ann = await Raw.open(server.port, "ann")
    await ann.send(m.Join("den", "treacle"), m.Say("hello"), m.Ping(7))
    assert (await ann.expect(m.Pong | m.RoomView)).sent == 7
    assert (await ann.expect(m.Chat | m.Refused)).text == "hello"
    assert (await ann.expect(m.RoomView)).locked


async def test_a_pass_makes_a_room_that_has_gone_again_with_the_same_password(server):
    hashed = room_password.hashed("treacle", room_password.salt_for(server.fingerprint, "den"))
    for name, password in (("ann", room_password.as_pass(hashed)), ("bob", "treacle")):
        await Guest(server.port, name, join=m.Join("den", password)).seated()
