"""What a tab lets out, and who it is."""

import base64
import json
import re
from contextlib import ExitStack

from tests.support.browser import Tab
from twinwell_client.profile import settings_file

KEY = re.compile(r"(\w{4}-){3}\w{4}")


def stored(tab, name):
    script = f"Array.from(twinwell.python.FS.readFile({json.dumps(f'/profile/{name}')}))"
    return bytes(tab.run(f"try {{ {script} }} catch {{ [] }}"))


def test_a_recording_of_a_first_visit_holds_no_secret(browser, server):
    with Tab(browser, "about:blank", user=browser.new_user()) as tab:
        tab.call("Network.enable")
        fragment = "password=open%20sesame&room-password=treacle"
        tab.call("Page.navigate", url=f"{server.page}/vault?name=quentin#{fragment}")
        tab.wait_for("★ quentin", "password")
        tab.send("k", "Enter")
        key = tab.wait_until(lambda: KEY.search(tab.text))[0]
        frames = tab.heard("Network.webSocketFrameSent") + tab.heard(
            "Network.webSocketFrameReceived"
        )
        requests = [each["request"]["url"] for each in tab.heard("Network.requestWillBeSent")]
        recording = b"".join(base64.b64decode(each["response"]["payloadData"]) for each in frames)
        secret = stored(tab, "identities/secret")
    assert len(frames) > 8
    assert len(secret) == 32
    assert not re.search("sesame|treacle", " ".join(requests))
    for hidden in (b"sesame", b"treacle", b"quentin", b"kind", key.encode(), secret):
        assert hidden not in recording


def test_tabs_that_start_together_are_one_player_and_a_links_name_is_not_offered(browser, server):
    user, link = browser.new_user(), f"{server.page}/twins?name=zoe#password=open%20sesame"
    with ExitStack() as stack:
        tabs = [stack.enter_context(Tab(browser, link, user=user)) for _ in range(2)]
        for tab in tabs:
            tab.wait_for("Room twins")
        assert len({stored(tab, "identities/secret") for tab in tabs}) == 1
    with Tab(browser, link.replace("zoe", "telly&watch=1"), user=user) as tab:
        tab.wait_for("Room twins", "Enter take a seat")
        tab.run("Storage.prototype.setItem = () => {}")  # so no seat is kept
        tab.reload()
        tab.wait_for("Room twins", "Enter take a seat")
    with Tab(browser, server.page, user=user) as tab:
        tab.wait_until(lambda: tab.run("document.getElementById('name')?.value") == "zoe")


def test_a_rooms_password_stays_with_its_room(browser, server):
    link = f"{server.page}/club?name=kit#password=open%20sesame&room-password=treacle"
    with Tab(browser, link, size=(1600, 700)) as tab:
        tab.wait_for("Room club", "room-password=treacle")
        tab.reload()
        tab.wait_for("Room club", "room-password=treacle")
        tab.call("Page.navigate", url=f"{server.page}/friday")
        tab.wait_for("Room friday", "In a browser")
        assert not re.search("treacle|room-password|· password", tab.text)


def test_what_two_tabs_change_in_the_settings_all_lasts(join, tmp_path):
    def go_down(tab, first, label):
        tab.wait_for(first, label)
        text = tab.text
        tab.send(*["ArrowDown"] * text.count("\n", text.index(first), text.index(label)))

    def open_row(tab, group, first, label):
        tab.send("s")
        go_down(tab, "Name", group)
        tab.send("Enter")
        go_down(tab, first, label)

    first, second = (join("attic", name, size=(1100, 1000)) for name in ("lee", "max"))
    for tab, label, key in ((first, "Half turn", "q"), (second, "Way of aiming", "y")):
        open_row(tab, "Keys…", "Key preset", label)
        tab.send("Enter", key)
        for each in (first, second):
            each.wait_until(lambda e=each, k=key: f'"{k}"'.encode() in stored(e, "config.toml"))
    first.send("Escape", "Escape")
    open_row(first, "Looks and more…", "Theme", "Volume")
    first.send("ArrowLeft")
    second.wait_until(lambda: b"volume" in stored(second, "config.toml"))
    (tmp_path / "config.toml").write_bytes(stored(second, "config.toml"))
    settings, _ = settings_file.load(tmp_path / "config.toml")
    assert (settings.keys["half_turn"], settings.keys["aim"]) == (("q",), ("y",))
    assert settings.volume < 50
