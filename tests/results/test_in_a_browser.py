"""The pages in Chromium, on a phone's screen."""

import pytest

from tests.support.browser import CHROMIUM, Browser, Tab
from twinwell_protocol.formats import TOURNAMENTS
from twinwell_server.results.pages import Pages
from twinwell_server.results.rendering import saved

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium: see .ci/install-packages")
WIDTH = 320
LEFT_EDGES = """(() => {
    const title = document.querySelector("h1"), score = document.createRange();
    score.selectNode(title.lastChild);
    return [...title.children, score].map((each) => each.getBoundingClientRect().left);
})()"""


def test_saved_pages_are_styled_fit_the_screen_and_read_from_left_to_right(past, tmp_path):
    names = ["שרה", "علي", "W" * 16, "M" * 16]
    for format in TOURNAMENTS:
        past.tournament(format, names, first_to=1)
    past.now += 60
    past.match(names[:2], [0, 1, 0])
    pages = Pages(past.store, 0)
    [player] = (row.player for row in past.store.seasons.table(0, 1) if row.name == names[2])
    with Browser(tmp_path / "chromium") as browser:
        for page in (pages.home(), pages.season(0), pages.player(player)):
            file = tmp_path / f"{page.kind}.html"
            file.write_bytes(saved(page, pages))
            with Tab(browser, file.as_uri(), size=(WIDTH, 600)) as tab:
                tab.wait_for("Twinwell")
                tab.wait_until(lambda tab=tab: tab.run("document.readyState") == "complete")
                assert tab.errors == []
                assert tab.run("getComputedStyle(document.body).margin") == "0px"
                assert tab.run("document.documentElement.scrollWidth") <= WIDTH
                if page.kind == "evening":
                    winner, loser, score = tab.run(LEFT_EDGES)
                    assert winner < loser < score
