"""Opening the port, and letting in as many connections as the limits allow."""

import errno
import ipaddress
import logging
import socket
import ssl
from collections import Counter

import trio

from .connection import Connection, Encoder
from .errors import StartupError
from .limits import REFILL_SECONDS, SPARE_CONNECTIONS
from .logic.bucket import Buckets
from .logic.hub import Hub
from .poller import Poller

log = logging.getLogger(__name__)

_BACKLOG = 512
_RETRY_SECONDS = 0.2
_KERNEL_SEND_BYTES = 128 * 1024  # left alone, the kernel grows this to megabytes a slow reader


def open_sockets(host: str | None, port: int) -> list[socket.socket]:
    """Listening sockets, all on one port. With no host, on every interface."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError) as error:
        raise StartupError(f"cannot find the host {host!r}; check --host") from error
    sockets: list[socket.socket] = []
    for family, address in sorted({(entry[0], entry[4]) for entry in found}):
        try:
            where = (address[0], port, *address[2:])
            sockets.append(socket.create_server(where, family=family, backlog=_BACKLOG))
        except OSError as error:
            if sockets and error.errno != errno.EADDRINUSE:
                continue  # this machine has no IPv6
            for sock in sockets:
                sock.close()
            raise StartupError(_why_not(error, host, port)) from error
        sockets[-1].setblocking(False)
        port = sockets[-1].getsockname()[1]
    return sockets


def _why_not(error: OSError, host: str | None, port: int) -> str:
    if error.errno == errno.EADDRINUSE:
        return f"port {port} is already in use; stop what is using it, or choose another --port"
    if error.errno == errno.EADDRNOTAVAIL:
        return f"{host} is not an address of this machine; check --host"
    if error.errno == errno.EACCES:
        return f"you may not listen on port {port}; choose a --port above 1023"
    return f"cannot listen on port {port}: {error.strerror}"


def origin(address: str) -> str:
    """What the limits count by. One IPv6 customer has a whole /64 to pick addresses from."""
    ip = ipaddress.ip_address(address.partition("%")[0])
    if ip.version == 4 or ip.is_loopback:
        return str(ip)
    return str(ipaddress.ip_network((ip, 64), strict=False))


class Listener:
    def __init__(self, hub: Hub, context: ssl.SSLContext, most: int, most_per_address: int) -> None:
        self.connections = 0
        self.poller = Poller()  # whoever accepts connections must run it too
        self._hub = hub
        self._context = context
        self._most = most
        self._most_per_address = most_per_address
        self._by_address: Counter[str] = Counter()
        burst = 2 * most_per_address + SPARE_CONNECTIONS
        self._arrivals = Buckets(most_per_address / REFILL_SECONDS, burst)
        self._being_refused = 0
        self._encoder = Encoder()

    async def accept_from(self, listening: socket.socket, connections: trio.Nursery) -> None:
        failing = False
        while True:
            await trio.lowlevel.wait_readable(listening)
            try:
                sock, peer = listening.accept()
            except (BlockingIOError, ConnectionAbortedError):
                continue
            except OSError as error:
                # Out of descriptors or memory: newcomers wait in the backlog until someone leaves.
                if not failing:
                    log.error("cannot accept connections for now: %s", error.strerror)
                failing = True
                await trio.sleep(_RETRY_SECONDS)
            else:
                failing = False
                connections.start_soon(self._serve, sock, origin(peer[0]))

    async def _serve(self, sock: socket.socket, address: str) -> None:
        try:
            sock.setblocking(False)
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_SEND_BYTES)
        except OSError:
            sock.close()
            return
        now = trio.current_time()
        if not self._arrivals.of(address, now).take(now):
            # Saying why would take the very handshake that is being rationed.
            self._hub.refusals["flood"] += 1
            sock.close()
        elif self.connections >= self._most:
            await self._refuse(sock, address, f"the server is full, at {self._most} connections")
        elif self._by_address[address] >= self._most_per_address:
            limit = f"the server allows {self._most_per_address} connections from one address"
            await self._refuse(sock, address, limit)
        else:
            self.connections += 1
            self._by_address[address] += 1
            await self._talk(sock, address, None)
            self.connections -= 1
            self._by_address[address] -= 1
            if not self._by_address[address]:
                del self._by_address[address]

    async def _refuse(self, sock: socket.socket, address: str, reason: str) -> None:
        if self._being_refused >= SPARE_CONNECTIONS:
            sock.close()
            return
        self._being_refused += 1
        await self._talk(sock, address, reason)
        self._being_refused -= 1

    async def _talk(self, sock: socket.socket, address: str, refusal: str | None) -> None:
        connection = Connection(sock, address, self._context, self._encoder)
        await connection.serve(self._hub, self.poller, refusal)
