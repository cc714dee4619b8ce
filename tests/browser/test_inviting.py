"""Passing a link on from a phone, and keeping one on its home screen."""

import pytest
from PIL import Image

from tests.support.browser import Tab
from tests.support.camera import scan
from tests.support.phone import SIZES, Phone
from twinwell_client.invitation import Invitation

PASSWORD = "#password=open%20sesame"
# Chromium on Linux has no share sheet. The player closes this one.
SHEET = """navigator.share = async (data) => {
  window.shared = { ...data, inGesture: navigator.userActivation.isActive };
  throw new DOMException("Share canceled", "AbortError");
};"""
CLIPBOARD = """const { setData } = DataTransfer.prototype;
DataTransfer.prototype.setData = function (kind, text) {
  window.copied = text;
  setData.call(this, kind, text);
};"""
FROM_HOME_SCREEN = """const asked = matchMedia;
window.matchMedia = (query) => asked(query.replace("(display-mode: standalone)", "all"));"""


@pytest.mark.parametrize("has_sheet", [True, False])
def test_inviting_opens_the_share_sheet_where_there_is_one_and_copies(browser, server, has_sheet):
    room = f"{server.page}/sheet{has_sheet}"
    script = CLIPBOARD + (SHEET if has_sheet else "")
    with Phone(browser, f"{room}?name=ann{PASSWORD}", script=script) as phone:
        phone.tap("Invite")
        phone.wait_for("Copied.")
        assert "Shift" not in phone.text
        assert phone.run("copied") == room + PASSWORD
        shared = phone.run("window.shared ?? {}")
        expected = (room + PASSWORD, True) if has_sheet else (None, None)
        assert (shared.get("url"), shared.get("inGesture")) == expected
        assert phone.errors == []


def test_a_screenshot_of_the_code_scans_on_every_phone(browser, server, tmp_path):
    def scanned():
        phone.screenshot(tmp_path / "screen.png")
        return scan(Image.open(tmp_path / "screen.png"))

    with Phone(browser, f"{server.page}/camera?name=ann{PASSWORD}") as phone:
        phone.wait_for("Room camera")
        assert not phone.run(
            "twinwell.python.runPython(`'qrcodegen' in __import__('sys').modules`)"
        )
        phone.tap("Invite", "QR code")
        for size in (size for both in SIZES.values() for size in both):
            before = phone.cells_box
            phone.resize(*size)
            phone.wait_until(lambda before=before: phone.cells_box != before, "the new size")
            assert phone.wait_until(scanned, size) == [f"{server.page}/camera{PASSWORD}"]
        assert phone.errors == []


def test_settings_follow_a_personal_link_to_another_browser(browser, server):
    link = f"{server.page}/follow?name=fran{PASSWORD}"
    with Tab(browser, link, user=browser.new_user(), script=CLIPBOARD) as desktop:
        desktop.wait_for("★ fran")
        desktop.send("s", "End", "Enter")
        desktop.wait_for("◄ night")
        desktop.send("ArrowRight", "Escape", "Escape", "k", *["ArrowDown"] * 3, "Enter")
        personal = desktop.wait_until(lambda: desktop.run("window.copied"))
        assert Invitation.parse(personal).player_key
        with Phone(browser, personal, user=browser.new_user()) as phone:
            phone.wait_for("Your looks came from your other")
            background = "document.body.style.background"
            assert phone.run(background) == desktop.run(background) == "rgb(238, 238, 240)"


def test_chromium_would_install_the_page_and_start_it_in_its_room(browser, server):
    with Phone(browser, f"{server.url}/den?name=ann{PASSWORD}") as phone:  # loopback is secure
        phone.wait_for("Room den")
        manifest = phone.call("Page.getAppManifest")
        assert manifest["errors"] == []
        assert manifest["manifest"]["startUrl"] == f"{server.url}/den?"
        assert phone.call("Page.getInstallabilityErrors")["installabilityErrors"] == []
        assert phone.errors == []


def test_from_the_home_screen_the_password_is_asked_once_and_a_link_will_do(browser, server):
    options = {"user": browser.new_user(), "script": FROM_HOME_SCREEN}
    with Tab(browser, f"{server.page}/home?name=ann", **options) as first:
        first.wait_for("Password")
        first.call("Input.insertText", text=f"{server.page}/home{PASSWORD}")
        first.send("Enter")
        first.wait_for("Room home")
    with Tab(browser, f"{server.page}/home", **options) as second:
        second.wait_for("Room home")
