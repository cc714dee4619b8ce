"""The director's link, and hidden secrets, in the page itself."""

from tests.support.browser import Tab
from tests.support.phone import Phone

PASSWORD = "password=open%20sesame"
SEATS = (
    "JSON.stringify(Object.entries(localStorage).filter(([key]) => key.startsWith('seats')).sort())"
)
SHEET = "navigator.share = async (data) => { window.shared = data; };"


def test_it_asks_nothing_and_leaves_the_same_browsers_player_alone(browser, server, join):
    ann, bob = join("tv", "ann"), join("tv", "bob")
    seats, name = bob.run(SEATS), bob.run("localStorage.name")
    ann.close()  # as if in the middle of a reload, with her seat there for the taking
    link = f"{server.page}/tv#director&{PASSWORD}"
    with Phone(browser, link, size=(1280, 720)) as screen:
        screen.wait_for("bob")
        assert (screen.run(SEATS), screen.run("localStorage.name")) == (seats, name)
        assert screen.run("location.href") == f"{server.page}/tv#director"
        ann = join("tv", "ann")
        assert "ann-2" not in ann.text
        for tab in (ann, bob):
            tab.send("Enter")
        screen.wait_for("★0")
        screen.reload()
        screen.wait_for("★0", "ann", "bob")
        screen.tap((200, 200))
        assert screen.buttons == {}
        assert "PING" not in screen.text
        assert screen.errors == []


def test_with_a_wrong_password_it_says_so_and_asks_for_none(browser, server):
    with Tab(browser, f"{server.page}/tv#director&password=no") as screen:
        screen.wait_for("Not let in", "password")
        assert screen.errors == []


def test_hidden_secrets_stay_out_of_a_phones_field_and_share_sheet(browser, server):
    link, user = f"{server.page}/veil?name=eve#{PASSWORD}", browser.new_user()
    with Phone(browser, link, user=user, script=SHEET) as phone:
        phone.wait_for("Room veil", "sesame")
        phone.send("s", "End", "Enter")
        phone.send("ArrowUp", "ArrowUp")
        phone.wait_for("For a stream", "◄ off")
        phone.send("ArrowRight", "Escape", "Escape")
        phone.wait_until(lambda: phone.run("localStorage['hide secrets']"))
        phone.reload()
        phone.wait_for("Room veil")
        phone.tap("Invite")
        phone.wait_for("[hidden]", "Copied")
        page = phone.run("document.title + document.body.innerText + location.hash") + phone.text
        assert "sesame" not in page
        assert "twinwell.test" not in page
        assert phone.run("window.shared") is None
        phone.tap("Back", "Chat")
        phone.wait_until(lambda: phone.run("document.activeElement.id") == "field")
        assert phone.run("field.type") == "text"
        phone.call("Input.insertText", text="it is open sesame")
        phone.wait_until(lambda: phone.run("field.type") == "password")
        assert phone.errors == []
