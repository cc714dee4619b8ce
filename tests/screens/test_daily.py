import time

import pytest

from tests.support.daily import DIG_DAY, entry, set_date, type_the_daily
from tests.support.stand_ins import choose
from tests.support.terminal import ENTER, ESCAPE
from tests.support.whole_client import WholeClient, WholeTab
from twinwell_client.cells.keys import Report
from twinwell_client.cli.client import parse_arguments
from twinwell_protocol import messages as m
from twinwell_protocol.daily import DAY_SECONDS, CheckedRun
from twinwell_server import limits

DAY = DIG_DAY


@pytest.fixture(autouse=True)
def _noon(world, monkeypatch):
    set_date(monkeypatch, world, DAY)


def play(client, **how):
    client.wait_for("daily dig")
    client.wait(0.7)
    type_the_daily(client, DAY, **how)


def table(world):
    found = []
    world.history.answer(m.AskDaily(), "", found.append)
    world.run(0.01)
    return [row.name for row in found[0].rows]


def test_it_plays_with_no_server_says_its_day_and_keeps_the_days_best(start):
    ada = start("--solo", "daily")
    ada.wait_for("3 JAN", "12h 00m")
    play(ada)
    ada.wait_for("New best!", "dig, 18 rows · 3 Jan UTC · 12h 00m left", "when you join one today")
    ada.send(ENTER)
    play(ada, pace=0.2)
    ada.wait_for("on your best of", "Against your best")
    assert ada.link is None
    menu = start()
    choose(menu, "Solo")
    menu.wait_for("Today's dig, 18 rows · 3 Jan UTC")
    choose(menu, "daily")
    menu.wait_for("daily dig")
    assert menu.link is None


def test_a_run_played_with_no_server_is_sent_on_joining_one_for_one_name_only(
    world, start, tmp_path
):
    world.client("bob", None).send(entry(DAY, 3))
    play(start("--solo", "daily"), pace=0.3)
    start("server").wait_for("is 2nd of 2 today")
    brother = WholeClient(world, tmp_path / "ada", "server", "--name", "cy")
    brother.wait(3)
    assert "daily" not in brother.text
    assert table(world) == ["bob", "ada"]


def test_yesterdays_run_is_not_sent(world, start, monkeypatch):
    play(start("--solo", "daily"))
    set_date(monkeypatch, world, DAY + 1)
    ada = start("server")
    ada.wait(3)
    assert "daily" not in ada.text


def test_with_an_address_it_is_played_there_and_leads_to_the_lobbys_table(world, start):
    world.client("bob", None).send(entry(DAY, 20))
    ada = start("server", "--solo", "daily")
    play(ada)
    ada.wait_for("1st of 2 today")
    ada.send(ENTER)
    play(ada, pace=0.2)
    ada.wait_for("Your best is 1st of 2 today")
    ada.send(ESCAPE)
    ada.wait_for("Lobby", "1 ada 0:", "2 bob 0:")
    ada.send("d")
    ada.wait_for("daily dig")


def test_it_is_reached_from_a_room_and_a_refusal_says_why(world, join):
    world.client("bob", None).send(entry(DAY, level=8))
    ada = join("ada")
    ada.wait_for("Waiting for a second player")
    ada.send("m")
    choose(ada, "Play the daily")
    play(ada)
    ada.wait_for("Not entered: another player has already entered that run.")


def test_a_run_that_crosses_midnight_counts_and_the_next_is_the_new_days(world, start, monkeypatch):
    set_date(monkeypatch, world, DAY, hours=24 - 2 / 3600)
    ada = start("server", "--solo", "daily")
    play(ada)
    ada.wait_for("1st of 1 on 3 Jan", "3 Jan UTC · over")
    ada.send(ENTER)
    ada.wait_for("daily sprint", "4 JAN")


def test_on_a_server_the_day_is_the_servers_whatever_our_clock_says(world, start):
    world.history.date = lambda: time.time() - 3 * DAY_SECONDS
    start("server", "--solo", "daily").wait_for("daily sprint", "31 DEC")


def test_a_run_gets_through_a_lost_link_and_a_busy_server(world, start, monkeypatch):
    ada = start("server", "--solo", "daily")
    ada.wait_for("daily dig")
    ada.cut(15)
    with monkeypatch.context() as busy:
        busy.setattr(limits, "MAX_WAITING_RUNS", 0)
        play(ada)
        ada.wait_for("It is sent once there is a link")
        ada.wait_for("too many runs to check")
    ada.wait_for("1st of 1 today")


def test_a_server_that_closes_does_not_end_the_run_and_gets_it_later(world, start):
    ada = start("server", "--solo", "daily")
    ada.wait_for("daily dig")
    world.hub.shut_down(m.Goodbye("host_left", "the host quit"))
    play(ada)
    ada.wait_for("No server", "New best!")
    ada.send(ESCAPE)
    assert "the host quit" in str(ada.wait_until(lambda: ada.ended)[0])
    world.restart()
    start("server").wait_for("is 1st of 1 today")


@pytest.mark.parametrize("server_is_up", [True, False])
def test_a_tabs_solo_list_plays_it_on_the_pages_server_or_else_without(
    world, tmp_path, server_is_up
):
    tab = WholeTab(world, tmp_path / "tab", "")
    tab.window.held_keys = False  # typed keys have no releases
    tab.wait_for("Waiting for a second player")
    tab.shell.do(tab.shell.stack[1].back())
    tab.wait(1)
    if not server_is_up:
        world.gateway = None
    choose(tab, "Solo")
    choose(tab, "daily")
    play(tab)
    tab.wait_for("1st of 1 today" if server_is_up else "when you join one today")


@pytest.mark.parametrize("size", [(80, 24), (160, 45), (40, 30)])
def test_a_long_table_shows_the_first_and_your_own_place_and_leaves_the_rooms_their_share(
    world, join, size
):
    for number in range(60):
        run = CheckedRun(100 + number, 50, bytes([number]))
        world.history.enter_daily(DAY, f"Wilhelmina-Gr-{number}", b"x", run, lambda _: None)
    for number in range(4):
        world.client(f"p{number}", f"room {number}")
    ada = join("ada", "--solo", "daily")
    play(ada)
    ada.window.width, ada.window.height = size
    ada.handle(Report.REDRAW)
    ada.send(ESCAPE)
    ada.wait_for("1 Wilhelmina-Gr-0", "61 ada", *(f"room {number}" for number in range(4)))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--solo daily --seed 0", "--seed cannot go with --solo daily, which is the same for"),
        ("--solo daily --rules league", "--rules cannot go with --solo daily"),
        ("--solo daily --lines 5", "--lines cannot go with --solo daily"),
        ("--solo daily --password x", "--password cannot go with --solo"),
        ("--solo daily --bot 3", "--bot cannot go with --solo"),
        ("--solo daily --serve", "--serve cannot go with --solo"),
        ("server --solo daily --watch", "--watch cannot go with --solo"),
        ("server --solo sprint", "only with --solo daily"),
    ],
)
def test_flags_that_would_make_it_another_game_are_refused(capsys, arguments, cause):
    with pytest.raises(SystemExit):
        parse_arguments(arguments.split())
    assert cause in capsys.readouterr().err
