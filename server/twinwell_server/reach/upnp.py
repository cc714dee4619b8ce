"""UPnP's internet gateway device: found by multicast, and then asked in SOAP.

Only the default gateway is believed, and no request goes to any other address that it names.
"""

import http.client
import re
import socket
import time
from contextlib import closing, suppress
from ipaddress import IPv4Address
from urllib.parse import urljoin, urlsplit
from xml.etree import ElementTree

from .router import ANSWER_SECONDS, Lease, Route, RouterError, SilenceError

_GROUP = ("239.255.255.250", 1900)
_SEARCH = (
    b"M-SEARCH * HTTP/1.1\r\n"
    b"HOST: 239.255.255.250:1900\r\n"
    b'MAN: "ssdp:discover"\r\n'
    b"MX: 1\r\n"
    b"ST: urn:schemas-upnp-org:device:InternetGatewayDevice:1\r\n\r\n"
)
_SEARCHES = 2  # a datagram can be lost
_LOCATION = re.compile(rb"^location: *([!-~]+)", re.IGNORECASE | re.MULTILINE)
_SERVICE = re.compile(r"urn:schemas-upnp-org:service:WAN(IP|PPP)Connection:\d")
_ENVELOPE = (
    '<?xml version="1.0"?><s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"'
    ' s:encodingStyle="http://schemas.xmlsoap.org/soap/encoding/"><s:Body>'
    '<u:{action} xmlns:u="{service}">{arguments}</u:{action}></s:Body></s:Envelope>'
)
_MOST_BYTES = 256 * 1024
_PORT_TAKEN, _ONLY_PERMANENT = "718", "725"
_MOST_TRIES = 10


class _FaultError(RouterError):
    def __init__(self, code: str) -> None:
        super().__init__(f"refused (UPnP error {code if code.isdecimal() else 'unknown':.8})")
        self.code = code


class Upnp:
    def __init__(self, route: Route) -> None:
        self._route = route
        self._service = self._url = ""

    def outside_address(self) -> IPv4Address | None:
        """Finds the service anew, since a router that has restarted serves it somewhere else."""
        location = self._search()
        description = self._request(location)
        base = _text(description, "URLBase") or location
        # A router may list a connection of each kind, of which one is up.
        for service in description.iterfind(".//{*}service"):
            if _SERVICE.fullmatch(kind := _text(service, "serviceType")):
                with suppress(ValueError, _FaultError):
                    self._service, self._url = kind, urljoin(base, _text(service, "controlURL"))
                    answer = self._call("GetExternalIPAddress")
                    if int(address := IPv4Address(_text(answer, "NewExternalIPAddress"))):
                        return address
        return None

    def forward(self, port: int, wish: int, seconds: int) -> Lease:
        asked = seconds
        for _ in range(_MOST_TRIES):
            try:
                self._call(
                    "AddPortMapping",
                    **_mapping(wish),
                    NewInternalPort=port,
                    NewInternalClient=self._route.own,
                    NewEnabled=1,
                    NewPortMappingDescription="Twinwell",
                    NewLeaseDuration=asked,
                )
            except _FaultError as error:
                if error.code == _ONLY_PERMANENT and asked:
                    asked = 0
                elif error.code == _PORT_TAKEN:
                    wish = wish + 1 if wish < 65535 else 1024
                else:
                    raise
            else:
                return Lease(wish, seconds)
        raise _FaultError(_PORT_TAKEN)

    def remove(self, port: int, lease: Lease) -> None:
        self._call("DeletePortMapping", **_mapping(lease.port))

    def _search(self) -> str:
        with socket.socket(type=socket.SOCK_DGRAM) as sock:
            sock.bind((self._route.own, 0))
            interface = socket.inet_aton(self._route.own)
            sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, interface)
            for _ in range(_SEARCHES):
                sock.sendto(_SEARCH, _GROUP)
                deadline = time.monotonic() + ANSWER_SECONDS
                with suppress(TimeoutError):
                    while (left := deadline - time.monotonic()) > 0:
                        sock.settimeout(left)
                        answer, (sender, _) = sock.recvfrom(65536)
                        if sender == self._route.router and (found := _LOCATION.search(answer)):
                            return found[1].decode()
        raise SilenceError("does not answer UPnP")

    def _call(self, action: str, **arguments: object) -> ElementTree.Element:
        fields = "".join(f"<{name}>{value}</{name}>" for name, value in arguments.items())
        body = _ENVELOPE.format(action=action, service=self._service, arguments=fields)
        headers = {"Content-Type": "text/xml", "SOAPAction": f'"{self._service}#{action}"'}
        return self._request(self._url, body, headers)

    def _request(
        self, url: str, body: str | None = None, headers: dict[str, str] | None = None
    ) -> ElementTree.Element:
        try:
            parts = urlsplit(url)
            if parts.hostname != self._route.router:
                raise RouterError("named another machine as its UPnP service")
            source = self._route.own, 0  # a router forwards only to whoever asks
            router = http.client.HTTPConnection(parts.hostname, parts.port, ANSWER_SECONDS, source)
            with closing(router):
                path = f"{parts.path}?{parts.query}".rstrip("?")
                router.request("POST" if body else "GET", path, body, headers or {})
                response = router.getresponse()
                answer = ElementTree.fromstring(response.read(_MOST_BYTES))
        except (
            http.client.HTTPException,
            ElementTree.ParseError,
            ValueError,
            LookupError,
        ) as error:
            raise RouterError("gave an answer that is not UPnP") from error
        if response.status != 200:
            raise _FaultError(_text(answer, "errorCode"))
        return answer


def _mapping(outside_port: int) -> dict[str, object]:
    return {"NewRemoteHost": "", "NewExternalPort": outside_port, "NewProtocol": "TCP"}


def _text(element: ElementTree.Element, tag: str) -> str:
    return element.findtext(f".//{{*}}{tag}", "").strip()
