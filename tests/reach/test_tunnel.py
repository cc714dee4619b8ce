import os
import signal

import psutil
import pytest
import trio

from tests.support.cloudflared import Cloudflared
from tests.support.probes import HELLO
from tests.support.processes import PATIENCE, Server
from tests.support.sockets import LOOPBACK, Raw, until
from tests.support.web import WebSocketStream, next_line
from twinwell_protocol import messages as m

INVITING = "friends type: tetris-client https:"


def next_link(server):
    return "https:" + next_line(server, INVITING).split()[0]


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP"])
def test_it_is_started_restarted_and_ended_with_the_server(tmp_path, stop):
    cloudflared = Cloudflared(tmp_path / "bin")
    environment = cloudflared.environment | {"TWINWELL_PASSWORD": "sesame"}
    hang_up = lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)  # noqa: E731
    with Server(tmp_path, "--tunnel", env=environment, preexec_fn=hang_up) as server:
        assert next_link(server) == cloudflared.link(1)
        (first,) = cloudflared.runs
        assert first["arguments"] == [
            "tunnel",
            "--no-autoupdate",
            "--url",
            f"http://{server.address}",
        ]
        assert "TWINWELL_PASSWORD" not in first["environment"]
        psutil.Process(first["pid"]).kill()
        assert next_link(server) == cloudflared.link(2)
        server.process.send_signal(getattr(signal, stop))
        assert server.process.wait(PATIENCE) == 0
    assert not psutil.pid_exists(cloudflared.runs[-1]["pid"])


def test_a_failure_is_told_in_its_own_words_and_is_not_taken_for_a_link(tmp_path):
    cloudflared = Cloudflared(tmp_path / "bin", failures=1)
    with Server(tmp_path, "--tunnel", env=cloudflared.environment) as server:
        assert next_link(server) == cloudflared.link(2)
        assert any("failed to request quick Tunnel" in line for line in server.announcement)
        server.process.terminate()
        server.process.wait(PATIENCE)


async def test_if_it_is_missing_the_host_is_told_how_to_get_it_and_the_server_runs(tmp_path):
    with Server(tmp_path, "--tunnel", env={**os.environ, "PATH": str(tmp_path)}) as server:
        assert any("install cloudflared" in line for line in server.announcement)
        assert await (await Raw.open(server.port, "ada", server.invitation.password)).is_answered()


@pytest.mark.parametrize(("flags", "origin"), [(["--tunnel"], "192.0.2.1"), ([], LOOPBACK)])
async def test_only_when_asked_for_is_it_run_and_its_word_taken(tmp_path, flags, origin):
    cloudflared = Cloudflared(tmp_path / "bin")
    with Server(tmp_path, *flags, env=cloudflared.environment) as server:
        tcp = await trio.open_tcp_stream(LOOPBACK, server.port)
        guest = Raw(await WebSocketStream.open(tcp, x_forwarded_for="192.0.2.1"))
        await guest.send(HELLO, m.Login("ada", password=server.invitation.password))
        await until(lambda: f"ada connected from {origin}" in server.log)
        assert bool(psutil.Process(server.process.pid).children()) == bool(flags)
        server.process.terminate()
        server.process.wait(PATIENCE)
