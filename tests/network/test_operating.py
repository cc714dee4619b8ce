"""The real command, as whoever runs a server meets it."""

import http.client
import json
import os
import resource
import socket
import subprocess

import pytest
import trio

from tests.support.processes import PATIENCE, Server, run, wait_until
from tests.support.sockets import LOOPBACK, Guest, Raw, until
from twinwell_client.cli.folders import data_folder
from twinwell_server.cli.command import parse_arguments
from twinwell_server.errors import StartupError
from twinwell_server.transport.certificate import FILE_NAME, load_context, own_context
from twinwell_server.transport.listener import open_sockets
from twinwell_system import server_password

needs_prlimit = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")


def assert_fails_in_one_line(finished, sentence):
    assert finished.returncode == 1
    assert sentence in finished.stderr
    assert len(finished.stderr.splitlines()) == 1


async def test_on_sigterm_it_tells_everyone_and_they_find_it_again(nursery, tmp_path):
    with Server(tmp_path) as first:
        guests = [await Guest(first.port, n, ready=True).seated() for n in ("a", "b")]
        await until(lambda: all(guest.session.round for guest in guests))
        first.process.terminate()
        await until(lambda: first.process.poll() is not None)
        await until(lambda: all(guest.session.trouble for guest in guests))
        assert first.process.returncode == 0
        assert {guest.session.trouble for guest in guests} == {"the server is shutting down"}
    with await trio.to_thread.run_sync(lambda: Server(tmp_path, port=first.port)) as second:
        assert second.fingerprint == first.fingerprint
        session = guests[0].session
        await until(lambda: session.online and session.room and len(session.room.members) == 2)
        assert session.round is None


async def test_guests_are_told_when_the_host_who_started_it_quits(nursery, tmp_path):
    with Server(tmp_path, "--exit-with-stdin", stdin=subprocess.PIPE) as server:
        guest = await Guest(server.port).seated()
        server.process.stdin.close()
        assert "the host quit" in await guest.failure()
        assert server.process.wait(PATIENCE) == 0


def test_a_program_that_starts_it_can_ask_for_one_line_of_json_instead_of_english(tmp_path):
    where = "--host", LOOPBACK, "--port", 0, "--data-dir", tmp_path
    ready = json.loads(run("tetris-server", *where, "--json-ready", "--exit-with-stdin").stdout)
    fingerprint = own_context(tmp_path)[1]
    assert ready == {
        "host": LOOPBACK,
        "port": ready["port"],
        "fingerprint": fingerprint,
        "password": server_password.read(tmp_path).text,
        "operators_key": ready["operators_key"],
    }
    assert "--json-ready" not in run("tetris-server", "--help").stdout


async def test_logs_and_metrics_tell_of_joins_rounds_and_refusals_but_hold_no_secret(
    nursery, tmp_path
):
    environment = {**os.environ, "TWINWELL_PASSWORD": "sesame", "TWINWELL_METRICS_PORT": "0"}
    with Server(tmp_path, env=environment) as server:
        await Guest(server.port, password="sesamy").failure()
        ada, bob = [
            await Guest(server.port, name, password="sesame", ready=True).seated()
            for name in ("ada", "b\x1b[2Job")
        ]
        await until(lambda: bob.session.round)
        bob.session.quit()
        await until(lambda: ada.session.round and ada.session.round.saved)
        await until(lambda: "won by ada" in server.log)
        url = next(line for line in server.announcement if line.startswith("metrics: "))
        where = url.split("/")[2]
        assert where.startswith(LOOPBACK)
        scraper = http.client.HTTPConnection(where, timeout=PATIENCE)
        scraper.request("GET", "/metrics")
        metrics = scraper.getresponse().read().decode()
        scraper.close()
        log = server.log
    for line in ("ada joined room main", "room main: ada, bob", "not the password"):
        assert line in log
    for figure in ("rounds_total 1.0", 'refusals_total{code="password"} 1.0', "members 1.0"):
        assert f"twinwell_{figure}" in metrics
    secret = next(data_folder().rglob("secret")).read_bytes()
    shown = log + metrics + "".join(server.announcement)
    for hidden in (secret, ada.session.token):
        assert hidden.hex() not in shown
        assert repr(hidden)[2:-1] not in shown
    assert "sesam" not in shown
    assert not any(secret in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@needs_prlimit
async def test_running_out_of_descriptors_does_not_end_the_server(server):
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (40, 40))
    early = await Raw.open(server.port, "early")
    crowd = [socket.create_connection((LOOPBACK, server.port)) for _ in range(60)]
    await until(lambda: "cannot accept connections" in server.log)
    assert await early.is_answered()
    for sock in crowd:
        sock.close()
    assert await (await Raw.open(server.port, "late")).is_answered()


@needs_prlimit
def test_it_raises_a_low_limit_on_open_files_to_fit_its_connections(tmp_path):
    def lower():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 512))

    with Server(tmp_path, "--max-connections", 200, preexec_fn=lower) as server:
        assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)[0] > 216


def test_a_running_server_passes_the_check_and_keeps_its_port(server, tmp_path):
    where = ["--host", LOOPBACK, "--port", server.port, "--data-dir", tmp_path]
    command = f"tetris-client {server.address} --fingerprint {server.fingerprint}"
    assert f"friends type: {command}" in server.announcement
    assert run("tetris-server", "--check", *where).returncode == 0
    assert_fails_in_one_line(run("tetris-server", *where), "already in use")
    server.process.terminate()
    wait_until(lambda: server.process.poll() is not None)
    assert_fails_in_one_line(run("tetris-server", "--check", *where), "no server answers")


async def test_it_serves_the_certificate_that_it_is_given(nursery, tmp_path):
    _, fingerprint = own_context(tmp_path / "own")
    certificate, dashes, key = (tmp_path / "own" / FILE_NAME).read_text().partition("-----\n-----")
    (tmp_path / "cert").write_text(certificate + dashes[:6])
    (tmp_path / "key").write_text(dashes[6:] + key)
    flags = ["--cert", tmp_path / "cert", "--key", tmp_path / "key"]
    with Server(tmp_path / "data", *flags) as server:
        assert server.fingerprint == fingerprint
        await Guest(server.port, trusting=fingerprint).seated()


def test_it_fails_rather_than_replace_a_certificate_that_does_not_load(tmp_path):
    (tmp_path / "junk").write_text("junk")
    flags = ["--cert", tmp_path / "junk", "--key", tmp_path / "junk", "--data-dir", tmp_path]
    finished = run("tetris-server", "--host", LOOPBACK, "--port", 0, *flags)
    assert_fails_in_one_line(finished, "cannot load")
    assert not finished.stdout


def test_a_key_that_is_missing_or_is_anothers_is_named(tmp_path):
    for name in "ab":
        own_context(tmp_path / name)
    with pytest.raises(StartupError, match=r"cannot read .*absent"):
        load_context(tmp_path / "a" / FILE_NAME, tmp_path / "absent")
    with pytest.raises(StartupError, match="cannot load"):
        load_context(tmp_path / "a" / FILE_NAME, tmp_path / "b" / FILE_NAME)


def test_a_port_that_is_in_use_is_named():
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(StartupError, match=f"port {port} is already in use"):
            open_sockets(LOOPBACK, port)


def test_every_flag_is_also_a_variable_and_the_flag_wins(monkeypatch):
    defaults = vars(parse_arguments([]))
    url = "https://game.example"
    values = {"log_level": "error", "public_url": url, "web_cdn": url, "trusted_proxy": "::1"}
    values["webhook"] = "http://127.0.0.1/hook"
    monkeypatch.setenv("TWINWELL_OPEN", "1")
    is_open = parse_arguments([]).open  # by itself, since it cannot go with a password
    for name in defaults:
        monkeypatch.setenv(f"TWINWELL_{name.upper()}", (values | {"open": "0"}).get(name, "1"))
    changed = vars(parse_arguments([])) | {"open": is_open}
    assert [name for name in defaults if changed[name] == defaults[name]] == []
    assert parse_arguments(["--port", "5"]).port == 5


@pytest.mark.parametrize(
    ("flags", "variable", "sentence"),
    [
        (["--port", "70000"], "", "not a number from 0 to 65535"),
        ([], "many", "not a number from 0 to 65535"),
        (["--cert", "x"], "", "go together"),
    ],
)
def test_bad_usage_exits_with_status_2(monkeypatch, capsys, flags, variable, sentence):
    monkeypatch.setenv("TWINWELL_PORT", variable)
    with pytest.raises(SystemExit, match="2"):
        parse_arguments(flags)
    assert sentence in capsys.readouterr().err
