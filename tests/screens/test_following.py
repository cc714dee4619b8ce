"""Settings that follow a player from one device to another."""

import json

import pytest

from tests.support.rooms import top_out, world_in
from tests.support.stand_ins import choose
from tests.support.terminal import CTRL_C, ENTER, ESCAPE, RIGHT
from tests.support.whole_client import WholeClient, WholeTab
from twinwell_client.profile import settings_file
from twinwell_client.profile.following import as_kept, differences, from_kept
from twinwell_client.profile.settings import Settings
from twinwell_protocol import messages as m

OWN = """name = "ann"
[handling]
das_ms = 90
key_poll = false
[display]
theme = "day"
colors = "16"
[keys]
preset = "vi"
hold = ["shift", "é"]
[touch]
left_handed = true
[pad]
hold = []
[sound]
volume = 5
"""
OTHER = "# mine\n[handling]\narr_ms = 0\n"
QUESTION = "Y use them"


@pytest.fixture
def device(world, tmp_path):
    def device(folder, *flags, config="", name="ann", world=world):
        if config:
            (tmp_path / folder).mkdir(exist_ok=True)
            (tmp_path / folder / "config.toml").write_text(config)
        client = WholeClient(world, tmp_path / folder, "server", "--name", name, *flags)
        client.wait(3)
        return client

    return device


@pytest.fixture
def key(device):
    """Ann's, whose desktop has settings of its own and has left."""
    desktop = device("desktop", config=OWN)
    desktop.send("k", ENTER)
    desktop.wait_for("Copy my key")
    desktop.send(ENTER)
    leave(desktop)
    return desktop.window.clipboard


def leave(client):
    client.send(CTRL_C)
    client.wait(1)


def stored(client):
    return settings_file.load(client.profile.config)[0]


def on_the_server(world):
    rows = world.history._open().database.execute("SELECT settings FROM kept_settings")
    return [from_kept(text) for [text] in rows]


def raise_das(client):
    client.send("s")
    choose(client, "DAS")
    client.send(ESCAPE, RIGHT, ESCAPE)
    client.wait(5)


@pytest.mark.parametrize("in_tab", [False, True])
def test_a_fresh_device_takes_what_suits_any_device_and_says_so(
    world, tmp_path, device, key, in_tab
):
    if in_tab:
        new = WholeTab(world, tmp_path / "new", "", name="ann", player_key=key)
    else:
        new = device("new", "--player-key", key)
    new.wait_for("Your handling, keys, looks, touch controls and gamepad buttons came from")
    new.wait(5)
    for settings in (new.shell.context.settings, stored(new)):
        assert (settings.das_ms, settings.theme, settings.left_handed) == (90, "day", True)
        assert (settings.keys["left"], settings.keys["hold"]) == (("h",), ("shift", "é"))
        assert settings.pad["hold"] == ()
        assert (settings.key_poll, settings.colors, settings.volume) == (True, "auto", 50)
    assert stored(new).name == Settings().name
    assert [each.das_ms for each in on_the_server(world)] == [90]


def test_they_outlast_a_restart_and_come_with_a_key_that_is_typed_in(world, tmp_path, device, key):
    world.history.close()
    with world_in(tmp_path / "server") as again:
        new = device("new", world=again)
        assert stored(new).das_ms == Settings().das_ms
        new.send("k")
        choose(new, "Enter a key")
        new.send(key, ENTER)
        new.wait_until(lambda: new.shell.context.settings.das_ms == 90)


def test_they_come_when_a_claim_is_approved(world, device):
    desktop, bob = device("desktop", "--ready", config=OWN), world.client("bob", ready=True)
    world.run_until(lambda: bob.round and bob.round.playing)
    top_out(bob)
    desktop.wait_for("Saved")
    new = device("new")
    new.wait_for("Is this you?")
    new.send("y")
    desktop.wait_for("Is this ann?")
    desktop.wait(1)
    desktop.send("y")
    new.wait_until(lambda: new.shell.context.settings.das_ms == 90)


@pytest.mark.parametrize(
    ("answer", "here", "there"), [("y", 90, 90), ("n", 167, 90), (ESCAPE, 167, 90), ("m", 167, 167)]
)
def test_a_device_with_its_own_is_asked_once(world, device, key, answer, here, there):
    laptop = device("laptop", "--player-key", key, config=OTHER)
    laptop.send(ENTER)
    laptop.wait_for(QUESTION)
    assert laptop.profile.config.read_text() == OTHER
    laptop.send(answer)
    laptop.wait(5)
    leave(laptop)
    laptop = device("laptop")
    assert QUESTION not in laptop.text
    assert (stored(laptop).das_ms, on_the_server(world)[0].das_ms) == (here, there)
    assert laptop.profile.config.read_text().startswith("# mine")


def test_a_default_that_was_written_down_is_a_devices_own_setting(device, key):
    device("laptop", "--player-key", key, config="[handling]\ndas_ms = 167").wait_for(QUESTION)


def test_a_change_goes_up_alone_and_the_other_device_is_asked(world, device, key):
    laptop = device("laptop", "--player-key", key, config=OTHER)
    laptop.send("n")
    raise_das(laptop)
    [kept] = on_the_server(world)
    assert kept.das_ms == stored(laptop).das_ms > 167
    assert (kept.theme, kept.arr_ms) == ("day", Settings().arr_ms)
    assert QUESTION not in laptop.text
    desktop = device("desktop")
    desktop.wait_for("This server has other handling for you")
    assert stored(desktop).das_ms == 90


def test_a_device_that_missed_a_change_asks_rather_than_overwrite_it(world, device, key):
    desktop, laptop = device("desktop"), device("laptop", "--player-key", key, config=OTHER)
    laptop.send("m")
    raise_das(desktop)
    desktop.wait_for(QUESTION)
    assert [each.arr_ms for each in on_the_server(world)] == [0]


def test_the_question_gives_way_to_a_round_and_comes_back(world, device, key):
    laptop = device("laptop", "--player-key", key, "--ready", config=OTHER)
    laptop.wait_for(QUESTION)
    bob = world.client("bob", ready=True)
    world.run_until(lambda: bob.round and bob.round.playing)
    assert "NEXT" in laptop.text
    assert QUESTION not in laptop.text
    top_out(bob)
    laptop.wait_for(QUESTION)


def test_another_player_gets_none_of_them(world, device, key):
    bob = device("bob", name="bob")
    assert QUESTION not in bob.text
    assert not bob.profile.config.exists()
    assert len(on_the_server(world)) == 1


def served(world, monkeypatch, text):
    monkeypatch.setattr(world.history._open().kept_settings, "read", lambda _: m.KeptSettings(text))


def test_a_terminal_that_did_not_sign_in_is_asked_even_with_no_settings(world, device, monkeypatch):
    served(world, monkeypatch, '{"keys":{"preset":"vi"},"name":"eve","sound":{"volume":100}}')
    ann = device("new")
    ann.wait_for("This server has other keys for you")
    assert not ann.profile.config.exists()
    ann.send("y")
    ann.wait(1)
    assert ann.profile.config.read_text().split() == ["[keys]", "preset", "=", '"vi"']


@pytest.mark.parametrize(
    "text",
    [
        "[]",
        "{",
        "[" * 4000,
        " " * 5000 + "{}",
        '{"handling":{"das_ms":1e999}}',
        '{"keys":{"left":["\\u001b[2J"]}}',
        '{"keys":{"left":["\\ud800"]}}',
        '{"keys":{"left":"x","right":"x"}}',
    ],
    ids=lambda text: text[:30],
)
def test_settings_that_make_no_sense_are_named_and_change_nothing(world, device, monkeypatch, text):
    served(world, monkeypatch, text)
    ann = device("laptop", config=OTHER)
    ann.wait_for("The settings kept on the server cannot be used")
    assert ann.profile.config.read_text() == OTHER


def test_settings_too_large_to_keep_are_not_sent(world, device):
    letters = json.dumps([chr(0x4E00 + n) for n in range(2000)], ensure_ascii=False)
    ann = device("laptop", config=f"[keys]\nhold = {letters}")
    ann.wait_for("over the 4096 bytes")
    assert ann.session.online
    assert on_the_server(world) == []


def test_what_is_kept_reads_back_the_same(tmp_path):
    (tmp_path / "config.toml").write_text(OWN)
    own, _ = settings_file.load(tmp_path / "config.toml")
    assert differences(from_kept(as_kept(own)), own) == ""
    assert as_kept(Settings("ann", volume=1)) == "{}"
