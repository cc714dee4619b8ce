"""Behind a real nginx that ends TLS."""

import pytest
import trio

from tests.support.probes import HELLO
from tests.support.processes import Server
from tests.support.proxies import through
from tests.support.sockets import LOOPBACK, Raw, client_context, until
from tests.support.web import RejectedError
from twinwell_protocol import messages as m
from twinwell_protocol.fingerprint import fingerprint


async def test_a_tab_and_a_pinned_client_log_in_and_another_site_does_not(nginx, tmp_path):
    with Server(tmp_path, "--public-url", nginx.url) as server, nginx.in_front_of(server.port):
        assert server.announcement[1].startswith(f"friends type: tetris-client {nginx.url} ")
        pinned = trio.SSLStream(await through(nginx), client_context(), https_compatible=True)
        for guest in (Raw(await through(nginx, origin=nginx.url)), Raw(pinned)):
            await guest.send(HELLO, m.Login("ada", password=server.invitation.password))
            assert await guest.is_answered()
        assert fingerprint(pinned.getpeercert(binary_form=True)) == server.fingerprint
        with pytest.raises(RejectedError, match="403"):
            await through(nginx, origin="https://other.example")


@pytest.mark.parametrize(("named", "origin"), [(LOOPBACK, "127.0.0.7"), ("", LOOPBACK)])
async def test_a_guest_is_known_by_what_a_named_proxy_saw_and_not_by_their_own_claim(
    nginx, tmp_path, named, origin
):
    flags = "--public-url", nginx.url, "--trusted-proxy", named
    with Server(tmp_path, *flags) as server, nginx.in_front_of(server.port):
        guest = Raw(await through(nginx, "127.0.0.7", x_forwarded_for="192.0.2.1"))
        await guest.send(HELLO, m.Login("ada", password=server.invitation.password))
        await until(lambda: "ada connected" in server.log)
        assert f"ada connected from {origin}\n" in server.log
        assert (f"add --trusted-proxy {LOOPBACK}" in server.log) == (not named)
