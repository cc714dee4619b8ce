"""NAT-PMP (RFC 6886): each request is one datagram to the router."""

import struct
from contextlib import suppress
from ipaddress import IPv4Address

import trio

from .router import ALLOW_IT, Lease, Route, RouterError, SilenceError

_PORT = 5351
_WAITS = (0.25, 0.5, 1.0)  # seconds, after each sending
_ADDRESS, _MAP_TCP = 0, 2
_ANSWER = 128  # added to the request's code
_NOT_ALLOWED, _NO_NETWORK = 2, 3
_HEAD = struct.Struct("!BBH4x")  # version, code, result
_MAPPING = struct.Struct("!HHI")  # inside port, outside port, seconds


class _ResultError(RouterError):
    def __init__(self, result: int) -> None:
        hint = ALLOW_IT if result == _NOT_ALLOWED else ""
        super().__init__(f"refused (NAT-PMP result {result}){hint}")


class NatPmp:
    def __init__(self, route: Route, port: int) -> None:
        self._route, self._port = route, port
        self._outside = 0  # the port that may lead here

    async def outside_address(self) -> IPv4Address | None:
        result, body = await self._ask(_ADDRESS, b"", 4)
        if result not in (0, _NO_NETWORK):
            raise _ResultError(result)
        return None if result else IPv4Address(body)

    async def forward(self, seconds: int) -> Lease:
        before, self._outside = self._outside, self._outside or self._port
        try:
            lease = await self._map(self._outside, seconds)
        except _ResultError:
            self._outside = before
            raise
        self._outside = lease.port
        return lease

    async def remove(self) -> None:
        if self._outside:
            await self._map(wish=0, seconds=0)

    async def _map(self, wish: int, seconds: int) -> Lease:
        request = bytes(2) + _MAPPING.pack(self._port, wish, seconds)
        result, body = await self._ask(_MAP_TCP, request, _MAPPING.size)
        if result:
            raise _ResultError(result)
        return Lease(*_MAPPING.unpack(body)[1:])

    async def _ask(self, code: int, request: bytes, size: int) -> tuple[int, bytes]:
        """The result, and `size` bytes of answer if that is 0."""
        # A router that rejects the datagram can cause any of several errors.
        with trio.socket.socket(type=trio.socket.SOCK_DGRAM) as sock, suppress(OSError):
            await sock.bind((self._route.own, 0))
            await sock.connect((self._route.router, _PORT))  # so that nobody else can answer
            for seconds in _WAITS:
                await sock.send(bytes([0, code]) + request)
                with trio.move_on_after(seconds), suppress(struct.error):
                    answer = await sock.recv(1100)
                    version, answered, result = _HEAD.unpack_from(answer)
                    body = answer[_HEAD.size :]
                    if (version, answered) == (0, _ANSWER + code) and (result or len(body) == size):
                        return result, body
        raise SilenceError("does not answer NAT-PMP")
