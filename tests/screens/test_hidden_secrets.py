"""With `hide_secrets`, no password, key or address reaches the screen, and copying still works."""

import re

import pytest

from tests.support.fingers import use_a_finger
from tests.support.machine import FINGERPRINT
from tests.support.rooms import world_in
from tests.support.stand_ins import choose
from tests.support.terminal import ENTER, ESCAPE, LEFT, RIGHT, TAB
from tests.support.tour import Tour
from tests.support.whole_client import WholeClient
from twinwell_client.browser.deck import Deck
from twinwell_client.cells.canvas import hide
from twinwell_client.cells.keys import Paste
from twinwell_client.cells.veil import MASK, veil
from twinwell_client.invitation import Invitation
from twinwell_client.profile.following import as_kept, from_kept, with_following
from twinwell_client.profile.settings import Settings
from twinwell_protocol import messages as m

HIDING = "[display]\nhide_secrets = true\n"
PASSWORD, ROOM_PASSWORD, HOST = "quokka zebu", "xylophone", "wombatbox"
NOTE = "The router is behind another NAT: its own address, 100.71.2.3, is not public."
INVITATION = m.Invitation(
    [f"{HOST}:10420", "[fd00::77]:10420"], FINGERPRINT, "https://numbat.example", [NOTE]
)
# Parts of each, since a line may be wrapped or cut.
TELLING = re.compile(
    rf"quok|zebu|xylo|womb|numb[a]|fd00|100\.71|:10420|example|{FINGERPRINT[:8]}|pass-\w"
    r"|\w{4}-\w{4}-\w{4}-|[Cc]ode\d|http",
)


def secrets_on(client):
    found = TELLING.findall(re.sub(r"[\s│]", "", client.text))
    is_qr = type(client.shell.stack[-1]).__name__ == "QrScreen"
    return found + ["a QR code"] * (is_qr and "▄" in client.text)


class Watching:
    """Looks at every frame that a client shows."""

    def __init__(self, client):
        self.found, show = set(), client.window.show

        def look(picture):
            show(picture)
            self.found.update(secrets_on(client))

        client.window.show = look


@pytest.fixture
def streamer(world, tmp_path):
    """Starts a client that hides secrets. The test fails if any of its frames has shown one."""
    watched = []

    def start(*arguments, name="ada"):
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / "config.toml").write_text(HIDING)
        client = WholeClient(world, tmp_path / name, *arguments, "--name", name)
        assert not secrets_on(client)
        watched.append(Watching(client))
        return client

    world.hub.invite(INVITATION)
    yield start
    assert [each.found for each in watched if each.found] == []


def places_with_secrets(folder, size, legs, config):
    places = set()
    for leg in legs:
        with world_in(folder / leg / "server") as world:
            tour = Tour(world, folder / leg, size, config=config)
            world.hub.invite(INVITATION)
            places |= {place for place, client in tour.walk(leg) if secrets_on(client)}
    return places


@pytest.mark.parametrize("size", [(40, 30), (130, 45)])
def test_no_screen_shows_a_secret(tmp_path, monkeypatch, size):
    monkeypatch.setenv("TWINWELL_PASSWORD", PASSWORD)
    assert places_with_secrets(tmp_path, size, Tour.LEGS, HIDING) == set()


def test_without_the_setting_the_same_walk_finds_them(tmp_path):
    places = places_with_secrets(tmp_path, (130, 45), ("alone", "room", "devices"), "")
    assert places >= {"connecting", "not connected", "invitation", "_Invitation, q", "a claim"}


@pytest.mark.parametrize(
    "secret",
    [
        *("192.168.1.20", "192.168.1.20:10420", "[fe80::1%eth0]:10420", "2001:db8::7", "::1"),
        *("2001:db8:1:2:3:4:5:6", "my-pc:10420", "münchen:8080", "a.b.example", "friends.org"),
        *("https://a.example/results/k3y/round/4#t=2", "/results/k3y", "7GQ2-XK4M-0ZTB-9RHC"),
        *("lusab-babad-gutih-tugad", FINGERPRINT, "pass-" + "x" * 43, "room-password=a"),
        PASSWORD,
    ],
)
def test_a_secret_is_hidden_whole_and_the_words_round_it_stay(secret):
    hide([PASSWORD])
    assert veil(f"try {secret} now") == f"try {MASK} now"


@pytest.mark.parametrize(
    "text",
    [
        *("1:02:03.45", "12:30", "PPS 2.41", "ann.lee: hi :) a::", "Play a bot", "first-to 7"),
        *("Saved in /home/a/.config/twinwell/config.toml.", "2027.01.ann.twr", "display.theme"),
        "give it with --password",
    ],
)
def test_other_text_is_left_alone(text):
    hide(["a", ""])
    assert veil(text) == text


def test_the_switch_acts_at_once_in_both_directions_and_is_saved(world, join):
    world.hub.invite(INVITATION)
    ada = join("ada", "--password", PASSWORD)
    for hidden in (True, False):
        ada.wait_for("Room main")
        assert bool(secrets_on(ada)) == hidden
        ada.send("s")
        choose(ada, "Hide secrets", seen=False)
        ada.send(ESCAPE, ESCAPE)
        ada.wait_for("Room main")
        assert bool(secrets_on(ada)) != hidden
        assert f"hide_secrets = {str(hidden).lower()}" in ada.profile.config.read_text()


def test_another_devices_settings_cannot_switch_it_off():
    theirs = from_kept(as_kept(Settings(theme="day")))
    assert with_following(Settings(hide_secrets=True), theirs).hide_secrets


def test_the_invitation_and_the_key_are_copied_whole(streamer):
    ada = streamer(f"{HOST}/den", "--password", PASSWORD, "--room-password", ROOM_PASSWORD)
    ada.wait_for("Press I to bring a friend")
    ada.send("i")
    ada.wait_for(f"tetris-client {MASK}", "Copied")
    copied = Invitation.parse(ada.window.clipboard)
    assert (copied.address.host, *copied[1:4]) == (HOST, PASSWORD, ROOM_PASSWORD, FINGERPRINT)
    ada.send(ESCAPE, "k", ENTER)
    choose(ada, "Copy my key")
    assert re.fullmatch(r"(\w{4}-){3}\w{4}", ada.window.clipboard)


def test_an_invitation_is_not_shown_as_it_is_typed_refused_or_remembered(streamer):
    ada = streamer()
    choose(ada, "Join a game")
    use_a_finger(ada)
    assert Deck(ada.shell).shown().field.kind == "secret"
    ada.send(*f"{HOST}!{PASSWORD}", ENTER)
    ada.wait_for("that is not an address")
    ada.handle(Paste(f"{HOST}#password=quokka%20zebu", whole_line=True))
    ada.send(*[LEFT] * 20, ENTER)
    ada.wait_for("Room main")
    ada.session.request(m.Leave())
    ada.wait_for(f"ada on {MASK}")
    ada.send(ESCAPE)
    choose(ada, "Join a game")
    ada.wait_for(MASK, "Another address")


def test_the_host_form_keeps_its_password_to_itself(streamer):
    ada = streamer()
    choose(ada, "Host a game")
    choose(ada, "Password")
    ada.send(*PASSWORD, ENTER)
    ada.wait_for(MASK)
    choose(ada, "Start")
    ada.wait_until(lambda: ada.launcher.servers)
    ada.launcher.servers[0].failed("cannot listen on 100.71.2.3")
    ada.wait_for(f"cannot listen on {MASK}")


def test_chat_loses_its_secrets_whoever_says_them_but_is_sent_whole(world, streamer):
    ada, bob = streamer(HOST, "--password", PASSWORD), world.client("bob")
    bob.send(m.Say(f"is it {PASSWORD}, at 100.71.2.3?"))
    ada.wait_for(f"bob: is it {MASK}, at {MASK}?")
    ada.send(TAB, *"yes")
    ada.wait_for("> yes")
    ada.send(*f" {PASSWORD}", LEFT, LEFT, RIGHT, ENTER)
    ada.wait_for(f"ada: yes {MASK}")
    assert bob.session.chat[-1].text == f"yes {PASSWORD}"


def test_a_lost_link_and_a_changed_certificate_name_no_server(world, streamer):
    ada = streamer()
    choose(ada, "Join a game")
    ada.send(f"{HOST} --fingerprint {'f' * 32}", ENTER)
    ada.wait_for(f"{MASK} has fingerprint {MASK}")
    ada.send(ESCAPE)
    choose(ada, "Join a game")
    ada.send("\x15", HOST, ENTER)
    ada.wait_for("Room main")
    ada.cut(200)
    ada.wait_for(f"lost {MASK}", seconds=200)


def test_a_claims_code_can_be_copied_on_both_devices(world, streamer, tmp_path):
    old, bob = streamer(HOST), world.client("bob")
    old.wait_for("Room main")
    old.send(ENTER)
    bob.send(m.SetReady(True))
    old.wait_until(lambda: old.session.round and old.session.round.result, seconds=600)
    old.wait(3)
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "config.toml").write_text(HIDING)
    new = WholeClient(world, tmp_path / "new", HOST, "--name", "ada")
    new.wait_for("Is this you?")
    new.send("y")
    new.wait_for(f"Code {MASK}")
    new.send("k")
    choose(new, "Copy the code")
    old.wait_for("copy the code")
    old.send("c")
    assert old.window.clipboard == new.window.clipboard == new.session.claim.code
    assert new.session.claim.code not in old.text + new.text
