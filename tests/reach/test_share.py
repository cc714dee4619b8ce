"""`--share` against miniupnpd. Every server that is given the flag runs in a namespace."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support.namespaces import HOME, PUBLIC, ROUTER, Network
from tests.support.processes import PATIENCE, Server, command
from tests.support.web import next_line

PORT = 10420
ONLY = {"NAT-PMP": {"enable_upnp": "no"}, "UPnP": {"enable_natpmp": "no"}}
HASTY = (
    "from twinwell_server import limits;"
    "limits.SHARE_RENEW_SECONDS = limits.SHARE_RETRY_SECONDS = 0.2;"
    "import twinwell_server.__main__"
)


@pytest.fixture
def network(tmp_path):
    with Network(tmp_path).made() as made:
        yield made


@pytest.fixture
def hosting(network, tmp_path):
    @contextmanager
    def start(*flags):
        program = network.inside("home", sys.executable, "-c", HASTY)
        with Server(tmp_path / "data", "--host=0.0.0.0", *flags, port=PORT, program=program) as it:
            yield it

    return start


def next_public_address(server):
    return "11." + next_line(server, "friends type: tetris-client 11.").split()[0]


@pytest.mark.parametrize("protocol", ONLY)
def test_a_friend_outside_gets_in_until_the_server_stops(network, hosting, protocol):
    with network.miniupnpd(**ONLY[protocol]), hosting("--share") as server:
        assert next_public_address(server) == f"{PUBLIC}:{PORT}"
        assert network.friend_reaches(f"{PUBLIC}:{PORT}")
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
        assert HOME not in network.mappings
        assert network.router_was_asked


@pytest.mark.parametrize(
    "rule",
    [
        f"udp dport 1900 ip daddr {ROUTER} reject",
        "udp dport 1900 ip daddr 239.255.255.250 drop",
        "udp dport 5351 reject with icmp type host-prohibited",
    ],
    ids=["only multicast", "no multicast", "no route for NAT-PMP"],
)
def test_upnp_is_found_whatever_else_the_router_turns_away(network, hosting, rule):
    network.run("router", "nft", f"add rule inet filter input {rule}")
    with network.miniupnpd(**ONLY["UPnP"]), hosting("--share") as server:
        assert network.friend_reaches(next_public_address(server))
        assert "cannot share a port" not in server.log  # so it took no second try


def test_unless_asked_it_sends_the_router_nothing_and_nobody_outside_gets_in(network, hosting):
    with network.miniupnpd(), hosting():
        assert not network.friend_reaches(f"{PUBLIC}:{PORT}")
        assert not network.router_was_asked


@pytest.mark.parametrize("protocol", ONLY)
def test_renewal_outlasts_a_router_that_restarts_with_a_new_address(network, hosting, protocol):
    with hosting("--share") as server:
        with network.miniupnpd(**ONLY[protocol]):
            next_public_address(server)
        network.run("router", "nft", "flush chain inet filter prerouting_miniupnpd")
        network.set_outside_address("11.0.0.9")
        with network.miniupnpd(**ONLY[protocol]):
            assert next_public_address(server) == f"11.0.0.9:{PORT}"
            assert HOME in network.mappings


@pytest.mark.parametrize("protocol", ONLY)
def test_if_the_port_is_anothers_the_invitation_has_the_one_that_was_given(
    network, hosting, protocol
):
    network.ip("home", "address add 192.168.77.3/24 dev eth0")
    neighbour = (
        "import trio; from twinwell_server.reach import natpmp, router, upnp;"
        f"it = {'upnp.Upnp' if protocol == 'UPnP' else 'natpmp.NatPmp'}"
        f"(router.find_route('192.168.77.3'), {PORT});"
        "trio.run(it.outside_address); trio.run(it.forward, 600)"
    )
    with network.miniupnpd(**ONLY[protocol]):
        network.run("home", sys.executable, "-c", neighbour)
        with hosting("--share") as server:
            address = next_public_address(server)
            assert address != f"{PUBLIC}:{PORT}"
            assert network.friend_reaches(address)


@pytest.mark.parametrize("protocol", ONLY)
def test_a_router_that_refuses_is_reported_and_a_tunnel_suggested(network, hosting, protocol):
    nobody = "deny 0-65535 0.0.0.0/0 0-65535"
    with network.miniupnpd(nobody, **ONLY[protocol]), hosting("--share") as server:
        note = next_line(server, "note: The router ")
        assert note.startswith(f"refused ({protocol}")
        assert "allow this machine to open ports" in note
        assert "--tunnel" in note


@pytest.mark.parametrize("protocol", ONLY)
def test_a_router_behind_another_nat_is_reported_and_nothing_is_mapped(network, hosting, protocol):
    network.set_outside_address("100.64.0.5")
    with network.miniupnpd(**ONLY[protocol]), hosting("--share") as server:
        note = next_line(server, "note: The router ")
        assert "behind another NAT" in note
        assert "--tunnel" in note
        assert HOME not in network.mappings


def test_a_silent_router_and_a_missing_one_are_told_apart(network, hosting):
    with hosting("--share") as server:
        assert "neither NAT-PMP nor UPnP" in next_line(server, "note: The router ")
        network.ip("home", "route delete default")
        next_line(server, "note: The router was not found")


def test_a_server_that_no_router_could_reach_is_refused_at_the_start(network, tmp_path):
    flags = "--share", "--host=127.0.0.1", "--data-dir", tmp_path
    program = network.inside("home", command("tetris-server"), *flags)
    finished = subprocess.run(program, capture_output=True, text=True, timeout=PATIENCE)
    assert (finished.returncode, "leave out --host" in finished.stderr) == (1, True)
