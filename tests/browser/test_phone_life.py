"""What a phone does to a page: it dims, locks, freezes it and shows other apps."""

from tests.support.phone import Phone, piece
from tests.support.terminal import Terminal
from tests.support.typist import PLAIN

SPIES = """
window.locks = 0;
const request = async () => { locks++; return { release: () => locks-- }; };
Object.defineProperty(navigator, "wakeLock", { value: { request } });
window.felt = [];
navigator.vibrate = (pattern) => felt.push(pattern);
window.sockets = [];
window.WebSocket = class extends WebSocket { constructor(url) { super(url); sockets.push(this); } };
window.hide = (hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
};
"""


def test_the_screen_stays_on_a_call_is_felt_and_a_frozen_page_gets_its_seat_back(join, server):
    lou = join("pocket", "lou", kind=Phone, script=SPIES)
    assert lou.run("locks") == 0
    lou.tap("Ready")
    lou.wait_until(lambda: lou.run("locks") == 1)
    lou.run("hide(true)")
    flags = "--name=max", "--ready", "--password", server.password
    with Terminal(f"{server.address}/pocket", *flags, env=PLAIN) as rival:
        lou.wait_until(lambda: "Your turn" in lou.run("document.title"))
        assert lou.run("[locks, felt.length]") == [0, 1]
        lou.run("hide(false)")
        assert lou.run("document.title") == "pocket · Twinwell"
        piece(lou)
        lou.tap("Hard drop")
        assert lou.run("locks") == 1

        lou.run("sockets[0].close()")
        lou.wait_until(lambda: server.log.count("lou is back") == 1)
        lou.call("Debugger.enable")
        lou.call("Debugger.pause")  # nothing of the page runs, as on a locked phone
        rival.wait_for("aiting")
        lou.call("Debugger.resume")
        rival.wait_for("aiting", gone=True)
        lou.wait_until(lambda: lou.tap("Hard drop") or piece(lou).placed >= 2)


def test_a_first_visit_says_at_once_what_is_happening_and_how_far_it_is(browser, server):
    watch = """window.told = new Set();
    const note = () => told.add(document.getElementById("status")?.textContent.slice(0, 6));
    new MutationObserver(note).observe(document, { subtree: true, childList: true });"""
    link = f"{server.page}/first?name=fay#password=open%20sesame"
    with Phone(browser, link, script=watch, user=browser.new_user()) as fay:
        fay.wait_for("Room first")
        assert fay.run("[...told].filter(Boolean)") == [
            *("Openin", "1 of 3", "2 of 3", "3 of 3", "Ready.")
        ]
