"""A tab that is not on the server's machine: on its network, or behind its proxy."""

import pytest

from tests.support.browser import Browser, Tab
from tests.support.namespaces import HOME, ROUTER, Network
from tests.support.processes import command
from tests.support.proxies import service
from tests.support.terminal import Terminal
from tests.support.typist import PLAIN, top_out
from tests.support.web import web_server


def beat_a_terminal(tab, server, proxy):
    password = server.invitation.password
    tab.wait_for("Password")
    tab.call("Page.navigate", url=f"{proxy.url}/#password={password}")
    tab.wait_for("★ fay")
    flags = "--name=bob", "--ready", "--password", password, "--fingerprint", server.fingerprint
    environment = {**PLAIN, "SSL_CERT_FILE": str(proxy.certificate)}
    with Terminal(proxy.url, *flags, env=environment) as bob:
        tab.wait_for("bob")
        tab.send("Enter")
        bob.wait_for("NEXT")
        top_out(bob, "YOU LOSE")
        tab.wait_for("YOU WIN")


def trusting_tab(browser, link):
    tab = Tab(browser, "about:blank")
    tab.call("Security.setIgnoreCertificateErrors", ignore=True)
    tab.call("Page.navigate", url=link)
    return tab


@pytest.mark.usefixtures("browser")
def test_a_tab_plays_over_plain_http_at_a_private_address_with_no_password(tmp_path):
    with Network(tmp_path).made() as network:
        program = network.inside("home", command("tetris-server"))
        only = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOME}"
        with (
            web_server(tmp_path / "server", "--host", HOME, program=program) as server,
            Browser(tmp_path / "chromium", only, inside=network.inside("router")) as browser,
            Tab(browser, f"{server.url}/?name=ann") as tab,
        ):
            assert server.link.startswith(f"http://{HOME}:")
            tab.wait_for("★ ann", server.url)
            assert not tab.run("isSecureContext")
            assert f"ann connected from {ROUTER}" in server.log
            tab.send("b", "Enter")
            tab.wait_for("● ready")
            tab.send("Enter")
            tab.wait_for("NEXT")
            tab.wait_until(lambda: "YOU LOSE" in tab.text or tab.send(" "), "a full well")
            assert tab.errors == []


def test_a_tab_and_a_terminal_play_through_nginx_and_the_tab_says_when_the_server_goes(
    browser, nginx, tmp_path
):
    flags = "--public-url", nginx.url, "--trusted-proxy", "127.0.0.1"
    with (
        web_server(tmp_path, *flags) as server,
        nginx.in_front_of(server.port),
        trusting_tab(browser, f"{nginx.url}/?name=fay") as tab,
    ):
        beat_a_terminal(tab, server, nginx)
        tab.wait_for("Esc room")
        tab.wait_until(lambda: "Esc lobby" in tab.text or tab.send("Escape"))  # deaf at first
        server.process.kill()
        tab.wait_for("No link")
        tab.send("Escape")
        tab.wait_for("Leave the room?")
        tab.send("Enter")
        tab.wait_for("Join a game", "in the room main")
        tab.send("Enter")
        tab.wait_for("is gone, or cannot be reached")


def test_a_tab_and_a_terminal_play_through_caddy(browser, caddy, tmp_path):
    with service(caddy, tmp_path) as server, trusting_tab(browser, f"{caddy.url}/?name=fay") as tab:
        beat_a_terminal(tab, server, caddy)
        assert tab.errors == []


def test_a_tab_a_terminal_and_the_log_name_a_proxy_that_drops_upgrade(browser, nginx, tmp_path):
    with (
        web_server(tmp_path, "--public-url", nginx.url) as server,
        nginx.in_front_of(server.port, without="Upgrade"),
        trusting_tab(browser, f"{nginx.url}/?name=fay") as tab,
        Terminal(nginx.url, "--name=bob", env={"SSL_CERT_FILE": str(nginx.certificate)}) as bob,
    ):
        bob.wait_for("426", "WebSockets")
        tab.wait_for("WebSocket", "Upgrade")
        assert server.log.count("without its Upgrade") == 1
