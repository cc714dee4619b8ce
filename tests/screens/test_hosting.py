"""The form before hosting, and the invitation in the room."""

import re

import pytest

from tests.support.machine import FINGERPRINT
from tests.support.terminal import DOWN, ENTER, LEFT, RIGHT, UP
from twinwell_client.address import Address
from twinwell_client.hosting.launcher import Hosted
from twinwell_client.invitation import Invitation
from twinwell_protocol import messages as m
from twinwell_system import server_password
from twinwell_system.server_password import ServerPassword

PASSWORD = "lusab-babad-gutih-tugad"
LAN, TUNNEL = "192.0.2.7:10420", "https://quick.example"


def hosting(start, *keys, **options):
    ada = start(**options)
    ada.send(ENTER)
    ada.wait_for("Who can reach it")
    assert ada.launcher.servers == []
    ada.send(*keys, ENTER)
    return ada, ada.launcher.servers[0]


def test_enter_hosts_for_the_network_and_asks_nothing_of_a_router(start):
    assert hosting(start)[1][:2] == (["--port=10420", "--web"], "")


def test_the_answers_are_remembered(start):
    _, first = hosting(start, RIGHT, DOWN, RIGHT, DOWN, LEFT, DOWN * 2, ENTER, "5000", ENTER, DOWN)
    assert first.flags == ["--port=5000", "--tunnel"]
    assert hosting(start)[1][:2] == first[:2]
    assert "--host=127.0.0.1" in hosting(start, RIGHT, UP)[1].flags


def test_a_password_is_kept_with_the_server_alone_and_can_be_replaced(start):
    ada, launch = hosting(start, DOWN * 2, ENTER, "sesame", ENTER, UP)
    assert server_password.read(ada.profile.server) == ServerPassword("sesame", chosen=True)
    assert "sesame" not in ada.profile.hosting.read_text() + str(launch.flags)
    hosting(start, DOWN * 2, ENTER, ENTER, UP)
    made = server_password.read(ada.profile.server)
    assert re.fullmatch(r"([a-z]{5}-){3}[a-z]{5}", made.text)
    assert not made.chosen


def test_a_port_in_use_is_given_up_for_a_free_one_with_the_same_reach(start):
    ada, first = hosting(start, LEFT)
    first.failed("port 10420 is already in use; choose another")
    ada.wait_for("Trying a free port")
    assert ada.launcher.servers[1].flags == [*first.flags, "--port=0"]


def test_the_room_shows_the_best_address_in_both_forms_and_a_key_copies_them(start):
    ada, launch = hosting(start, RIGHT)
    launch.ready(Hosted(Address("server"), FINGERPRINT, PASSWORD))
    ada.world.hub.invite(m.Invitation([LAN], FINGERPRINT, notes=["Wait for it."]))
    ada.wait_for("Friends type: tetris-client 192.0.2.7:10420 --password", "Wait for it.")
    ada.world.hub.invite(m.Invitation([TUNNEL, LAN], FINGERPRINT, TUNNEL))
    ada.wait_for("In a browser: https://quick.example#password=", "tetris-client https://quick")
    ada.send("i")
    ada.wait_for("Also at 192.0.2.7:10420")
    meant = Invitation(Address.parse(TUNNEL), PASSWORD, fingerprint=FINGERPRINT)
    copied = ada.window.clipboard
    for pasted in (copied, copied.replace("\n", " "), *copied.split("\n")):
        assert Invitation.parse(pasted) == meant


@pytest.mark.parametrize("width", [80, 87, 130])
@pytest.mark.parametrize("room", ["main", "मेरा कमरा", "ห้อง", "غرفة", "🎮"])
def test_an_invitation_that_is_selected_off_the_screen_can_be_pasted(start, room, width):
    ada, launch = hosting(start, RIGHT, size=(width, 23))
    launch.ready(Hosted(Address("server"), FINGERPRINT, PASSWORD))
    ada.world.hub.invite(m.Invitation([TUNNEL], FINGERPRINT, TUNNEL))
    ada.wait_for("I invite")
    ada.session.request(m.Join(room))
    ada.wait(1)
    ada.send("i")
    shown = ada.text.partition("─ Invitation")[2]
    link, command = re.search(
        r"(http.*)Friends type: (.*?)\s*│ *│\n│ Copied", shown, re.DOTALL
    ).groups()
    meant = Invitation.parse(ada.window.clipboard)
    assert (meant.address.room or "main", meant.password) == (room, PASSWORD)
    for selected in (link, command):
        assert Invitation.parse(selected.replace("\n", " ")) == meant


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_the_answers_are_read_as_an_editor_saved_them_or_set_aside(start, tmp_path, encoding):
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / "hosting.json").write_text('{"password": "пароль"}', encoding)
    profile = hosting(start)[0].profile
    moved = None if encoding == "cp1251" else ServerPassword("пароль", chosen=True)
    assert server_password.read(profile.server) == moved
    assert "password" not in profile.hosting.read_text()
    assert (tmp_path / "ada" / "hosting.json.damaged-1").exists() == (encoding == "cp1251")
