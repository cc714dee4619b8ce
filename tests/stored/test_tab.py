"""What a release's page stored in a browser opens whole in today's, in real Chromium."""

import base64
import json

import pytest

from tests.stored.reading import RELEASES
from tests.support.browser import CHROMIUM, INSECURE_HOST, Browser, Tab
from tests.support.web import web_server

RESTORE = """
(({ version, records, localStorage: notes }) => new Promise((resolve) => {
  for (const [key, value] of Object.entries(notes)) localStorage.setItem(key, value);
  const opening = indexedDB.open("/profile", version);
  opening.onupgradeneeded = () => {
    const store = opening.result.createObjectStore("files", { keyPath: "path" });
    for (const { path, data } of records) {
      store.put({ path, data: Uint8Array.from(atob(data), (each) => each.charCodeAt(0)) });
    }
  };
  opening.onsuccess = () => resolve(opening.result.close());
}))
"""


@pytest.fixture
def tab(stored, tmp_path):
    """At the page's door, in a browser that holds the stored records."""
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH: see .ci/install-packages")
    with (
        web_server(stored / "server", "--open") as server,
        Browser(tmp_path / "chromium") as browser,
    ):
        page = f"http://{INSECURE_HOST}:{server.port}"
        tab = Tab(browser, f"{page}/favicon.ico")  # of the page's origin, but not the page
        tab.wait_until(lambda: tab.run("location.origin") == page)
        tab.run(f"{RESTORE}({(stored / 'tab.json').read_text()})")
        tab.call("Page.navigate", url=f"{page}/nook")
        yield tab


def go_to(tab, label, first):
    tab.wait_for(first, label)
    text = tab.text
    tab.send(*["ArrowDown"] * text.count("\n", text.index(first), text.index(label)))


@pytest.mark.parametrize("stored", RELEASES[1:], indirect=True)
def test_a_tab_keeps_its_name_record_key_settings_bests_and_replays(tab, stored):
    records = json.loads((stored / "tab.json").read_text())["records"]
    files = {each["path"]: base64.b64decode(each["data"]) for each in records}
    tab.wait_until(lambda: tab.run("document.getElementById('name')?.value") == "tabby")
    tab.wait_for("Ready.")
    for path, data in files.items():
        assert bytes(tab.run(f"Array.from(twinwell.python.FS.readFile({path!r}))")) == data, path

    tab.send("Enter")
    tab.wait_for("Room nook", "★ tabby")
    assert "tabby-2" not in tab.text
    tab.send("k", "Enter")
    tab.wait_for(files["/profile/identities/player-key"].decode())
    tab.send("Escape")
    tab.wait_for("★ tabby")
    tab.send("s")
    tab.wait_for("DAS", "175")
    tab.send("Escape")
    tab.wait_for("★ tabby")
    tab.send("Escape")
    tab.wait_for("Lobby", "1596")
    tab.send("Escape")

    go_to(tab, "Solo", first="Join a game")
    tab.send("Enter")
    tab.wait_for("Join a game", gone=True)
    go_to(tab, "more…", first="sprint")
    tab.send("Enter")
    best = json.loads(files["/profile/bests.json"])["bests"]["marathon"]
    tab.wait_for(f"Your best: {best} points")
    tab.send("Escape", "Escape")
    tab.wait_for("Join a game")
    go_to(tab, "Replays", first="Solo")
    tab.send("Enter")
    tab.wait_for("marathon", "tabby, bob")
    assert tab.errors == []
