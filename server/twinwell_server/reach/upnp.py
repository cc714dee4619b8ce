"""UPnP's internet gateway device: found by SSDP, and then asked in SOAP.

Only the default gateway is believed, and no request goes to any other address that it names.
"""

import http.client
import re
import socket
from contextlib import closing, suppress
from ipaddress import IPv4Address
from urllib.parse import urljoin, urlsplit
from xml.etree import ElementTree

import trio

from .router import ALLOW_IT, Lease, Route, RouterError, SilenceError

_GROUP, _SEARCH_PORT = "239.255.255.250", 1900
_SEARCH = (
    b"M-SEARCH * HTTP/1.1\r\n"
    b"HOST: 239.255.255.250:1900\r\n"
    b'MAN: "ssdp:discover"\r\n'
    b"MX: 1\r\n"
    b"ST: urn:schemas-upnp-org:device:InternetGatewayDevice:1\r\n\r\n"
)
_SEARCHES = 2  # a datagram can be lost
_SEARCH_SECONDS = 2.0
_ANSWER_SECONDS = 30.0  # as long as UPnP allows
_LOCATION = re.compile(rb"^location: *([!-~]+)", re.IGNORECASE | re.MULTILINE)
_SERVICE = re.compile(r"urn:schemas-upnp-org:service:WAN(IP|PPP)Connection:\d")
_ENVELOPE = (
    '<?xml version="1.0"?><s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"'
    ' s:encodingStyle="http://schemas.xmlsoap.org/soap/encoding/"><s:Body>'
    '<u:{action} xmlns:u="{service}">{arguments}</u:{action}></s:Body></s:Envelope>'
)
_MOST_BYTES = 256 * 1024
_NOT_ALLOWED, _PORT_TAKEN = "606", "718"
_ONLY_PERMANENT = ("725", "402")  # the second is "invalid arguments"
_MOST_TRIES = 10
_NOT_UPNP = (http.client.HTTPException, ElementTree.ParseError, ValueError, LookupError)


class _FaultError(RouterError):
    def __init__(self, code: str) -> None:
        hint = ALLOW_IT if code == _NOT_ALLOWED else ""
        super().__init__(f"refused (UPnP error {code if code.isdecimal() else 'unknown':.8}){hint}")
        self.code = code


class Upnp:
    def __init__(self, route: Route, port: int) -> None:
        self._route, self._port = route, port
        self._outside = 0  # the port that may lead here
        self._service = self._url = ""

    async def outside_address(self) -> IPv4Address | None:
        """Finds the service anew, since a router that has restarted serves it somewhere else."""
        location = await self._search()
        description = await self._request(location)
        base = _text(description, "URLBase") or location
        # A router may list a connection of each kind, of which one is up.
        for service in description.iterfind(".//{*}service"):
            if _SERVICE.fullmatch(kind := _text(service, "serviceType")):
                try:
                    self._service, self._url = kind, urljoin(base, _text(service, "controlURL"))
                    answer = await self._call("GetExternalIPAddress")
                    if int(address := IPv4Address(_text(answer, "NewExternalIPAddress"))):
                        return address
                except ValueError:
                    pass
                except _FaultError as error:
                    if error.code == _NOT_ALLOWED:
                        raise
        return None

    async def forward(self, seconds: int) -> Lease:
        before, wish, asked = self._outside, self._outside or self._port, seconds
        for _ in range(_MOST_TRIES):
            self._outside = wish
            try:
                await self._call(
                    "AddPortMapping",
                    **_mapping(wish),
                    NewInternalPort=self._port,
                    NewInternalClient=self._route.own,
                    NewEnabled=1,
                    NewPortMappingDescription="Twinwell",
                    NewLeaseDuration=asked,
                )
            except _FaultError as error:
                self._outside = before
                if error.code in _ONLY_PERMANENT and asked:
                    asked = 0
                elif error.code == _PORT_TAKEN:
                    wish = wish + 1 if wish < 65535 else 1024
                else:
                    raise
            else:
                return Lease(wish, seconds)
        raise _FaultError(_PORT_TAKEN)

    async def remove(self) -> None:
        if self._outside:
            await self._call("DeletePortMapping", **_mapping(self._outside))

    async def _search(self) -> str:
        with trio.socket.socket(type=socket.SOCK_DGRAM) as sock:
            await sock.bind((self._route.own, 0))
            interface = socket.inet_aton(self._route.own)
            sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, interface)
            for _ in range(_SEARCHES):
                # Some routers hear only the group, and some networks and firewalls drop that.
                for target in (self._route.router, _GROUP):
                    with suppress(OSError):
                        await sock.sendto(_SEARCH, (target, _SEARCH_PORT))
                with trio.move_on_after(_SEARCH_SECONDS):
                    return await self._location(sock)
        raise SilenceError("does not answer UPnP")

    async def _location(self, sock: trio.socket.SocketType) -> str:
        while True:
            with suppress(ConnectionResetError):  # how Windows says that one was rejected
                answer, (sender, _) = await sock.recvfrom(65536)
                if sender == self._route.router and (found := _LOCATION.search(answer)):
                    return found[1].decode()

    async def _call(self, action: str, **arguments: object) -> ElementTree.Element:
        fields = "".join(f"<{name}>{value}</{name}>" for name, value in arguments.items())
        body = _ENVELOPE.format(action=action, service=self._service, arguments=fields)
        headers = {"Content-Type": "text/xml", "SOAPAction": f'"{self._service}#{action}"'}
        return await self._request(self._url, body, headers)

    async def _request(
        self, url: str, body: str | None = None, headers: dict[str, str] | None = None
    ) -> ElementTree.Element:
        return await trio.to_thread.run_sync(
            self._exchange, url, body, headers or {}, abandon_on_cancel=True
        )

    def _exchange(self, url: str, body: str | None, headers: dict[str, str]) -> ElementTree.Element:
        try:
            parts = urlsplit(url)
            if parts.hostname != self._route.router:
                raise RouterError("named another machine as its UPnP service")
            source = self._route.own, 0  # a router forwards only to whoever asks
            router = http.client.HTTPConnection(parts.hostname, parts.port, _ANSWER_SECONDS, source)
            with closing(router):
                path = f"{parts.path}?{parts.query}".rstrip("?")
                router.request("POST" if body else "GET", path, body, headers)
                response = router.getresponse()
                answer = ElementTree.fromstring(response.read(_MOST_BYTES))
        except _NOT_UPNP as error:
            raise RouterError("gave an answer that is not UPnP") from error
        if response.status != 200:
            raise _FaultError(_text(answer, "errorCode"))
        return answer


def _mapping(outside_port: int) -> dict[str, object]:
    return {"NewRemoteHost": "", "NewExternalPort": outside_port, "NewProtocol": "TCP"}


def _text(element: ElementTree.Element, tag: str) -> str:
    return element.findtext(f".//{{*}}{tag}", "").strip()
