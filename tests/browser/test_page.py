"""The way in, and what the page says when there is none."""

import pytest

from tests.support.browser import Tab
from tests.support.web import web_server

OLD_BROWSERS = {
    "no WebAssembly": "delete window.WebAssembly",
    "an older WebAssembly": "WebAssembly.instantiateStreaming = () => WebAssembly.compile("
    "new Uint8Array(8))",
}


def test_a_guest_types_a_name_while_it_loads_and_then_the_password(browser, server):
    with Tab(browser, f"{server.page}/%3Cb%3E%20%E9%83%A8%E5%B1%8B") as tab:
        tab.wait_for("in the room “<b> 部屋”", "Your name")
        assert not tab.run("isSecureContext")
        tab.send(*"x" * 17, "Enter")
        tab.wait_for("a name is 1 to 16 columns wide")
        tab.send(*"Dee", "Enter")
        tab.wait_for("Password")
        tab.send(*server.password, "Enter")
        tab.wait_for("Room <b> 部屋", "★ Dee", f"{server.page}/%3Cb%3E")
        loaded = tab.run("performance.getEntriesByType('resource').map((each) => each.name)")
        assert {url.split("/")[2] for url in loaded} == {server.page.split("/")[2]}
        assert tab.errors == []
    with Tab(browser, server.page) as tab:
        tab.wait_for("in the room “main”")
        assert tab.run("document.getElementById('name').value") == "Dee"


@pytest.mark.parametrize("lack", OLD_BROWSERS)
def test_an_old_browser_is_told_so(browser, server, lack):
    with Tab(browser, server.page, script=OLD_BROWSERS[lack]) as tab:
        tab.wait_for("This browser is too old")


def test_a_device_with_no_keyboard_is_told_so_and_so_is_one_that_loses_the_server(browser, server):
    with Tab(browser, "about:blank") as tab:
        tab.call("Emulation.setTouchEmulationEnabled", enabled=True)
        tab.call("Page.navigate", url=f"{server.page}/?name=eve")
        tab.wait_for("no keyboard", "Your name")
        tab.call("Network.enable")
        tab.call("Network.setBlockedURLs", urls=["*/python.zip"])
        tab.reload()
        tab.wait_for("The server is gone")


def test_a_tab_plays_through_a_proxy_that_ends_tls_and_says_when_the_server_goes(
    browser, nginx, tmp_path
):
    with (
        web_server(tmp_path, "--public-url", nginx.url) as server,
        nginx.in_front_of(server.port),
        Tab(browser, "about:blank") as tab,
    ):
        tab.call("Security.setIgnoreCertificateErrors", ignore=True)
        tab.call("Page.navigate", url=f"{nginx.url}/?name=fay")
        tab.wait_for("Password")
        tab.call("Page.navigate", url=f"{nginx.url}/#password={server.invitation.password}")
        tab.wait_for("★ fay")
        server.process.kill()
        tab.wait_for("No link")
        tab.send("Escape")
        tab.wait_for("on this server")
        tab.send("Enter")
        tab.wait_for("is gone, or cannot be reached")
