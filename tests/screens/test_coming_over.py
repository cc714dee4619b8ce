"""The question of a first start, the import on screen, and the rows of the settings."""

import pytest

from tests.support import keyboards
from tests.support.exports import export
from tests.support.fingers import tap, use_a_finger
from tests.support.stand_ins import choose, go_to
from tests.support.terminal import ENTER, ESCAPE, LEFT, RIGHT
from tests.support.typist import wait_for_play
from tests.support.whole_client import WholeTab
from twinwell_client.cells.keys import Paste
from twinwell_client.profile import settings_file
from twinwell_client.profile.settings import OPTIONS, Settings
from twinwell_client.profile.settings_words import LABELS
from twinwell_engine import Rules
from twinwell_protocol import messages as m

QUESTION = "From TETR.IO or Jstris?"


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "my keys.ttc").write_bytes(export())
    return path


def stored(client):
    client.wait(1)
    return settings_file.load(client.profile.config)[0]


def preset(client):
    client.wait(1)
    return Rules.from_data(client.session.room.options.rules).preset


def all_rows(client):
    items = client.shell.stack[-1].items()
    return items + [row for item in items if item.group for row in item.group()]


def test_four_keys_lead_from_the_link_to_a_league_round_with_ones_own_handling(join, file):
    ada = join("ada")
    ada.profile.downloads = lambda: file.parent
    bob = join("bob")
    ada.wait_for(QUESTION)
    ada.send("j")
    ada.wait_for("my keys.ttc", "Config")
    ada.send(ENTER)
    ada.wait_for("9.4 f", "This terminal cannot report")
    ada.send(ENTER)
    ada.wait_for("Room main")
    assert (preset(ada), QUESTION in ada.text) == ("league", False)
    ada.send(ENTER)
    bob.send(ENTER)  # which readies, with the question unanswered
    wait_for_play(ada, 1)
    assert ada.session.round.well.rules.preset == "league"
    assert (stored(ada).das_ms, stored(ada).rules) == (156.67, "league")
    assert stored(bob) == Settings()


def test_it_is_asked_once_and_one_key_or_tap_skips_it(join):
    for name, skip in (("ada", lambda x: x.send("x")), ("bob", lambda x: tap(x, "Skip"))):
        client = join(name)
        client.wait_for(QUESTION)
        skip(client)
        client.wait_for(QUESTION, gone=True, seconds=1)
    again = join("ada")
    again.wait_for("Room main")
    assert QUESTION not in again.text


@pytest.mark.parametrize("flag", ["--ready", "--watch", "--director"])
def test_a_script_is_not_asked(join, flag):
    client = join("ada", flag)
    client.wait(2)
    assert QUESTION not in client.text


def test_one_who_has_played_before_is_not_asked(start, tmp_path):
    (tmp_path / "ada" / "replays").mkdir(parents=True)
    (client := start()).wait(1)
    assert QUESTION not in client.text


def test_a_new_player_in_a_room_is_led_to_the_tutorial(join):
    (ada := join("ada")).wait_for(QUESTION)
    tap(use_a_finger(ada), "New to this?")
    ada.wait_for("Lesson 1")


def test_rules_that_someone_chose_or_another_hosts_stay(join):
    (ada := join("ada", "--rules", "modern")).wait_for(QUESTION)
    (bob := join("bob")).wait_for(QUESTION)
    for client in (ada, bob):
        client.send("j")
        client.wait_for("This room plays modern")
        assert preset(client) == "modern"


def test_with_no_file_the_keys_are_one_step_and_times_are_typed(start):
    (ada := start()).wait_for(QUESTION)
    ada.send("j")
    choose(ada, "Shift and Ctrl keys")
    choose(ada, "DAS")
    ada.send("7", ENTER)
    ada.wait_for("frames or milliseconds?")
    ada.send("0", ENTER)
    settings = stored(ada)
    assert (settings.das_ms, settings.keys["hold"]) == (70, ("c", "shift"))


def test_their_rooms_are_league_unless_flags_say_otherwise(world, start, tmp_path):
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / "config.toml").write_text('[rooms]\nrules = "league"')
    assert preset(start("server/one", "--first-to", 3)) == "league"
    assert preset(start("server/two", "--rules", "modern")) == "modern"
    world.client("bob", "three")
    world.run(1)
    guest = start("server/three")
    assert preset(guest) == "modern"
    assert "ignored" not in guest.text
    guest.session.request(m.Leave())
    guest.wait_for("Lobby")
    guest.send("n")
    guest.wait_for("league")
    guest.send(ESCAPE, "j", "four", ENTER)
    assert preset(guest) == "league"
    assert start("--bot", 3).session.joining.options.rules == Rules.parse("league").to_data()


def test_an_import_is_undone_at_once_or_later_and_a_bad_file_changes_nothing(start, file):
    choose(ada := start(), "Settings")
    ada.handle(Paste(f"'{file}' "))
    ada.wait_for("Imported")
    ada.send("u")
    assert stored(ada) == Settings()
    choose(ada, "Import…")
    choose(ada, "Type the file's path")
    ada.send(str(file.parent), ENTER)
    ada.wait_for("Not imported", "folder")
    ada.send(ENTER, ENTER, str(file), ENTER)
    ada.wait_for("Imported")
    ada.send(ENTER)
    ada.wait_for("157 ms = 9.4 f", "instant")
    go_to(ada, "SDF")
    ada.send(LEFT, RIGHT, RIGHT, LEFT)
    assert stored(ada).soft_drop_factor == 40
    choose(ada, "Import…")
    choose(ada, "Undo the last import")
    assert stored(ada) == Settings()
    assert "Undo" not in ada.text


def test_a_guide_shows_a_key_that_works_in_this_terminal(start, tmp_path):
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / "config.toml").write_text('[keys]\nhold = ["shift", "f"]')
    start("--solo", "zen").wait_for("F hold")
    keyboards.Kitty(client := start("--solo", "zen")).tap("left")
    client.wait_for("Shift hold")


def test_the_settings_open_on_eight_rows_and_each_row_has_a_note(start):
    keyboards.Polled(ada := start()).tap("x")
    choose(ada, "Settings")
    assert len(ada.shell.stack[-1].rows()) == 8
    assert all(row.note for row in all_rows(ada))
    wanted = {LABELS[x] for x, option in OPTIONS.items() if option.table not in ("touch", "pad")}
    assert wanted - {row.label for row in all_rows(ada)} == {"win32-input-mode"}


def test_nothing_is_shown_that_does_nothing_here(world, start, tmp_path):
    def labels(client):
        client.send("s") if client.page else choose(client, "Settings")
        return {row.label for row in all_rows(client)}

    of_terminals = {"Key poll", "win32-input-mode", "Colours", "Characters"}
    devices = {"Keys…", "Touch…", "Gamepad…"}
    keyboards.Kitty(kitty := start())
    assert labels(kitty) & (of_terminals | devices) == {"Colours", "Characters", "Keys…"}
    (tab := WholeTab(world, tmp_path / "tab", "")).wait_for("Room main")
    assert labels(tab) & (of_terminals | devices) == {"Keys…"}
    (phone := WholeTab(world, tmp_path / "phone", "", name="bob")).wait_for("Room main")
    assert labels(use_a_finger(phone)) & (of_terminals | devices) == {"Touch…"}
