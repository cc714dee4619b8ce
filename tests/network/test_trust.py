"""TLS, pins, secrets and seats, on real sockets."""

import ssl
import stat
from time import perf_counter as now

import pytest
import trio

from tests.support.probes import HELLO
from tests.support.processes import run
from tests.support.sockets import (
    LOOPBACK,
    Guest,
    Host,
    Proxy,
    client_context,
    listen,
    mock_server,
    until,
)
from twinwell_client.cli.folders import data_folder
from twinwell_engine import Action
from twinwell_protocol import messages as m
from twinwell_protocol.codec import encode
from twinwell_protocol.fingerprint import parse_fingerprint
from twinwell_server import limits
from twinwell_server.logic.ports import ServerLock
from twinwell_server.transport.certificate import FILE_NAME, own_context

WRONG = "00000000-11111111-22222222-33333333"


async def test_the_server_refuses_tls_below_1_3(host):
    context = client_context()
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    stream = trio.SSLStream(await trio.open_tcp_stream(LOOPBACK, host.port), context)
    with pytest.raises(trio.BrokenResourceError) as refusal:
        await stream.do_handshake()
    assert "PROTOCOL_VERSION" in str(refusal.value.__cause__)
    await stream.aclose()


async def test_the_server_says_nothing_in_the_clear(host):
    async with await trio.open_tcp_stream(LOOPBACK, host.port) as stream:
        await stream.send_all(encode(HELLO))
        assert b"twinwell" not in b"".join([data async for data in stream])


async def test_the_client_refuses_tls_below_1_3(nursery, tmp_path):
    context, _ = own_context(tmp_path)
    context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1_2

    async def greet(tcp):
        await trio.SSLStream(tcp, context, server_side=True).send_all(encode(HELLO))

    port = await listen(nursery, greet)
    assert "does not answer like" in await Guest(port).failure()


def test_the_certificate_is_kept_and_only_its_owner_can_read_it(tmp_path):
    assert own_context(tmp_path)[1] == own_context(tmp_path)[1] != own_context(tmp_path / "b")[1]
    assert stat.S_IMODE((tmp_path / FILE_NAME).stat().st_mode) == 0o600


async def test_a_changed_certificate_shows_both_fingerprints_and_is_accepted_by_naming_it(
    nursery, host, tmp_path
):
    proxy = Proxy(host.port)
    port = await listen(nursery, proxy.carry)
    await (await Guest(port).seated()).kill()
    other = Host(nursery, tmp_path / "other")
    proxy.port = other.port
    error = await Guest(port).failure()
    assert f"was {host.fingerprint}" in error
    assert error.endswith(f"--fingerprint {other.fingerprint}")
    assert not other.hub.people.by_token
    await Guest(port, trusting=other.fingerprint).seated()
    await Guest(port).seated()


async def test_nothing_is_sent_to_a_server_with_the_wrong_fingerprint(nursery, tmp_path):
    heard = []
    port = await mock_server(nursery, tmp_path, encode(HELLO), heard=heard)
    error = await Guest(port, trusting=WRONG, password="sesame").failure()
    assert WRONG in error
    assert own_context(tmp_path)[1] in error
    assert heard == []
    assert not (data_folder() / "pins.json").exists()


async def test_a_certificate_that_changes_during_a_reconnection_gets_no_token(
    nursery, host, tmp_path
):
    proxy, heard = Proxy(host.port), []
    guest = await Guest(await listen(nursery, proxy.carry)).seated()
    (data_folder() / "pins.json").unlink()
    proxy.port = await mock_server(nursery, tmp_path / "other", encode(HELLO), heard=heard)
    host.hub.people.by_token[guest.session.token].link.close()
    assert "new certificate" in await guest.failure()
    assert heard == []


async def test_damaged_pins_are_reported_rather_than_forgotten(nursery, host):
    data_folder().mkdir(parents=True)
    (data_folder() / "pins.json").write_text("[")
    assert "fix or delete it" in await Guest(host.port).failure()


async def test_a_folder_that_cannot_be_written_does_not_cost_the_game(nursery, host, home):
    (home / ".local").write_text("a file, where a folder is needed")
    assert (await Guest(host.port).seated()).session.name == "ada"


@pytest.mark.parametrize(
    "text", [WRONG, WRONG.replace("-", ""), f" {WRONG} ", "SHA256:" + WRONG + ":AB" * 16]
)
def test_a_fingerprint_may_be_typed_in_any_common_form(text):
    assert parse_fingerprint(text) == WRONG


@pytest.mark.parametrize("text", ["", WRONG[:-1], WRONG[:-1] + "g"])
def test_a_partial_fingerprint_is_refused(text):
    with pytest.raises(ValueError, match="32 hexadecimal"):
        parse_fingerprint(text)


async def test_a_missing_or_wrong_password_says_what_to_do(nursery, tmp_path):
    host = Host(nursery, tmp_path, lock=ServerLock("sesame"))
    bot = await trio.to_thread.run_sync(run, "tetris-bot", f"127.0.0.1:{host.port}")
    assert "needs a password; give it with --password" in bot.stderr
    assert "not the password" in await Guest(host.port, password="no").failure()
    await Guest(host.port, password="sesame").seated()


async def test_secrets_and_tokens_are_in_files_that_only_their_owner_can_read(nursery, host):
    guest = await Guest(host.port).seated()
    files = [path for path in data_folder().rglob("[!.]*") if path.is_file()]
    assert guest.session.token in [path.read_bytes() for path in files]
    assert "secret" in [path.name for path in files]
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}


async def test_a_player_has_one_secret_for_a_server_at_any_address_and_another_for_the_next(
    nursery, host, tmp_path
):
    other = Host(nursery, tmp_path / "other")
    for port in (host.port, await listen(nursery, Proxy(host.port).carry), other.port):
        await Guest(port).seated()
    here, there = ({each.owner for each in h.hub.people.by_token.values()} for h in (host, other))
    assert len(here) == len(there) == 1
    assert here != there


async def test_a_second_client_of_one_user_gets_a_seat_of_its_own(nursery, host):
    first = await Guest(host.port).seated()
    second = await Guest(host.port).seated()
    assert (first.session.name, second.session.name) == ("ada", "ada-2")
    assert first.session.online


async def test_a_restarted_client_resumes_its_own_seat_and_not_its_siblings(nursery, host):
    first = await Guest(host.port, ready=True).seated()
    second = await Guest(host.port, ready=True).seated()
    await until(lambda: second.session.round)
    await second.kill()
    again = await Guest(host.port).seated()
    await until(lambda: again.session.round and again.session.round.own)
    assert (again.session.id, again.session.round.seat) == (second.session.id, 1)
    assert first.session.online


async def test_quitting_gives_the_seat_up_on_the_server_and_on_disk(nursery, host):
    guest = await Guest(host.port).seated()
    guest.session.quit()
    await until(lambda: guest.done and not host.hub.people.by_token)
    assert not guest.error
    assert not list(data_folder().rglob("seat-*"))


async def test_a_round_goes_on_through_a_proxy_that_cuts_the_link(nursery, host, monkeypatch):
    monkeypatch.setattr(limits, "COUNTDOWN_SECONDS", 0.1)
    proxy = Proxy(host.port)
    cut = await Guest(await listen(nursery, proxy.carry), ready=True).seated()
    other = await Guest(host.port, "bob", ready=True).seated()
    mine = await until(lambda: cut.session.round)
    theirs = await until(lambda: other.session.round)
    moment = await until(lambda: mine.act(Action.HARD_DROP, time := now()) and time)
    proxy.cut()
    assert all(mine.act(Action.HARD_DROP, moment) for _ in range(3))
    await until(lambda: theirs.paused and 0 in theirs.paused.awaited)
    proxy.mend()
    await until(lambda: proxy.connections > 1 and mine.live and not theirs.paused)
    other.session.send(m.Leave())
    result = await until(lambda: mine.result)
    assert proxy.swallowed
    assert (result.placings[0].pieces, result.placings[0].ending) == (4, None)
