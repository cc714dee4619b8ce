"""Where a real tab is after a reload, a crash, a new link or Back."""

from tests.browser.test_playing import wait_for_play
from tests.support.browser import Tab
from tests.support.terminal import Terminal
from tests.support.typist import PLAIN
from twinwell_client.invitation import Invitation


def test_a_tab_that_crashes_in_a_round_gets_its_seat_back_by_the_link(browser, server, join):
    user = browser.new_user()
    link = f"{server.page}/wreck?name=kim&ready=1#password=open%20sesame"
    flags = "--name=lou", "--ready", "--password", server.password
    with (
        Terminal(f"{server.address}/wreck", *flags, env=PLAIN) as lou,
        Tab(browser, link, user=user, size=(1100, 560)) as first,
    ):
        wait_for_play(first)
        # A second tab of the same browser must leave a living tab its seat.
        join("wings", "kim", user=user)
        assert "kim is back" not in server.log
        first.crash()
        lou.wait_for("PAUSED")
        again = join("wreck", "kim", user=user)
        again.wait_for("NEXT", "lou")
        assert server.log.count("kim is back") == 1
        lou.wait_for("PAUSED", gone=True)


def test_a_link_wins_a_reload_and_back_return_and_the_invitation_is_the_servers(browser, server):
    page = f"http://127.0.0.1:{server.port}"
    link = f"{page}/perch?name=max&watch=1#password=open%20sesame"
    with Tab(browser, link, user=browser.new_user()) as tab:
        tab.wait_for("Room perch", "You are watching")
        tab.send("i")
        tab.wait_for("Invitation", server.fingerprint[:8])
        shown = Invitation.parse(tab.text.partition("─ Invitation")[2].partition("Friends type")[0])
        assert shown[:2] == (
            server.invitation.address._replace(room="perch", scheme="http"),
            server.password,
        )
        tab.send("Escape", "Escape")
        tab.wait_for("Lobby")
        tab.reload()
        tab.wait_for("Lobby")
        tab.send("j", *"perch", "Enter")
        tab.wait_for("Room perch")
        tab.send("w")
        tab.wait_for("You are watching")
        tab.call("Page.navigate", url=page)
        tab.wait_for("Room main", "not ready")
        tab.run("history.back()")
        tab.wait_for("Room perch", "You are watching")
        assert (tab.run("location.href"), tab.errors) == (f"{page}/perch", [])


def test_a_link_with_a_seed_starts_that_race_with_no_password_and_a_bad_one_says_why(
    browser, server
):
    link = f"{server.page}/?name=rae&solo=sprint&lines=1&seed=42"
    with Tab(browser, link, user=browser.new_user()) as tab:
        tab.wait_for("NEXT", "LEFT")
        tab.wait_until(
            lambda: tab.send(" ") or "Race a friend" in tab.text or "topped out" in tab.text
        )
        tab.wait_for("seed=42")
        assert "rae" not in server.log
        tab.call("Page.navigate", url=f"{server.page}/?name=rae&seed=soon")
        tab.wait_for("'soon' is not a number")
