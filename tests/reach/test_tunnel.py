import os
import signal
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
import trio

from tests.support.cloudflared import REGISTERED, UNAUTHORIZED, Cloudflared
from tests.support.probes import HELLO
from tests.support.processes import PATIENCE, Server, wait_until
from tests.support.sockets import LOOPBACK, Raw, until
from tests.support.web import WebSocketStream, next_line
from twinwell_protocol import messages as m

INVITING = "friends type: tetris-client https:"


def next_link(server):
    return "https:" + next_line(server, INVITING).split()[0]


def hasty(**constants):
    """A server that shows a link as soon as it is registered."""
    constants = {"_PUBLISH_SECONDS": 0, **constants}
    code = f"from twinwell_server.reach import tunnel; vars(tunnel).update({constants})"
    return [sys.executable, "-c", f"{code}; import twinwell_server.__main__"]


@contextmanager
def tunnelling(tmp_path, environment, **options):
    with Server(tmp_path, "--tunnel", env=environment, **options) as server:
        try:
            yield server
        finally:
            server.process.terminate()
            server.process.wait(PATIENCE)


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP"])
def test_it_is_started_restarted_and_ended_with_the_server(tmp_path, stop):
    cloudflared = Cloudflared(tmp_path / "bin")
    hang_up = lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)  # noqa: E731
    with tunnelling(
        tmp_path, cloudflared.environment, program=hasty(), preexec_fn=hang_up
    ) as server:
        assert next_link(server) == cloudflared.link(1)
        (first,) = cloudflared.runs
        psutil.Process(first["pid"]).kill()
        assert next_link(server) == cloudflared.link(2)
        server.process.send_signal(getattr(signal, stop))
        assert server.process.wait(PATIENCE) == 0
    assert not psutil.pid_exists(cloudflared.runs[-1]["pid"])


def test_it_needs_no_udp_and_gets_neither_the_users_settings_nor_our_secrets(tmp_path):
    cloudflared = Cloudflared(tmp_path / "bin")
    private = {"TWINWELL_PASSWORD": "sesame", "TUNNEL_NAME": "blog", "TUNNEL_LOGLEVEL": "error"}
    private["TWINWELL_WEBHOOK"] = "http://127.0.0.1:1/secret"
    with tunnelling(tmp_path, cloudflared.environment | private, program=hasty()) as server:
        next_link(server)
    (run,) = cloudflared.runs
    config = run["arguments"][5]
    assert run["arguments"] == [
        *("tunnel", "--no-autoupdate", "--protocol", "http2"),
        *("--config", config, "--url", f"http://{server.address}"),
    ]
    assert Path(config).read_text().strip() == "{}"
    assert not private.keys() & run["environment"]


def test_the_link_is_shown_some_seconds_after_it_is_registered(tmp_path):
    cloudflared = Cloudflared(tmp_path / "bin", registers=False)
    with tunnelling(tmp_path, cloudflared.environment) as server:
        wait_until(lambda: cloudflared.runs)
        registered = time.monotonic()
        cloudflared.say(1, UNAUTHORIZED, REGISTERED)  # a new tunnel may be refused at first
        assert next_link(server) == cloudflared.link(1)
        assert time.monotonic() - registered > 5


def test_one_that_never_registers_is_never_shown_and_is_replaced(tmp_path):
    cloudflared = Cloudflared(tmp_path / "bin", registers=False)
    cloudflared.say(1, ("Unable to establish connection with Cloudflare edge", "ERR"))
    cloudflared.say(2, REGISTERED)
    with tunnelling(
        tmp_path, cloudflared.environment, program=hasty(_REGISTER_SECONDS=4)
    ) as server:
        assert next_link(server) == cloudflared.link(2)
        assert any("Unable to establish" in line for line in server.announcement)


def test_one_that_the_service_forgot_is_replaced_but_no_guest_can_say_so(tmp_path):
    cloudflared = Cloudflared(tmp_path / "bin")
    with tunnelling(tmp_path, cloudflared.environment, program=hasty()) as server:
        assert next_link(server) == cloudflared.link(1)
        visit = f'Request failed error="EOF" dest={cloudflared.link(1)}/Unauthorized', "ERR"
        cloudflared.say(1, visit, UNAUTHORIZED)
        assert "Tunnel not found" in next_line(server, "note: cloudflared stopped")
        assert not psutil.pid_exists(cloudflared.runs[0]["pid"])
        assert next_link(server) == cloudflared.link(2)


def test_a_failure_is_told_in_its_own_words_and_is_not_taken_for_a_link(tmp_path):
    cloudflared = Cloudflared(tmp_path / "bin", failures=1)
    with tunnelling(tmp_path, cloudflared.environment, program=hasty()) as server:
        assert next_link(server) == cloudflared.link(2)
        assert any("failed to request quick Tunnel" in line for line in server.announcement)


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
