"""A replay that a results page has linked to."""

import pytest

from tests.support.replays import GOLDEN, golden
from tests.support.terminal import ENTER, ESCAPE
from tests.support.whole_client import WholeClient
from twinwell_client.screens.replays.linked import LinkedReplay
from twinwell_client.ui.screen import Push
from twinwell_engine import FPS

LINK = "http://server/results/key/round/7"
FILE = (GOLDEN / "modern.twr").read_bytes()


@pytest.fixture
def follow(world, tmp_path):
    """`left` notes each time that it has asked for the results page."""

    def follow(moment, data=FILE):
        tab = WholeClient(world, tmp_path / "tab")
        tab.left = []
        screen = LinkedReplay(tab.shell.context, data, LINK, moment, lambda: tab.left.append(1))
        tab.shell.do(Push(screen))
        tab.wait(0.001)
        return tab

    return follow


def copied_seconds(tab):
    tab.send("c")
    link, _, seconds = tab.window.clipboard.partition("#t=")
    assert link == LINK
    return float(seconds)


@pytest.mark.parametrize("moment", ["12", "12.5", "12s"])
def test_it_opens_at_the_moment_that_is_named_and_copies_a_link_to_any_other(follow, moment):
    tab = follow(moment)
    assert copied_seconds(tab) == float(moment.strip("s"))
    tab.wait(3.2)
    later = copied_seconds(tab)
    assert later == pytest.approx(float(moment.strip("s")) + 3.2, abs=0.05)
    assert copied_seconds(follow(str(later))) == later


@pytest.mark.parametrize("moment", ["", "soon", "-4", "nan", "-inf", "<b>"])
def test_a_moment_that_makes_no_sense_is_the_start(follow, moment):
    assert copied_seconds(follow(moment)) == 0


@pytest.mark.parametrize("moment", ["99999", "1e999"])
def test_one_that_is_too_late_is_the_end(follow, moment):
    assert round(copied_seconds(follow(moment)) * FPS) == golden("modern").frames


def test_only_leaving_the_viewer_itself_leads_to_the_results(follow):
    tab = follow("5")
    for key, screen in (("v", "ReviewScreen"), (ENTER, "TakeOver")):
        tab.send(key)
        assert type(tab.shell.stack[-1]).__name__ == screen
        tab.shell.do(tab.shell.stack[-1].back())
    assert tab.left == []
    tab.send(ESCAPE)
    assert tab.left == [1]


def test_a_damaged_file_is_explained_before_the_way_back(follow):
    tab = follow("", FILE[:40])
    tab.wait_for("It cannot be shown: that replay")
    assert tab.left == []
    tab.send(ENTER)
    assert tab.left == [1]
