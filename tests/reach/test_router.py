"""Routers that miniupnpd will not play, as mocks on loopback. Nothing here searches for one."""

import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import IPv4Address

import pytest
import trio

from tests.support.processes import PATIENCE
from tests.support.sockets import until
from twinwell_server.reach import natpmp, router
from twinwell_server.reach.router import Lease, Route, RouterError, SilenceError
from twinwell_server.reach.upnp import Upnp

LOOPBACK = "127.0.0.1"
MACOS = """Destination        Gateway            Flags               Netif Expire
default            link#17            UCSg                utun3
default            192.168.1.1        UGScg                 en0
default            192.168.0.1        UGScIg                en1
default            fe80::1%en0        UGcg                  en0
"""
WINDOWS = """Netzwerkziel    Netzwerkmaske          Gateway    Schnittstelle Metrik\r
        127.0.0.0        255.0.0.0   Auf Verbindung         127.0.0.1    331\r
          0.0.0.0          0.0.0.0      192.168.2.1     192.168.2.5    100\r
          0.0.0.0          0.0.0.0   Auf Verbindung        10.8.0.2      5\r
          0.0.0.0          0.0.0.0      192.168.1.1     192.168.1.5     25\r
          0.0.0.0          0.0.0.0      192.168.3.1     192.168.3.5    281\r
Ständige Routen:\r
  Netzwerkadresse          Netzmaske  Gatewayadresse  Metrik\r
          0.0.0.0          0.0.0.0      192.168.4.1       1\r
"""
LINUX = """Iface Destination Gateway Flags RefCnt Use Metric Mask MTU Window IRTT
wlan0 00000000 0102A8C0 0003 0 0 600 00000000 0 0 0
eth0 00000000 0101A8C0 0003 0 0 100 00000000 0 0 0
eth0 0000000A 0901A8C0 0003 0 0 0 000000FF 0 0 0
"""


@pytest.mark.parametrize("listing", [MACOS, WINDOWS])
def test_the_default_gateway_is_read_from_netstat(listing):
    assert router.gateway_in_netstat(listing) == "192.168.1.1"


@pytest.mark.skipif(sys.byteorder != "little", reason="the table is in the machine's byte order")
def test_of_two_default_routes_the_cheaper_is_taken():
    assert router.gateway_in_proc(LINUX) == "192.168.1.1"


def describing(*services):
    return 200, "<root xmlns='urn:x'>{}</root>".format(
        "".join(
            f"<service><serviceType>urn:schemas-upnp-org:service:{kind}Connection:1</serviceType>"
            f"<controlURL>{url}</controlURL></service>"
            for kind, url in services
        )
    )


def address(text):
    return 200, f"<a><NewExternalIPAddress>{text}</NewExternalIPAddress></a>"


def fault(code):
    return 500, f"<a><errorCode>{code}</errorCode></a>"


DONE = 200, "<a/>"
ONLINE = describing(("WANIP", "/ip")), address("100.64.0.5")


@pytest.fixture
def mock():
    """Makes a client of a router that gives these answers in turn, and a list of what it heard.

    An answer may end with how many seconds it takes.
    """
    script, heard, ended = [], [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, text, *delay = script.pop(0)
            heard.append(f"{self.path} {body.decode()}")
            if delay and ended.wait(*delay):
                return
            self.send_response(status)
            self.end_headers()
            self.wfile.write(text.encode())

        do_GET = do_POST  # noqa: N815

    async def search():
        return f"http://{LOOPBACK}:{server.server_port}/description"

    def make(*answers):
        script.extend(answers)
        upnp = Upnp(Route(LOOPBACK, LOOPBACK), 5)
        upnp._search = search
        return upnp, heard

    with ThreadingHTTPServer((LOOPBACK, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield make
        ended.set()
        server.shutdown()


@pytest.mark.parametrize("code", [725, 402])
async def test_the_connection_that_is_up_is_used_with_a_lasting_lease_if_need_be(mock, code):
    upnp, heard = mock(
        describing(("WANIP", "/ip"), ("WANPPP", "ppp")),
        *(address("0.0.0.0"), address("100.64.0.5")),
        *(fault(code), DONE),
    )
    assert await upnp.outside_address() == IPv4Address("100.64.0.5")
    assert await upnp.forward(3600) == Lease(5, 3600)
    assert heard[-1].startswith("/ppp ")
    assert "<NewLeaseDuration>0<" in heard[-1]


async def test_a_slow_router_is_waited_for(mock):
    upnp, _ = mock(*ONLINE, (*DONE, 3))
    await upnp.outside_address()
    assert await upnp.forward(3600) == Lease(5, 3600)


async def test_a_request_that_was_never_answered_is_undone(mock):
    upnp, heard = mock(*ONLINE, fault(718), (*DONE, PATIENCE), DONE)
    await upnp.outside_address()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(upnp.forward, 3600)
        await until(lambda: len(heard) == 4)
        nursery.cancel_scope.cancel()
    await upnp.remove()
    assert "DeletePortMapping" in heard[-1]
    assert "<NewExternalPort>6<" in heard[-1]


@pytest.mark.parametrize("granted_before", [False, True])
async def test_a_refusal_leaves_to_be_undone_only_what_was_granted(mock, granted_before):
    upnp, heard = mock(*ONLINE, *([DONE] if granted_before else []), fault(501), DONE)
    await upnp.outside_address()
    if granted_before:
        await upnp.forward(3600)
    with pytest.raises(RouterError, match=r"\(UPnP error 501\)$"):
        await upnp.forward(3600)
    await upnp.remove()
    assert ("DeletePortMapping" in heard[-1]) == granted_before


async def test_a_router_that_keeps_even_its_address_from_us_is_not_taken_for_offline(mock):
    upnp, _ = mock(describing(("WANIP", "/ip")), fault(606))
    with pytest.raises(RouterError, match="allow this machine"):
        await upnp.outside_address()


async def test_a_nat_pmp_request_that_was_never_answered_is_undone(monkeypatch):
    with trio.socket.socket(type=trio.socket.SOCK_DGRAM) as silent:
        await silent.bind((LOOPBACK, 0))
        monkeypatch.setattr(natpmp, "_PORT", silent.getsockname()[1])
        monkeypatch.setattr(natpmp, "_WAITS", [0.1])
        client = natpmp.NatPmp(Route(LOOPBACK, LOOPBACK), 5)
        with pytest.raises(SilenceError):
            await client.forward(3600)
        with pytest.raises(SilenceError):
            await client.remove()
        await silent.recv(100)
        assert (await silent.recv(100)).hex(" ", 2) == "0002 0000 0005 0000 0000 0000"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (describing(("WANIP", "http://127.0.0.2:1/")), "another machine"),
        ((200, "<html>log in"), "not UPnP"),
        ((200, "<?xml version='1.0' encoding='x'?><a/>"), "not UPnP"),
        ((500, "<a><errorCode>\u202e</errorCode></a>"), "error unknown"),
    ],
)
async def test_a_strange_answer_is_an_error_that_says_so(mock, answer, words):
    with pytest.raises(RouterError, match=words):
        await mock(answer)[0].outside_address()
