"""Who is asked for the server's password, and how its host learns and replaces it."""

import os
import re
import socket
from ipaddress import ip_network

import pytest
import trio

from tests.support.probes import HELLO
from tests.support.processes import Server, run
from tests.support.sockets import LOOPBACK, Raw, until
from tests.support.web import WebSocketStream
from twinwell_protocol import messages as m
from twinwell_server.transport.origins import Proxies, caller_at


async def answer(server, password="", **headers):
    """To a login: over WebSocket if there are headers, and otherwise as a terminal's."""
    if headers:
        tcp = await trio.open_tcp_stream(LOOPBACK, server.port)
        guest = Raw(await WebSocketStream.open(tcp, **headers))
    else:
        guest = await Raw.open(server.port)
    await guest.send(HELLO, m.Login("ada", password=password))
    return getattr(await guest.expect(m.Welcome | m.Goodbye), "code", "in")


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "::1",
        "10.1.2.3",
        "172.31.0.1",
        "192.168.1.9",
        "169.254.0.7",
        "fe80::1%eth0",
        "100.64.0.9",
        "fd7a::1",
        "::ffff:192.168.1.9",
    ],
)
def test_this_machine_its_networks_and_a_vpn_are_inside(address):
    assert not caller_at(address).outsider


@pytest.mark.parametrize(
    "address",
    [
        "8.8.8.8",
        "172.32.0.1",
        "100.128.0.1",
        "192.0.2.1",
        "198.18.0.1",
        "2001:db8::1",
        "2002:a00:1::1",
        "2001::1",
        "::ffff:8.8.8.8",
    ],
)
def test_every_other_address_is_outside_unless_it_is_this_machines_own(address):
    assert caller_at(address).outsider
    assert not caller_at(address, own_address=address).outsider


@pytest.mark.parametrize(
    ("peer", "headers", "outsider"),
    [
        ("10.0.0.1", {"x-forwarded-for": ["192.168.1.9"]}, False),
        ("10.0.0.1", {"x-forwarded-for": ["8.8.8.8"]}, True),
        ("10.0.0.1", {"x-forwarded-for": ["192.168.1.9", "8.8.8.8"]}, True),
        ("10.0.0.1", {"x-forwarded-for": ["8.8.8.8", "192.168.1.9"]}, True),
        ("10.0.0.1", {"x-forwarded-for": ["unknown"]}, True),
        ("10.0.0.1", {"x-real-ip": ["8.8.8.8"]}, True),
        ("10.0.0.2", {"x-forwarded-for": ["192.168.1.9"]}, True),
        ("10.0.0.2", {"forwarded": ["for=192.168.1.9"]}, True),
        ("10.0.0.2", {"via": ["1.1 proxy"]}, True),
        ("10.0.0.2", {}, False),
        ("10.0.0.2", {"host": ["localhost:10420"]}, False),
        ("10.0.0.2", {"host": ["[fd00::7]:10420"]}, False),
        ("10.0.0.2", {"host": [f"{socket.gethostname().lower().partition('.')[0]}.local"]}, False),
        ("10.0.0.2", {"host": [f"{socket.gethostname().lower()}.other.example"]}, True),
        ("10.0.0.2", {"host": ["10.0.0.7.other.example"]}, True),
        ("10.0.0.2", {"host": ["8.8.8.8:10420"]}, True),
        ("10.0.0.2", {"host": ["[oops"]}, True),
    ],
)
def test_a_request_is_from_inside_only_if_all_that_it_shows_is(peer, headers, outsider):
    caller = Proxies([ip_network("10.0.0.1")]).guest(peer, {"host": ["10.0.0.7"], **headers})
    assert caller.outsider == outsider


@pytest.mark.parametrize(
    "outside",
    [
        {"x_forwarded_for": "192.168.1.9"},
        {"host": "other.example", "origin": "http://other.example"},
    ],
)
async def test_by_default_only_outsiders_are_asked_and_the_invitation_lets_them_in(server, outside):
    assert await answer(server) == await answer(server, host=server.address) == "in"
    assert await answer(server, **outside) == "password"
    assert await answer(server, server.invitation.password, **outside) == "in"


@pytest.mark.parametrize(
    ("flags", "variables"),
    [
        (["--public-url", "https://game.example"], {}),
        (["--tunnel"], {"PATH": ""}),
        ([], {"container": "oci"}),
        (["--password", "sesame"], {}),
    ],
)
async def test_everyone_is_asked_if_the_host_says_so_or_we_cannot_tell(tmp_path, flags, variables):
    with Server(tmp_path, *flags, env=os.environ | variables) as server:
        password = server.invitation.password
        assert (await answer(server), await answer(server, password)) == ("password", "in")
        await until(lambda: "ada connected" in server.log)
        said = server.log + " ".join(server.announcement)
        assert password not in said
        assert "tetris-server --invitation" in said


async def test_open_lets_anyone_in(tmp_path):
    with Server(tmp_path, "--open", "--public-url", "https://game.example") as server:
        assert await answer(server, x_forwarded_for="8.8.8.8") == "in"
        assert server.invitation.password == ""
    assert "cannot go with" in run("tetris-server", "--open", "--password", "x").stderr


async def test_the_log_names_an_unknown_proxy_once(server):
    for _ in range(2):
        await answer(server, x_forwarded_for="8.8.8.8")
    await until(lambda: server.log.count("turned away") == 2)
    assert server.log.count(f"add --trusted-proxy {LOOPBACK}") == 1


async def test_the_password_lasts_until_it_is_replaced(tmp_path):
    flags = "--public-url", "https://game.example"
    with Server(tmp_path, *flags) as server:
        old = server.invitation.password
    assert re.fullmatch(r"([a-z]{5}-){3}[a-z]{5}", old)
    with Server(tmp_path, *flags) as server:
        assert await answer(server, old) == "in"
        printed = server.operate("--new-password").stdout
        new = server.invitation.password
        assert new in printed
        await until(lambda: "was replaced" in server.log)
        assert (await answer(server, old), await answer(server, new)) == ("password", "in")
    for name in ("password.json", "invitation.json"):
        assert (tmp_path / name).stat().st_mode & 0o077 == 0


def test_a_password_that_cannot_be_read_stops_the_server_until_it_is_replaced(tmp_path):
    with Server(tmp_path) as server:
        (tmp_path / "password.json").write_text('{"text": ""}')
    assert "--new-password" in server.operate("--host", LOOPBACK, "--port", 0).stderr
    assert server.operate("--new-password").returncode == 0
    with Server(tmp_path) as server:
        assert server.invitation.password


def test_a_password_from_the_flag_is_not_said_to_be_replaced(tmp_path):
    with Server(tmp_path, "--password", "sesame") as server:
        assert "started with --password" in server.operate("--new-password").stderr
