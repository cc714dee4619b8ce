"""A key means what the player meant, on any layout and with any chord."""

import pytest

from tests.support.replays import GOLDEN
from tests.support.terminal import ENTER, UP
from tests.support.typist import columns_of_piece, wait_for_play

ZEN = ("--solo", "zen", "--seed", "1")  # the first piece is an O, in columns 4 and 5


def configure(tmp_path, text):
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / "config.toml").write_text(text, "utf-8")


def test_no_key_with_alt_leaves_a_room_or_a_round(join):
    ada, bob = join("ada"), join("bob", "--ready")
    chords = [f"\x1b{chr(code)}" for code in range(128)]
    for wait in (lambda: ada.wait_for("Tab chat"), lambda: wait_for_play(ada, 1)):
        wait()
        screens = ada.shell.stack[:]
        for chord in chords:
            ada.send(chord)
        assert ada.shell.stack == screens
        ada.send(ENTER)
    assert "YOU WIN" not in bob.text


def test_the_w_key_of_a_hebrew_layout_watches_and_the_comma_of_dvorak_does_not(join):
    ada = join("ada")
    ada.wait_for("W watch")
    ada.send("\x1b[44::119;;44u")
    ada.wait(1)
    assert "W watch" in ada.text
    ada.send("\x1b[39::119;;39u")
    ada.wait_for("take a seat")


@pytest.mark.parametrize(
    ("plain", "other"),
    [
        ("5", "\x1b[40:53:53;2;53u"),  # AZERTY
        (".", "\x1b[59:46:44;2;46u"),
        (".", "\x1b[46::47;;46u"),  # Russian and Hebrew
        (".", "\x1b[1102::46;;1102u"),
        ("4", "\x1b[57403;129;52u"),  # the keypad
        ("5", "٥"),
    ],
)
def test_a_hinted_key_works_on_any_layout(start, plain, other):
    shown = []
    for keys in ("", plain, other):
        viewer = start("--replay", GOLDEN / "modern.twr")
        viewer.wait_for("playing 1x")
        viewer.send(" 0", keys)
        shown.append(viewer.text)
    assert shown[0] != shown[1] == shown[2]


def test_the_keypad_moves_whatever_num_lock_says_and_types_digits_in_text(start):
    game = start(*ZEN)
    wait_for_play(game)
    game.send("\x1b[57403;129;52u", "\x1b[57417u")
    assert columns_of_piece(game) == {2, 3}
    home = start()
    home.send(UP, ENTER, ENTER, "\x15ab\x1b[57403;129;52uc")
    home.wait_for("ab4c")


@pytest.mark.parametrize("key", ["з", "З", "\x1b[1079::122;;1079u"])
def test_a_players_own_letter_beats_the_guess_of_where_it_is(start, tmp_path, key):
    configure(tmp_path, '[keys]\nleft = "з"')
    game = start(*ZEN)
    wait_for_play(game)
    game.send(key)
    assert columns_of_piece(game) == {3, 4}
    game.send("p")
    game.wait_for("Paused")


def test_a_letter_still_spells_the_us_key_in_its_place(start, tmp_path):
    configure(tmp_path, '[keys]\nleft = ["й", "ч"]')
    game = start(*ZEN)
    wait_for_play(game)
    game.send("qйxч")
    assert columns_of_piece(game) == {0, 1}
