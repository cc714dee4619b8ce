"""The way in, and what the page says when there is none."""

import json
import sys

import pytest

from tests.support.browser import Tab
from tests.support.phone import Phone
from tests.support.web import web_server

OLD_BROWSERS = {
    "no WebAssembly": "delete window.WebAssembly",
    "an older WebAssembly": "WebAssembly.compileStreaming = () => WebAssembly.compile("
    "new Uint8Array(8))",
}
# As an extension or a proxy might: a throw, bad syntax, and a script that the policy blocks.
FOREIGN_FAULTS = """
window.faults = 0;
addEventListener("error", () => faults++, true);
window.misbehave = () => {
  for (const Kind of [Error, SyntaxError]) setTimeout(() => { throw new Kind("not ours"); });
  const added = { type: "module", src: "http://beacon.test/beacon.js" };
  document.head.append(Object.assign(document.createElement("script"), added));
};
addEventListener("DOMContentLoaded", misbehave);
"""
OUR_FAULT = "from twinwell_client.ui.shell import Shell; Shell.handle = lambda *_: 1 / 0"
BACKGROUNDS = """[...new Set([...document.querySelectorAll(".xterm-rows span")].map(
  (each) => getComputedStyle(each).backgroundColor
))]"""
# All but the script that does the trying again.
BUSY_SERVER = """
import sys
from twinwell_server.transport import http

seen, read = set(), http._Conversation.request

async def request(talk):
    request = await read(talk)
    what = "upgrade" if talk.wants_websocket else request.target.decode()
    if what not in seen and not what.endswith("trouble.js") and "?" not in what[-2:]:
        seen.add(what)
        print("refused", what, file=sys.stderr, flush=True)
        raise http._RefusalError((429, 503)[len(seen) % 2], "Busy.")
    return request

http._Conversation.request = request
import twinwell_server.__main__
"""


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


def test_a_phone_is_welcomed_and_is_told_if_it_loses_the_server(browser, server):
    with Phone(browser, server.page) as tab:
        tab.wait_for("You play with your thumbs", "Your name")
        assert "Space" not in tab.text
        tab.call("Network.enable")
        tab.call("Network.setBlockedURLs", urls=["*/python.zip"])
        tab.reload()
        tab.wait_for("The server is gone")


@pytest.mark.parametrize(
    ("path", "room"), [("/100%", "100%"), ("/5%z%20%C3%A9", "5%z é"), ("//club/%20", "club")]
)
def test_the_page_reads_a_room_from_an_odd_link_as_the_server_does(browser, server, path, room):
    with Tab(browser, f"{server.page}{path}#password=50%") as tab:
        tab.wait_for(f"in the room “{room}”", "Your name")


def test_there_is_no_form_until_the_page_can_take_it(browser, server):
    with Tab(browser, "about:blank") as tab:
        tab.call("Fetch.enable", patterns=[{"urlPattern": "*/page.js"}])
        tab.call("Page.navigate", url=server.page)
        tab.wait_for("Opening the game")
        assert "Your name" not in tab.text
        tab.call("Fetch.disable")
        tab.wait_for("Your name")
        assert tab.run("document.activeElement.id") == "name"


def test_blocks_show_in_high_contrast_and_only_our_own_faults_stop_the_game(browser, server):
    link = f"{server.page}/plain?name=gil#password=open%20sesame"
    with Tab(browser, link, script=FOREIGN_FAULTS) as tab:
        tab.wait_for("★ gil")
        tab.run("misbehave()")
        tab.wait_until(lambda: tab.run("faults") >= 6)
        assert tab.run("document.getElementById('door').hidden")

        forced = {"name": "forced-colors", "value": "active"}
        tab.call("Emulation.setEmulatedMedia", features=[forced])
        tab.send("u")
        tab.wait_until(lambda: len(tab.run(BACKGROUNDS)) >= 5, "the colours of the next pieces")

        tab.run("twinwell.python.runPython(" + json.dumps(OUR_FAULT) + ")")
        tab.send("x")
        tab.wait_until(lambda: "fault (ZeroDivisionError" in tab.run("document.body.innerText"))


def test_a_guest_gets_in_though_a_busy_server_refuses_everything_once(browser, tmp_path):
    program = [sys.executable, "-c", BUSY_SERVER]
    with (
        web_server(tmp_path, "--password=sesame", program=program) as server,
        Tab(browser, f"{server.url}/class?name=ida&ready=1#password=sesame") as tab,
    ):
        tab.wait_for("Room class", "★ ida", "● ready")
        assert "refused upgrade" in server.log
        assert "python.zip" in server.log
