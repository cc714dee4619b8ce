"""One client's TLS connection, in one task.

Sending never waits: what the socket will not take goes into a bounded buffer. That serves twice
as many players as trio's SSLStream with a task each way and a channel between them.
"""

import logging
import socket
import ssl
from contextlib import suppress
from functools import partial

import trio

from twinwell_protocol.codec import ProtocolError, client_decoder, encode
from twinwell_protocol.messages import Message

from . import limits
from .logic.bucket import Bucket
from .logic.hub import Hub
from .poller import Poller

log = logging.getLogger(__name__)

_READ_BYTES = 16 * 1024
_LINGER_SECONDS = 1.0
_LINGER_READS = 64


class Encoder:
    """Encodes a message that goes to many people only once."""

    def __init__(self) -> None:
        self._recent: list[tuple[Message, bytes]] = []

    def __call__(self, message: Message) -> bytes:
        for known, data in self._recent:
            if known is message:
                return data
        # Two, because an update goes out in two forms: with a lease and without.
        self._recent = [(message, encode(message)), *self._recent[:1]]
        return self._recent[0][1]


class Connection:
    def __init__(
        self, sock: socket.socket, address: str, context: ssl.SSLContext, encoder: Encoder
    ) -> None:
        self.address = address
        self._socket = sock
        self._encode = encoder
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        self._secure = False
        self._decoder = client_decoder()
        self._rate = Bucket(*limits.MESSAGE_RATE)
        self._byte_rate = Bucket(*limits.BYTE_RATE)
        self._unsent = bytearray()
        self._closing = False
        self._tasks: trio.Nursery | None = None

    def send(self, message: Message) -> None:
        if self._secure and not self._closing:
            try:
                self._tls.write(self._encode(message))
            except ssl.SSLError:
                self.close()
            else:
                self._flush()

    def close(self) -> None:
        self._closing = True
        if self._tasks:
            self._tasks.cancel_scope.cancel()

    async def serve(self, hub: Hub, poller: Poller, refusal: str | None) -> None:
        """Run until either end closes. With a `refusal`, only long enough to deliver it."""
        hub.connect(self, trio.current_time())
        try:
            async with trio.open_nursery() as self._tasks:
                if refusal:
                    self._tasks.cancel_scope.relative_deadline = 2 * _LINGER_SECONDS
                await poller.watch(self._socket, partial(self._read, hub, refusal))
            hub.disconnect(self, trio.current_time())
            with trio.move_on_after(_LINGER_SECONDS), suppress(OSError):
                await self._linger()
        except Exception:
            log.exception("dropping %s after an internal error", self.address)
        finally:
            self._closing = True
            self._socket.close()
            hub.disconnect(self, trio.current_time())

    def _read(self, hub: Hub, refusal: str | None) -> None:
        if self._closing:
            return
        now = trio.current_time()
        try:
            data = self._socket.recv(_READ_BYTES)
            if not data:
                self.close()
                return
            self._spend(now)  # so that bytes which never make a message count too
            if not self._byte_rate.take(now, len(data)):
                raise ProtocolError(f"more than {limits.BYTE_RATE[0]:.0f} bytes a second")
            self._incoming.write(data)
            if not self._secure and not self._shake_hands():
                return
            if refusal:
                hub.turn_away(self, "full", refusal, now)
            while (self._incoming.pending or self._tls.pending()) and not self._closing:
                self._deliver(self._tls.read(_READ_BYTES), hub, now)
        except (BlockingIOError, ssl.SSLWantReadError):
            pass
        except OSError:
            self.close()
        except ProtocolError as error:
            hub.turn_away(self, "protocol", f"your client sent {error}", now)
        except Exception:
            log.exception("dropping %s after an internal error", self.address)
            self.close()

    def _deliver(self, data: bytes, hub: Hub, now: float) -> None:
        if not data:
            self.close()
        for index, message in enumerate(self._decoder.feed(data)):
            if index:
                self._spend(now)
            if message is not None and not self._closing:
                hub.receive(self, message, now)

    def _spend(self, now: float) -> None:
        if not self._rate.take(now):
            raise ProtocolError(f"more than {limits.MESSAGE_RATE[0]:.0f} messages a second")

    def _shake_hands(self) -> bool:
        try:
            with suppress(ssl.SSLWantReadError):
                self._tls.do_handshake()
                self._secure = True
        finally:
            self._flush()  # on failure this is the alert that says why
        return self._secure

    def _flush(self) -> None:
        data = self._outgoing.read()
        if not self._unsent:
            data = data[self._send_some(data) :]
            if not data:
                return
            if self._tasks and not self._closing:
                self._tasks.start_soon(self._drain)
        self._unsent += data
        if len(self._unsent) > limits.MAX_UNSENT_BYTES:
            log.warning("dropped %s, which does not read what it is sent", self.address)
            self.close()

    def _send_some(self, data: bytes | bytearray) -> int:
        try:
            return self._socket.send(data)
        except BlockingIOError:
            return 0
        except OSError:
            # Reading finds the break too, after whatever the client sent before it.
            return len(data)

    async def _drain(self) -> None:
        while self._unsent:
            await trio.lowlevel.wait_writable(self._socket)
            del self._unsent[: self._send_some(self._unsent)]

    async def _linger(self) -> None:
        """Closing with unread bytes would reset the connection, and lose our last words."""
        await self._drain()
        self._socket.shutdown(socket.SHUT_WR)
        for _ in range(_LINGER_READS):
            await trio.lowlevel.wait_readable(self._socket)
            if not self._socket.recv(_READ_BYTES):
                return
