"""`tetris-server --check`: whether a server on this machine answers a greeting."""

import socket
import ssl

from twinwell_protocol.codec import ProtocolError, encode, server_decoder
from twinwell_protocol.limits import PROTOCOL_VERSION
from twinwell_protocol.messages import APP, Goodbye, Hello
from twinwell_system.loopback import own_address

from ..errors import StartupError

_SECONDS = 5


def check(host: str | None, port: int) -> None:
    host = own_address(host or "127.0.0.1")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # nothing secret is sent
    try:
        with context.wrap_socket(socket.create_connection((host, port), _SECONDS)) as sock:
            sock.sendall(encode(Hello(APP, PROTOCOL_VERSION)))
            answer = next(server_decoder().feed(sock.recv(4096)), None)
    except (OSError, ProtocolError) as error:
        raise StartupError(f"no server answers on {host} port {port}: {error}") from error
    # A server that is full says goodbye, but it is alive.
    if not isinstance(answer, Hello | Goodbye):
        raise StartupError(f"what answers on {host} port {port} is not a Twinwell server")
