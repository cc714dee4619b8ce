import shlex
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import ifaddr
import pytest

from tests.support.processes import Server
from tests.support.sockets import Guest
from twinwell_client.invitation import Invitation as Pasted
from twinwell_protocol import messages as m
from twinwell_server.cli.command import parse_arguments
from twinwell_server.logic.ports import ServerLock
from twinwell_server.reach import addresses, invitation
from twinwell_server.reach.invitation import Invitation, Page, Way

PRINT = "aaaaaaaa-bbbbbbbb-cccccccc-dddddddd"


@pytest.fixture
def everywhere(monkeypatch):
    """Makes the invitation of a server on every interface of a machine with these addresses."""

    def make(*own, password=""):
        monkeypatch.setattr(invitation, "in_container", lambda host: False)
        monkeypatch.setattr(invitation, "own_addresses", lambda: list(own))
        made = Invitation("0.0.0.0", 5, PRINT, ServerLock(password))
        made.update_page(Page.READY)
        return made

    return make


def test_friends_are_given_the_likeliest_address_first():
    found = ["127.0.0.1", "fe80::1", "fd00::7", "100.64.0.9", "192.168.1.5", "169.254.0.1"]
    assert addresses.reachable(found) == ["192.168.1.5", "100.64.0.9", "fd00::7"]


def test_the_addresses_of_virtual_machines_are_left_out(monkeypatch):
    names = [
        *["docker0", "bridge100", "vmnet8", "vboxnet0", "vEthernet (WSL)"],
        "Hyper-V Virtual Ethernet Adapter #2",
        "VirtualBox Host-Only Ethernet Adapter",
        "VMware Virtual Ethernet Adapter for VMnet1",
        *["en0", "bridge0", "Microsoft Hyper-V Network Adapter"],
    ]
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=f"10.0.0.{number}")])
        for number, name in enumerate(names)
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert addresses.own_addresses() == ["10.0.0.8", "10.0.0.9", "10.0.0.10"]


def test_in_a_container_it_says_how_to_find_the_hosts_address(monkeypatch):
    monkeypatch.setenv("container", "podman")
    lines = Invitation("0.0.0.0", 5, PRINT, ServerLock("sesame")).card.lines("PASSWORD")
    assert (
        lines[0] == f"friends type: tetris-client HOST:5 --password PASSWORD --fingerprint {PRINT}"
    )
    assert "machine that runs this container" in lines[1]


def test_the_first_way_in_keeps_the_password_out_of_the_list_of_processes(everywhere):
    assert everywhere("192.168.1.5", "fd00::7", password="x").card.lines("x") == [
        f"friends paste into Join a game: 192.168.1.5:5#password=x&fingerprint={PRINT}",
        f"friends type: tetris-client 192.168.1.5:5 --password x --fingerprint {PRINT}",
        f"in a browser: http://192.168.1.5:5#password=x&fingerprint={PRINT}",
        "also at: [fd00::7]:5",
    ]


@pytest.mark.parametrize("password", ["two words", "a&b=c#d+e%", "-x", "$(it's)", "пароль"])
def test_any_password_survives_the_link_and_the_command(everywhere, password):
    made = everywhere("192.168.1.5", password=password)
    fragment = urlsplit(made.card.link(made.urls[0], password)).fragment
    assert parse_qs(fragment) == {"password": [password], "fingerprint": [PRINT]}
    assert parse_arguments(shlex.split(made.card.command(password))[2:-2]).password == password
    lines = made.card.lines(password)
    for pasted in (*lines[:3], lines[0].split()[-1], "\n".join(lines)):
        read = Pasted.parse(pasted)
        assert (read.address[:3], read.password) == (("192.168.1.5", 5, ""), password)
        assert read.fingerprint == PRINT


def test_a_public_address_comes_first_but_never_as_a_plain_http_link(everywhere):
    made = everywhere("192.168.1.5", "8.8.8.8")
    made.update(Way.ROUTER, address="9.9.9.9:6")
    assert made.addresses == ["9.9.9.9:6", "192.168.1.5:5", "8.8.8.8:5"]
    assert made.urls == ["http://192.168.1.5:5"]
    assert "need https" in made.notes[-1]


def test_an_https_address_leads_for_as_long_as_it_lasts(everywhere):
    made = everywhere("192.168.1.5", password="x")
    made.update(Way.TUNNEL, address="https://a.example")
    assert (made.addresses[0], made.urls[0], made.notes) == (*["https://a.example"] * 2, [])
    made.update(Way.TUNNEL, note="It is gone.")
    assert (made.addresses, made.notes[0]) == (["192.168.1.5:5"], "It is gone.")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" HTTPS://Game.Example:443/ ", "https://game.example"),
        ("http://[::1]:8080", "http://[::1]:8080"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_a_public_url_is_read_as_a_browser_would(typed, meant):
    assert parse_arguments(["--public-url", typed]).public_url == meant


@pytest.mark.parametrize(
    "flag",
    ["--public-url=game.example", "--public-url=https://a/b", "--trusted-proxy=proxy.example"],
)
def test_a_bad_url_or_proxy_is_bad_usage(flag, capsys):
    with pytest.raises(SystemExit, match="2"):
        parse_arguments([flag])
    assert "is not" in capsys.readouterr().err


async def test_a_client_on_this_machine_is_given_the_public_url_but_no_password(tmp_path):
    with Server(tmp_path, "--public-url=https://a.example", "--password=a b") as server:
        guest = await Guest(server.port, password="a b").seated()
        guest.session.quit()
        assert guest.session.invitation == m.Invitation(
            ["https://a.example", server.address], server.fingerprint
        )
