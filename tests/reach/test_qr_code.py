"""The server's QR code, read back from a real terminal."""

import pytest

from tests.support.camera import photograph, scan
from tests.support.processes import command
from tests.support.terminal import Terminal
from tests.support.web import web_files, web_server

pytestmark = pytest.mark.posix
TUNNEL = "https://threatened-purchasing-sometimes-volunteers.example"


def on_a_terminal(folder, *flags, env=None, **options):
    env = {"COLUMNS": "", "LINES": "", **(env or {})}
    program = [command("tetris-server")]
    return Terminal("--data-dir", folder, *flags, program=program, env=env, **options)


def scanned(terminal):
    return scan(photograph(terminal.cells))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with web_server(tmp_path_factory.mktemp("server"), "--public-url", TUNNEL) as running:
        yield running


def test_a_server_on_a_terminal_shows_its_link_and_again_with_a_new_password(tmp_path):
    flags = "--host=127.0.0.1", "--port=0", "--web", "--web-files", web_files()
    with on_a_terminal(tmp_path, *flags, "--log-level=warning") as terminal:
        [first] = terminal.wait_until(lambda: scanned(terminal))
        assert f"in a browser: {first}&fingerprint=".encode() in terminal.output
        with on_a_terminal(tmp_path, "--new-password") as changer:
            changer.finish()
            [second] = scanned(changer)
        assert second != first
        terminal.wait_until(lambda: scanned(terminal) == [second])


@pytest.mark.parametrize(
    ("size", "env"),
    [
        ((80, 24), {}),
        ((40, 24), {}),
        ((80, 24), {"NO_COLOR": "1"}),
        ((80, 40), {"PYTHONIOENCODING": "ascii", "NO_COLOR": "1"}),
    ],
)
def test_the_invitation_ends_in_a_code_on_a_terminal(server, size, env):
    with on_a_terminal(server.data_dir, "--invitation", size=size, env=env) as terminal:
        assert terminal.finish()[0] == 0
        assert scanned(terminal) == [f"{TUNNEL}#password={server.invitation.password}"]
        assert terminal.output.isascii() == ("PYTHONIOENCODING" in env)
        printed = terminal.output.decode().replace("\r", "")
    assert printed.startswith(server.operate("--invitation").stdout)


def test_a_small_terminal_is_told_the_size_that_the_code_needs(server):
    with on_a_terminal(server.data_dir, "--invitation", size=(80, 12)) as terminal:
        assert terminal.finish()[1].endswith("needs a window of 39x21.")


def test_a_pipe_gets_no_code(tmp_path):
    with web_server(tmp_path) as server:
        lines = server.operate("--invitation").stdout.splitlines()
        server.process.terminate()
        said = "".join([*lines, *server.announcement, server.process.stdout.read(), server.log])
    assert lines[-1].startswith("fingerprint: ")
    assert "\x1b" not in said
    assert "on a phone" not in said
