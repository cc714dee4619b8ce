"""The invitation and a personal link as QR codes, read back from the cells."""

import re

import pytest

from tests.support.camera import photograph, scan
from tests.support.machine import FINGERPRINT
from tests.support.stand_ins import choose
from tests.support.terminal import DOWN, ENTER, ESCAPE
from tests.support.whole_client import WholeClient
from twinwell_client.invitation import Invitation
from twinwell_protocol import messages as m

PASSWORD = "lusab-babad-gutih-tugad"
LAN = "http://192.168.178.105:10420"
TUNNEL = "https://threatened-purchasing-sometimes-volunteers.trycloudflare.com"


@pytest.fixture
def host(world, tmp_path):
    """A client on the server's own machine, with the invitation open."""

    def host(page=LAN, room="", config="", **window):
        (tmp_path / "config.toml").write_text(config)
        world.hub.invite(m.Invitation(["192.168.178.105:10420"], FINGERPRINT, page))
        flags = f"localhost/{room}", "--name=ada", "--password", PASSWORD
        ada = WholeClient(world, tmp_path, *flags, "--fingerprint", FINGERPRINT, **window)
        ada.wait(1)
        ada.send("i")
        ada.wait_for("Q QR code")
        return ada

    return host


def scanned(client, **shades):
    return scan(photograph(client.cells, **shades))


@pytest.mark.parametrize("size", [(40, 23), (40, 24), (40, 30), (46, 35), (80, 24), (200, 60)])
@pytest.mark.parametrize("page", [LAN, TUNNEL])
def test_a_usual_invitation_scans_at_any_size_and_holds_no_fingerprint(host, size, page):
    ada = host(page, size=size, depth="truecolor")
    ada.send("q")
    assert scanned(ada) == [f"{page}#password={PASSWORD}"]
    assert "Esc back" in ada.text
    ada.send(ESCAPE)
    ada.wait_for("Invitation")


@pytest.mark.parametrize("depth", ["truecolor", "256", "16", "none"])
@pytest.mark.parametrize("theme", ["night", "day", "colorblind"])
def test_it_is_dark_on_light_in_every_theme_and_depth(host, theme, depth):
    ada = host(room="部屋", config=f'[display]\ntheme = "{theme}"', depth=depth)
    ada.send("q")
    assert scanned(ada) == [f"{LAN}/%E9%83%A8%E5%B1%8B#password={PASSWORD}"]


def test_with_no_colours_it_can_be_inverted_for_a_light_terminal(host):
    ada = host(depth="none")
    ada.send("q", "v")
    assert scanned(ada, text=0, ground=255) == [f"{LAN}#password={PASSWORD}"]


@pytest.mark.parametrize(
    ("config", "room", "size"),
    [('[display]\ncharacters = "ascii"', "", (80, 24)), ("", "部屋" * 6, (40, 23))],
)
def test_where_it_cannot_fit_it_names_a_size_at_which_it_scans(host, config, room, size):
    ada = host(room=room, config=config, size=size)
    ada.send("q")
    assert scanned(ada) == []
    ada.window.width, ada.window.height = map(int, re.search(r"(\d+)x(\d+)", ada.text).groups())
    ada.shell.refresh()
    assert Invitation.parse(*scanned(ada)).password == PASSWORD
    assert ("▄" in ada.text) == (not config)


@pytest.mark.parametrize(
    ("page", "size"), [(LAN, (40, 23)), (LAN, (80, 24)), (TUNNEL, (80, 24)), ("", (80, 24))]
)
def test_a_personal_link_scans(host, page, size):
    ada = host(page, size=size)
    ada.send(ENTER, "k")
    choose(ada, "personal link")
    ada.wait_for("Q QR code")
    ada.send("q")
    copied = Invitation.parse(ada.window.clipboard)
    assert copied.player_key
    assert Invitation.parse(*scanned(ada)) == copied._replace(
        fingerprint=None if page else FINGERPRINT
    )


def test_the_longest_invitation_can_be_read_whole_in_the_smallest_window(host):
    ada = host(TUNNEL, room="一二三四五六七八九十百千", size=(40, 23))
    lines = {}
    for _ in range(20):
        lines |= dict.fromkeys(re.findall(r"│ (.*?) *[│▲▼]+$", ada.text, re.MULTILINE))
        ada.send(DOWN)
    assert "Copied" in "".join(lines)
    assert ada.window.clipboard.split()[3] in "".join(lines)
