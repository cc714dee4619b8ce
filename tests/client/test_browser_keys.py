"""A browser's keyboard events, as keys."""

import pytest

from twinwell_client.browser.keyboard import Keyboard
from twinwell_client.cells.keys import Key, Phase
from twinwell_client.controls.keyboard import KeyTable
from twinwell_client.profile.settings import Settings
from twinwell_client.ui.context import Context

KEYS = Settings().keys


def press(code, value, held="", keys=KEYS):
    return Keyboard().press(code, value, held.split(), keys, repeat=False)


@pytest.mark.parametrize(
    ("code", "value", "control", "in_a_menu"),
    [
        ("KeyZ", "z", "counter_clockwise", "z"),
        ("KeyZ", "Z", "counter_clockwise", "z"),
        ("KeyZ", "w", "counter_clockwise", "w"),
        ("KeyW", "z", None, "z"),
        ("KeyZ", ";", "counter_clockwise", ";"),
        ("KeyZ", "я", "counter_clockwise", "z"),
        ("KeyZ", "Process", "counter_clockwise", "z"),
        ("Space", " ", "hard_drop", "space"),
        ("Numpad4", "4", "left", "left"),
    ],
)
def test_a_control_goes_by_where_a_key_is_and_a_menu_by_what_it_types(
    code, value, control, in_a_menu
):
    key = press(code, value)
    in_play = KeyTable(Settings().keys).control_of(key, held_keys=True).name
    assert (in_play or None, key.name) == (control, in_a_menu)
    assert key.text == (value if len(value) == 1 else "")


def test_hints_show_what_the_keys_of_the_controls_type():
    keyboard = Keyboard()
    for code, value in {"KeyW": "z", "KeyA": "Q", "KeyC": "с"}.items():
        keyboard.press(code, value, [], KEYS, repeat=False)
    shown = Context(None, False, Settings(), None, 0, key_caps=keyboard.caps).shown_keys
    assert shown["counter_clockwise"] + shown["half_turn"] + shown["hold"] == ("w", "q", "c")


@pytest.mark.parametrize(
    ("code", "value", "held"),
    [
        *((f"F{number}", f"F{number}", "") for number in (5, 11, 12)),
        *((f"Key{letter.upper()}", letter, "ctrl") for letter in "lrcvwz"),
        ("KeyC", "c", "meta"),
        ("Equal", "=", "ctrl"),
        ("Tab", "Tab", "ctrl"),
        ("ArrowLeft", "ArrowLeft", "alt"),
        ("Insert", "Insert", "shift"),
        ("AudioVolumeUp", "AudioVolumeUp", ""),
    ],
)
def test_the_browser_keeps_its_own_keys(code, value, held):
    assert press(code, value, held) is None


def test_keys_that_the_player_has_bound_are_taken_from_the_browser():
    keys = {**KEYS, "restart": ("f5",), "undo": ("left_ctrl",)}
    assert press("F5", "F5", keys=keys) == Key("f5")
    assert press("KeyX", "x", "ctrl", keys).name == "ctrl+x"
    assert press("KeyL", "l", "ctrl", keys) is None


def test_a_key_is_released_under_the_name_that_it_was_pressed_by():
    keyboard = Keyboard()
    pressed = keyboard.press("Comma", ",", [], KEYS, repeat=False)
    assert keyboard.press("Comma", "<", ["shift"], KEYS, repeat=True).phase is Phase.REPEAT
    assert keyboard.release("Comma") == pressed._replace(phase=Phase.RELEASE)
    assert keyboard.release("Comma") is None
