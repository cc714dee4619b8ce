"""NAT-PMP (RFC 6886): each request is one datagram to the router."""

import socket
import struct
from contextlib import suppress
from ipaddress import IPv4Address

from .router import Lease, Route, RouterError, SilenceError

_PORT = 5351
_WAITS = (0.25, 0.5, 1.0)  # seconds, after each sending
_ADDRESS, _MAP_TCP = 0, 2
_ANSWER = 128  # added to the request's code
_NO_NETWORK = 3
_HEAD = struct.Struct("!BBH4x")  # version, code, result
_MAPPING = struct.Struct("!HHI")  # inside port, outside port, seconds


class NatPmp:
    def __init__(self, route: Route) -> None:
        self._route = route

    def outside_address(self) -> IPv4Address | None:
        result, body = self._ask(_ADDRESS, b"", 4)
        if result not in (0, _NO_NETWORK):
            raise RouterError(f"refused (NAT-PMP result {result})")
        return None if result else IPv4Address(body)

    def forward(self, port: int, wish: int, seconds: int) -> Lease:
        request = bytes(2) + _MAPPING.pack(port, wish, seconds)
        result, body = self._ask(_MAP_TCP, request, _MAPPING.size)
        if result:
            raise RouterError(f"refused (NAT-PMP result {result})")
        return Lease(*_MAPPING.unpack(body)[1:])

    def remove(self, port: int, lease: Lease) -> None:
        self.forward(port, wish=0, seconds=0)

    def _ask(self, code: int, request: bytes, size: int) -> tuple[int, bytes]:
        """The result, and `size` bytes of answer if that is 0."""
        with socket.socket(type=socket.SOCK_DGRAM) as sock, suppress(ConnectionError):
            sock.bind((self._route.own, 0))
            sock.connect((self._route.router, _PORT))  # so that nobody else can answer
            for seconds in _WAITS:
                sock.settimeout(seconds)
                sock.send(bytes([0, code]) + request)
                with suppress(TimeoutError, struct.error):
                    answer = sock.recv(1100)
                    version, answered, result = _HEAD.unpack_from(answer)
                    body = answer[_HEAD.size :]
                    if (version, answered) == (0, _ANSWER + code) and (result or len(body) == size):
                        return result, body
        raise SilenceError("does not answer NAT-PMP")
