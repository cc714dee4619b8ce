"""TETR.IO's export, chosen in the browser's own dialog or dropped on the page."""

import pytest

from tests.support.browser import Tab
from tests.support.exports import export


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "mine.ttc").write_bytes(export())
    return path


def drop(tab, path):
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        tab.call("Input.dispatchDragEvent", type=kind, x=200, y=200, data=data)


def test_a_file_dropped_on_the_name_page_leads_to_league_and_outlasts_a_reload(
    browser, server, file
):
    with Tab(browser, f"{server.page}/door#password=open%20sesame", user=browser.new_user()) as tab:
        tab.wait_for("Your name")
        drop(tab, file)
        tab.wait_for("mine.ttc will be imported")
        tab.send(*"ada", "Enter")
        tab.wait_for("Imported", "9.4 f")
        tab.send("Enter")
        tab.wait_for("now plays league")
        tab.reload()
        tab.wait_for("Room door", "league")
        tab.send("s")
        tab.wait_for("157 ms = 9.4 f")
        assert tab.errors == []


def test_a_file_is_chosen_and_one_dropped_in_play_waits_for_a_pause(browser, join, file):
    tab = join("den", "bob", user=browser.new_user())
    tab.call("Page.setInterceptFileChooserDialog", enabled=True)
    tab.wait_for("From TETR.IO or Jstris?")
    tab.send("j", "Enter")
    [chooser] = tab.wait_until(lambda: tab.heard("Page.fileChooserOpened"))
    tab.call("HeapProfiler.collectGarbage")  # as may happen while the dialog is open
    tab.call("DOM.setFileInputFiles", files=[str(file)], backendNodeId=chooser["backendNodeId"])
    tab.wait_for("Imported", "9.4 f")
    tab.send("Enter", "u")
    tab.wait_for("NEXT")
    drop(tab, file.parent)
    before = tab.text
    tab.wait_until(lambda: tab.text != before, "the game to go on")
    assert "imported" not in tab.text
    tab.send("Escape")
    tab.wait_for("Not imported")
