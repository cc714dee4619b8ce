"""Reaching a server: TCP, TLS and the greeting, with a plain sentence for each way it can fail."""

import errno
import socket
import ssl
from collections import deque

import trio

from twinwell_protocol import messages as m
from twinwell_protocol.codec import ProtocolError, encode, server_decoder
from twinwell_protocol.fingerprint import fingerprint
from twinwell_protocol.limits import PROTOCOL_VERSION

from ..address import Address
from ..errors import ClientError
from .trust import Trust

_DIAL_SECONDS = 6.0


class LinkError(ClientError):
    """The network failed, so trying again may help."""


class Wire:
    """Messages over a TLS stream."""

    def __init__(self, stream: trio.SSLStream[trio.SocketStream]) -> None:
        self._stream = stream
        self._decoder = server_decoder()
        self._received: deque[m.FromServer] = deque()

    async def send(self, *messages: m.Message) -> None:
        try:
            await self._stream.send_all(b"".join(map(encode, messages)))
        except trio.BrokenResourceError as error:
            raise LinkError("the connection broke") from error

    async def receive(self) -> m.FromServer:
        while not self._received:
            try:
                data = await self._stream.receive_some()
            except trio.BrokenResourceError as error:
                raise LinkError("the connection broke") from error
            if not data:
                raise LinkError("the server closed the connection")
            self._received.extend(filter(None, self._decoder.feed(data)))
        return self._received.popleft()

    def close(self) -> None:
        self._stream.transport_stream.socket.close()


async def dial(address: Address, trust: Trust) -> Wire:
    """Nothing secret has been sent when this returns."""
    deadline = trio.current_time() + _DIAL_SECONDS
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # the pin is the check
    stream = trio.SSLStream(await _connect(address, deadline), context, https_compatible=True)
    wire = Wire(stream)
    try:
        with trio.fail_at(deadline):
            await stream.do_handshake()
            trust.check(fingerprint(stream.getpeercert(binary_form=True) or b""))
            await wire.send(m.Hello(m.APP, PROTOCOL_VERSION))
            _check_greeting(await wire.receive())
    except BaseException as error:
        wire.close()
        if isinstance(
            error, trio.TooSlowError | trio.BrokenResourceError | ProtocolError | LinkError
        ):
            stranger = f"{address.server} does not answer like a Twinwell server"
            raise LinkError(f"{stranger}; check the address and port") from error
        raise
    return wire


async def _connect(address: Address, deadline: float) -> trio.SocketStream:
    try:
        with trio.fail_at(deadline):
            return await trio.open_tcp_stream(address.host, address.port)
    except trio.TooSlowError as error:
        raise LinkError(f"{address.server} does not answer; check the host's firewall") from error
    except (socket.gaierror, UnicodeError) as error:
        raise LinkError(f"cannot find the host {address.host}; check its spelling") from error
    except OSError as error:
        attempts = error.__cause__.exceptions if isinstance(error.__cause__, ExceptionGroup) else ()
        causes = [cause for cause in (*attempts, error) if isinstance(cause, OSError)]
        if any(cause.errno == errno.ECONNREFUSED for cause in causes):
            refused = f"{address.server} refused the connection"
            raise LinkError(f"{refused}; is tetris-server running there?") from error
        raise LinkError(f"cannot reach {address.server}: {causes[0].strerror or error}") from error


def _check_greeting(answer: m.FromServer) -> None:
    if isinstance(answer, m.Goodbye):
        raise ClientError(answer.reason, answer.code)
    if not isinstance(answer, m.Hello) or answer.app != m.APP:
        raise ProtocolError("no greeting")
    if answer.version != PROTOCOL_VERSION:
        versions = f"the server speaks protocol {answer.version} and this client {PROTOCOL_VERSION}"
        raise ClientError(f"{versions}; upgrade the older Twinwell")
