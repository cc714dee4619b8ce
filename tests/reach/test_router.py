"""Routers that miniupnpd will not play, as mocks on loopback. Nothing here searches for one."""

import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import IPv4Address

import pytest

from twinwell_server.reach import router
from twinwell_server.reach.router import Lease, Route, RouterError
from twinwell_server.reach.upnp import Upnp

LOOPBACK = "127.0.0.1"
MACOS = """Destination        Gateway            Flags               Netif Expire
default            link#17            UCSg                utun3
default            192.168.1.1        UGScg                 en0
default            fe80::1%en0        UGcg                  en0
"""
WINDOWS = """Netzwerkziel    Netzwerkmaske          Gateway    Schnittstelle Metrik\r
        127.0.0.0        255.0.0.0   Auf Verbindung         127.0.0.1    331\r
          0.0.0.0          0.0.0.0      192.168.1.1     192.168.1.5     25\r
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


@pytest.fixture
def mock():
    """Makes a client of a router that gives these answers in turn, and a list of what it heard."""
    script, heard = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            heard.append(f"{self.path} {body.decode()}")
            status, text = script.pop(0)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(text.encode())

        do_GET = do_POST  # noqa: N815

    def make(*answers):
        script.extend(answers)
        upnp = Upnp(Route(LOOPBACK, LOOPBACK))
        upnp._search = lambda: f"http://{LOOPBACK}:{server.server_port}/description"
        return upnp, heard

    with HTTPServer((LOOPBACK, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield make
        server.shutdown()


def test_the_connection_that_is_up_is_used_with_a_lasting_lease_if_it_has_no_other(mock):
    upnp, heard = mock(
        describing(("WANIP", "/ip"), ("WANPPP", "ppp")),
        *(address("0.0.0.0"), address("100.64.0.5")),
        *((500, "<a><errorCode>725</errorCode></a>"), (200, "<a/>")),
    )
    assert upnp.outside_address() == IPv4Address("100.64.0.5")
    assert upnp.forward(5, 5, 3600) == Lease(5, 3600)
    assert heard[-1].startswith("/ppp ")
    assert "<NewLeaseDuration>0<" in heard[-1]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (describing(("WANIP", "http://127.0.0.2:1/")), "another machine"),
        ((200, "<html>log in"), "not UPnP"),
        ((200, "<?xml version='1.0' encoding='x'?><a/>"), "not UPnP"),
        ((500, "<a><errorCode>\u202e</errorCode></a>"), "error unknown"),
    ],
)
def test_a_strange_answer_is_an_error_that_says_so(mock, answer, words):
    with pytest.raises(RouterError, match=words):
        mock(answer)[0].outside_address()
