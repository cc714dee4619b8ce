"""Menus under a finger: taps, drags, and the help."""

import pytest

from tests.support.fingers import buttons, place_of, swipe, tap, tap_button, use_a_finger
from tests.support.replays import GOLDEN
from tests.support.stand_ins import stand_ins
from twinwell_client.cells.keys import Gesture, Mouse, Paste, Phase
from twinwell_client.controls.control import Control, Device
from twinwell_protocol import messages as m

PHONE = (44, 24)


@pytest.fixture
def phone(start):
    return lambda *flags, rows=3, **options: use_a_finger(
        start(*flags, size=PHONE, **options), rows
    )


@pytest.mark.parametrize("rows", [2, 3, 4])
def test_a_list_follows_the_finger_from_the_first_step_and_stops_at_its_ends(phone, rows):
    ada = phone(rows=rows)
    tap(ada, "Settings")
    tap(ada, "Looks and more…")
    top, (_, before) = ada.text, place_of(ada, "Usual rules")
    assert not swipe(ada, "down")
    swipe(ada, "up")
    assert place_of(ada, "Usual rules")[1] == before - rows
    while swipe(ada, "up"):
        pass
    assert "Characters" in ada.text
    assert ada.shell.stack[-1].cursor.index == 0
    while swipe(ada, "down"):
        pass
    assert ada.text == top


def test_a_drag_on_what_fits_changes_nothing(phone):
    ada = phone()
    tap(ada, "Host a game")
    assert not any(swipe(ada, way) for way in ("up", "down", "left", "right"))
    viewer = phone("--replay", GOLDEN / "modern.twr", name="bob")
    viewer.wait_for("playing 1x")
    assert not any(swipe(viewer, way) for way in ("up", "down", "left", "right"))


def test_a_form_is_changed_by_its_arrows_in_place_and_applied_by_its_button(phone):
    ada = phone("server")
    ada.wait_for("Room main")
    tap_button(ada, "options")
    tap(ada, "Players…")
    _, y = place_of(ada, "Seats")
    for x in (place_of(ada, "◄")[0] + step for step in (-2, 0, 2)):
        ada.handle(Mouse(Gesture.CLICK, x, y + 1))
    assert place_of(ada, "Seats")[1] == y
    tap(ada, "Password")
    ada.handle(Paste("sesame"))
    tap_button(ada, "accept")
    tap_button(ada, "apply")
    ada.wait_until(lambda: ada.session.room.options.seats == 5 and ada.session.room.locked)


def test_a_tap_starts_a_mode_that_also_has_a_length(phone):
    ada = phone()
    tap(ada, "Solo")
    tap(ada, "sprint")
    ada.wait_for("NEXT", seconds=1)


def test_a_tap_near_a_small_target_counts_but_not_one_near_a_row(phone):
    viewer = phone("--replay", GOLDEN / "modern.twr")
    viewer.wait_for("playing 1x")
    tap_button(viewer, "pause")
    _, y = place_of(viewer, "paused")
    viewer.handle(Mouse(Gesture.CLICK, 30, y - 3))
    assert "0:00 /" in viewer.text
    viewer.handle(Mouse(Gesture.CLICK, 30, y - 2))
    assert "0:00 /" not in viewer.text
    ada = phone("server", name="bob")
    ada.wait_for("Room main")
    tap_button(ada, "more")
    tap(ada, "People")
    ada.handle(Mouse(Gesture.CLICK, 5, place_of(ada, "Bans")[1] + 2))
    assert "Nobody is banned" not in ada.text
    ada.handle(Mouse(Gesture.CLICK, 5, place_of(ada, "Bans")[1] + 1))
    ada.wait_for("Nobody is banned", seconds=1)


def test_a_guest_sees_who_is_here_what_to_do_and_the_chat_and_drags_each(world, phone):
    others = stand_ins(world, 7)
    ada = phone("server")
    for number, other in enumerate(others):
        other.send(m.Say(f"hello {number}"))
    ada.wait_for("Tap Ready when you are ready.", "hello 6", "ada")
    assert "hello 0" not in ada.text
    swipe(ada, "down", row=21)
    assert "hello 0" in ada.text
    assert "p0  " not in ada.text
    while swipe(ada, "down", row=3):
        pass
    tap(ada, "p0  ")
    ada.wait_for("Ignore their chat", seconds=1)


def test_the_chat_box_is_dragged_back_and_otherwise_keeps_to_the_newest(world, phone):
    ada = phone("server")
    others = stand_ins(world, 6)
    tap_button(ada, "chat")
    for number, other in enumerate(others):
        other.send(m.Say(f"line{number} " * 25))
    ada.wait_for("line5")
    assert "line0" not in ada.text
    while swipe(ada, "down"):
        pass
    assert "line0" in ada.text
    assert "line5" not in ada.text


def test_a_bracket_pans_both_ways(world, phone):
    ada = phone("server")
    ada.wait_for("Room main")
    ada.session.send(m.Configure(m.RoomOptions(tournament="knockout")))
    tap_button(ada, "watch")
    for each in stand_ins(world, 16):
        each.send(m.SetReady(True))
    ada.wait_for("Last 16", "live")
    assert "Final" not in ada.text
    assert swipe(ada, "up")
    while swipe(ada, "left"):
        pass
    assert "Final" in ada.text


def test_the_help_names_no_key_to_a_finger_and_closes_by_its_button(phone):
    ada = phone()
    tap_button(ada, "help")
    ada.wait_for("Hold a button", "Garbage:", seconds=1)
    assert not any(key in ada.text for key in ("Ctrl", "Enter", "Any key"))
    assert list(buttons(ada)) == ["close"]
    tap_button(ada, "close")
    assert "Garbage:" not in ada.text


def test_a_gamepad_scrolls_the_help_and_closes_it(join):
    ada = join("ada", size=(40, 23))
    ada.wait_for("Room main")
    ada.shell.use(Device.PAD)

    def push(key):
        ada.handle(Control("", (key,), Phase.PRESS, "0 button", device=Device.PAD))

    push("?")
    assert "Start opens" not in ada.text
    for _ in range(30):
        push("down")
    assert "Start opens" in ada.text
    push("escape")
    assert "Help" not in ada.text
