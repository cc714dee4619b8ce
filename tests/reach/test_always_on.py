"""The recipe in docs/hosting.md: the service's own flags, behind its own Caddyfile."""

import http.client
import os
import re
from contextlib import closing

from tests.support.chat import stand_in_chat
from tests.support.probes import HELLO
from tests.support.processes import PATIENCE, bots_in_a_match, run, wait_until
from tests.support.proxies import service, through
from tests.support.sockets import Raw, until
from twinwell_protocol import messages as m


def fetch(caddy, link):
    assert link.startswith(caddy.url)
    options = {"context": caddy.client_context(), "timeout": PATIENCE}
    with closing(http.client.HTTPSConnection("localhost", caddy.port, **options)) as connection:
        connection.request("GET", link.removeprefix(caddy.url))
        response = connection.getresponse()
        assert response.status == 200
        return response.read().decode()


def test_a_match_is_played_through_caddy_with_the_password_and_is_posted(caddy, tmp_path):
    trusting = {**os.environ, "SSL_CERT_FILE": str(caddy.certificate)}
    with (
        stand_in_chat() as chat,
        service(caddy, tmp_path, env=os.environ | {"TWINWELL_WEBHOOK": chat.url}) as server,
    ):
        assert server.link.startswith(caddy.url)
        assert "Twinwell" in fetch(caddy, f"{caddy.url}/")
        assert "password" in run("tetris-bot", caddy.url, env=trusting).stderr
        with bots_in_a_match(caddy.url, "--password", server.invitation.password, env=trusting):
            [post] = wait_until(lambda: chat.contents, "the post")
        assert re.search("(ann|bob) beat (ann|bob) 1-0", fetch(caddy, post.splitlines()[-1]))
        assert "ann" in fetch(caddy, server.operate("--results").stdout.splitlines()[-1])


async def test_a_guest_is_known_by_what_caddy_saw_and_not_by_their_own_claim(caddy, tmp_path):
    with service(caddy, tmp_path) as server:
        guest = Raw(await through(caddy, "127.0.0.7", x_forwarded_for="192.0.2.1"))
        await guest.send(HELLO, m.Login("ada", password=server.invitation.password))
        await until(lambda: "ada connected" in server.log)
        assert "ada connected from 127.0.0.7\n" in server.log
