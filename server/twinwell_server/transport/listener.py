"""Opening the port, accepting sockets on it, and finding what each one speaks."""

import errno
import logging
import socket
import ssl
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

import trio

from .. import limits
from ..errors import StartupError
from .carrier import Carrier
from .connection import Caller
from .first_byte import FirstByteSwitch
from .gateway import Gateway
from .http import Http
from .origins import caller_at, origin_of
from .poller import Poller
from .sealed import OPENING, Sealed
from .tcp import Tcp
from .tls import HANDSHAKE, Tls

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
        # Windows has no privileged ports, but reserves ranges of others.
        advice = "another --port" if sys.platform == "win32" else "a --port above 1023"
        return f"you may not listen on port {port}; choose {advice}"
    return f"cannot listen on port {port}: {error.strerror}"


class _Fork:
    """Passes messages on, but keeps the pieces of a socket that turns out to speak HTTP."""

    def __init__(self, outer: FirstByteSwitch) -> None:
        self.request: Iterable[bytes] = ()
        self.playing = trio.CancelScope()
        self._outer = outer
        self._is_game = False

    def unwrap(self, data: bytes) -> Iterable[bytes]:
        pieces = self._outer.unwrap(data)
        return pieces if self._is_game else self._sort(pieces)

    def _sort(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        if self.request:  # one more read can come before `playing` is cancelled
            self.request = chain(self.request, pieces)
            return
        for plain in pieces:
            if plain and not self._is_game:
                # A request starts with a capital, and a message with the top byte of a length.
                self._is_game = self._outer.secure and not plain[:1].isupper()
                if not self._is_game:
                    self.request = chain([plain], pieces)
                    self.playing.cancel()
                    return
            yield plain

    def write(self, data: bytes) -> None:
        if not self.request:
            self._outer.write(data)

    def close(self) -> None:
        if not self.request:
            self._outer.close()


class Listener:
    def __init__(self, gateway: Gateway, context: ssl.SSLContext, http: Http | None = None) -> None:
        self.poller = Poller()  # whoever accepts connections must run it too
        self._gateway, self._http = gateway, http or Http()
        self._tls = {HANDSHAKE: partial(Tls, context)}
        self._open: set[Tcp] = set()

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
                connections.start_soon(self._serve, sock, peer[0])

    def close_all(self) -> None:
        for tcp in self._open:
            tcp.close()

    async def _serve(self, sock: socket.socket, peer: str) -> None:
        tcp = Tcp(sock, origin_of(peer))
        self._open.add(tcp)
        try:
            with sock, suppress(OSError):
                sock.setblocking(False)
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_SEND_BYTES)
                async with tcp.opened():
                    with suppress(OSError, trio.TooSlowError):
                        await self._speak(tcp, peer, sock.getsockname()[0])
        except Exception:
            log.exception("dropping %s after an internal error", peer)
        finally:
            self._open.remove(tcp)

    async def _speak(self, tcp: Tcp, peer: str, own_address: str) -> None:
        """A socket counts as a player's until it speaks HTTP, and again once it is a WebSocket."""
        outer = FirstByteSwitch(self._tls, tcp)
        fork = _Fork(outer)
        proxied = self._http.proxies.trusts(peer)
        # A proxy's requests are its guests', so they must not use up one address's allowance.
        if not proxied or await _starts_tls(tcp):
            with fork.playing:
                await self._play(tcp, fork, caller_at(peer, own_address))
            if not fork.request:
                return
        if upgrade := await self._http.converse(tcp, outer, peer, fork.request, outer.secure):
            carrier = FirstByteSwitch({**self._tls, OPENING: Sealed}, upgrade.websocket)
            await self._play(tcp, carrier, upgrade.caller, arriving=proxied)

    async def _play(
        self, tcp: Tcp, carrier: Carrier, caller: Caller, arriving: bool = True
    ) -> None:
        connection = self._gateway.open(carrier, caller, trio.current_time(), arriving=arriving)
        if connection:
            try:
                await tcp.feed(connection, self.poller)
            finally:
                self._gateway.release(connection, trio.current_time())


async def _starts_tls(tcp: Tcp) -> bool:
    with trio.fail_after(limits.HTTP_REQUEST_SECONDS):
        return (await tcp.read(socket.MSG_PEEK)).startswith(HANDSHAKE)
