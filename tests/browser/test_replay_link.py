"""A results page's link to a round, on a server that has a password."""

from contextlib import closing

import pytest

from tests.browser.test_inviting import CLIPBOARD
from tests.support.browser import INSECURE_HOST, Tab
from tests.support.phone import Phone
from tests.support.replays import golden, owners_of
from tests.support.web import web_server
from twinwell_protocol.results_link import results_link
from twinwell_server.history.store import Store

REPLAY = golden("modern")
NO_SOCKETS = "window.WebSocket = function () { console.error('a socket was opened'); };"


@pytest.fixture(scope="module")
def results(browser, tmp_path_factory):
    """The link to the results. The file of round 2 is lost."""
    folder = tmp_path_factory.mktemp("server")
    with closing(Store(folder, 10**7)) as store:
        for _ in range(2):
            store.rounds.record(REPLAY, owners_of(REPLAY))
        store.replays.path_of(2).unlink()
        key = store.links.key_of(0)
    with web_server(folder, "--password", "sesame") as running:
        yield results_link(f"http://{INSECURE_HOST}:{running.port}", key)


def copied_seconds(tab, link):
    start, _, seconds = tab.wait_until(lambda: tab.run("window.copied")).partition("#t=")
    assert start == link
    return float(seconds)


def wait_to_be_at(tab, link):
    def is_there():
        return tab.heard("Page.frameNavigated")[-1]["frame"]["url"] == link

    tab.wait_until(is_there, link)


def test_it_opens_at_its_moment_with_no_question_and_leads_back_to_the_results(browser, results):
    link = f"{results}round/1"
    with Tab(browser, f"{link}#t=20", script=NO_SOCKETS + CLIPBOARD) as tab:
        tab.wait_for("playing 1x")
        tab.send(" ", "c")
        assert 20 <= copied_seconds(tab, link) < REPLAY.frames / 60
        tab.send("Home", "v")
        tab.wait_for("Review")
        tab.send("Escape", "Home", "Enter")
        tab.wait_for("LEFT")
        tab.run("location.hash = 't=99999'")
        tab.wait_for("paused 1x")
        assert tab.errors == []
        tab.send("Escape")
        wait_to_be_at(tab, results)


def test_a_phone_copies_the_moment_and_goes_back_to_the_page_that_it_came_from(browser, results):
    link, page = f"{results}round/1", f"{results}season/1"
    with Phone(browser, page, script=NO_SOCKETS + CLIPBOARD) as phone:
        phone.wait_for("Season 1")
        phone.call("Page.navigate", url=f"{link}?t=99999")
        phone.wait_for("paused 1x")
        phone.tap("Copy link")
        assert copied_seconds(phone, link) == pytest.approx(REPLAY.frames / 60, abs=0.01)
        assert phone.errors == []
        phone.tap("Back")
        wait_to_be_at(phone, page)
        assert phone.errors == []


def test_with_secrets_hidden_the_key_leaves_the_address_bar_and_a_reload_works(browser, results):
    hiding = "localStorage['hide secrets'] = true;"
    with Tab(browser, f"{results}round/1#t=99999", script=hiding) as tab:
        tab.wait_for("paused 1x")
        assert tab.run("location.pathname + location.hash") == "/"
        tab.reload()
        tab.wait_for("paused 1x")


@pytest.mark.parametrize(("round", "why"), [(2, "no longer keeps"), (3, "no such round")])
def test_a_missing_replay_says_why(browser, results, round, why):
    with Tab(browser, f"{results}round/{round}") as tab:
        tab.wait_for("This replay cannot be shown.", why)
        assert tab.run("document.querySelector('a').href") == results
