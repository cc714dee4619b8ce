import socket
import ssl

import pytest

from tests.support.probes import HELLO
from tests.support.processes import PATIENCE
from twinwell_protocol import messages as m
from twinwell_protocol.codec import encode, server_decoder


@pytest.mark.parametrize("pings", [1000, 30_000])
def test_a_flood_is_told_why_and_tls_is_closed_in_good_order(server, pings):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    plain, received = socket.create_connection(("127.0.0.1", server.port), PATIENCE), b""
    with context.wrap_socket(plain, suppress_ragged_eofs=False) as flooder:
        flooder.sendall(encode(HELLO) + encode(m.Login("ada")) + encode(m.Ping(0)) * pings)
        while data := flooder.recv(65536):
            received += data
    *_, goodbye = server_decoder().feed(received)
    assert "messages a second" in goodbye.reason
