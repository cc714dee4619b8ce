"""Playing by touch in real Chromium."""

import time

import pytest

from tests.support.browser import Browser
from tests.support.phone import A_GPU, SIZES, WEBGL_FLAG, Phone, piece
from tests.support.terminal import Terminal
from tests.support.typist import PLAIN, top_out

THUMBS = ("Left", "Right", "Soft drop", "Hard drop", "Turn clockwise", "Turn counter-clockwise")
THUMBS += ("Hold", "Half turn")
SPIES = """
window.felt = [];
navigator.vibrate = (pattern) => felt.push(pattern);
window.unstopped = [];
for (const type of ["touchstart", "touchmove", "contextmenu"]) {
  const note = (event) => setTimeout(() => event.defaultPrevented || unstopped.push(type));
  addEventListener(type, note, true);
}
"""


@pytest.fixture
def phone(join, browser, request):
    """In a room of its own, with settings of its own."""
    room = f"r{abs(hash(request.node.name)) % 10**8}"
    return join(room, room, kind=Phone, script=SPIES, user=browser.new_user())


def warm_up(phone):
    phone.tap("Warm up")
    return piece(phone)


def change_touch_setting(phone, row):
    phone.tap("More")
    phone.tap(phone.words("Settings"))
    phone.tap(phone.words("Touch…"))
    phone.wait_for("Left-handed")
    if row != "Play with":
        phone.tap(phone.words(row))
    phone.tap(phone.words(row), "Back", "Back")
    phone.button("Warm up")


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return min(across, min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])) > 0.5


def check_layout(phone, size):
    """Once the page has caught up with its size."""

    def faults():
        (width, height), boxes = size, {**phone.buttons, "the cells": phone.cells_box}
        for name, box in boxes.items():
            if min(box["width"], box["height"]) < 44:
                yield f"{name} is small"
            if min(box["left"], box["top"], width - box["right"], height - box["bottom"]) < -0.5:
                yield f"{name} is off the screen"
            yield from (f"{name} on {x}" for x in boxes if x != name and overlap(box, boxes[x]))
        columns, rows = phone.grid
        if columns < 40 or rows < 24 or (width < min(600, height) and columns > 56):
            yield f"{columns}x{rows}"

    try:
        phone.wait_until(lambda: not list(faults()))
    finally:
        assert list(faults()) == []


@pytest.mark.parametrize("device", SIZES)
def test_a_round_against_a_terminal_goes_to_its_result_though_the_device_is_turned(
    join, server, device
):
    upright, sideways = SIZES[device]
    room = device.replace(" ", "-")
    ann = join(room, "ann", kind=Phone, size=upright)
    for size in (sideways, upright):
        ann.resize(*size)
        check_layout(ann, size)
        ann.tap("Chat")
        ann.call("Input.insertText", text=f"{size[0]} wide")
        ann.tap("Send", "Close")
        ann.wait_for(f"ann: {size[0]} wide")
    flags = f"--name={room}", "--ready", "--password", server.password
    with Terminal(f"{server.address}/{room}", *flags, env=PLAIN) as rival:
        ann.wait_for("Tap Ready when you are ready")
        ann.tap("Ready")
        for placed, size in enumerate((upright, sideways)):
            ann.resize(*size)
            assert piece(ann).placed == placed
            check_layout(ann, size)
            assert set(THUMBS) <= set(ann.buttons)
            ann.wait_for("HOLD", "NEXT", room[:9])
            with ann.holding("Left", finger=0):
                ann.tap_with(1, "Turn clockwise")
                ann.wait_until(lambda: piece(ann).left == 0, "the held button to repeat")
            assert piece(ann).facing == 1
            ann.tap("Hard drop")
        assert piece(ann).placed == 2
        top_out(rival, "YOU LOSE")
        ann.wait_for("YOU WIN")
        ann.button("Play again")
        check_layout(ann, sideways)
        rival.wait_for("touch")


def test_a_thumb_slides_between_moves_but_never_onto_a_drop_and_a_cancel_lets_go(phone):
    warm_up(phone)
    phone.touch("Left")
    phone.wait_until(lambda: piece(phone).left == 0)
    phone.touch("Right")
    phone.wait_until(lambda: piece(phone).right == 9)
    phone.touch("Turn clockwise")
    phone.touch("Hard drop")
    phone.lift()
    assert (piece(phone).facing, piece(phone).placed) == (1, 0)

    phone.touch("Left")
    phone.wait_until(lambda: piece(phone).left == 0)
    phone.cancel_touches()
    phone.tap("Hard drop")
    first = piece(phone)
    phone.wait_until(lambda: piece(phone).low < first.low, "time to pass")
    assert piece(phone).left == first.left >= 3

    drop = phone.buttons["Hard drop"]
    phone.tap((drop["x"] + drop["width"] / 2, drop["top"] - 3))
    assert piece(phone).placed == 1

    phone.tap("Half turn")
    assert piece(phone).facing == 2
    phone.tap("Hold")
    assert piece(phone).held
    assert phone.run("felt.length") >= 7
    assert phone.run("[unstopped, scrollY, visualViewport.scale, String(getSelection())]") == [
        *([], 0, 1, "")
    ]

    phone.tap("Menu")
    phone.wait_for("Paused")
    phone.tap("Go on")
    phone.button("Left")


def swipe(phone, start, dx, dy, seconds):
    """In six steps, at times that are given so that a busy machine changes nothing."""
    began = time.time()
    for step in range(7):
        place = start[0] + dx * step / 6, start[1] + dy * step / 6
        phone.touch(place, timestamp=began + seconds * step / 6)
    phone.lift(timestamp=began + seconds)


def test_gestures_move_turn_and_drop_and_only_a_straight_flick_is_a_drop(phone):
    change_touch_setting(phone, "Play with")
    first = warm_up(phone)
    assert "Left" not in phone.buttons
    swipe(phone, (200, 400), -50, 10, 0.1)
    assert piece(phone).left == first.left - 2
    swipe(phone, (200, 300), 0, 130, 1.5)
    assert piece(phone).low <= first.low - 5
    swipe(phone, (200, 300), 0, 240, 0.45)
    swipe(phone, (200, 300), 70, 80, 0.06)
    swipe(phone, (300, 700), 0, 0, 0.05)
    assert (piece(phone).facing, piece(phone).placed) == (1, 0)
    swipe(phone, (100, 700), 0, 0, 0.05)
    assert piece(phone).facing == 0
    swipe(phone, (200, 300), 8, 120, 0.08)
    assert piece(phone).placed == 1
    swipe(phone, (200, 400), 8, -120, 0.08)
    assert piece(phone).held


def test_the_buttons_change_sides_and_size_keep_off_a_notch_and_go_at_a_key(phone):
    for row in ("Left-handed", "Size", "Vibrate"):
        change_touch_setting(phone, row)
    insets = {"top": 47, "bottom": 34}
    phone.call("Emulation.setSafeAreaInsetsOverride", insets=insets)
    warm_up(phone)
    check_layout(phone, SIZES["large phone"][0])
    phone.wait_until(lambda: phone.cells_box["top"] >= 47)
    boxes = phone.buttons
    assert boxes["Hard drop"]["right"] <= boxes["Left"]["left"] < boxes["Right"]["left"]
    assert boxes["Hard drop"]["height"] > 80
    assert boxes["Hard drop"]["bottom"] <= 839 - 34
    phone.tap("Left")
    assert phone.run("felt") == []

    phone.send("ArrowLeft")
    phone.wait_until(lambda: not phone.buttons)
    phone.wait_for("? help")
    phone.tap((200, 200))
    phone.button("Hard drop")
    phone.wait_for("? help", gone=True)


def test_the_field_takes_corrections_and_input_methods_and_stays_above_a_keyboard(phone):
    phone.tap("Chat")
    field = "document.activeElement"
    assert phone.run(f"[{field}.id, {field}.spellcheck, {field}.readOnly]") == [
        *("field", True, False)
    ]
    grid = phone.grid
    phone.resize(412, 420)  # as a browser does that shrinks the page for its keyboard
    phone.call("Input.insertText", text="teh ")
    phone.run(f"{field}.setSelectionRange(0, 3)")
    phone.call("Input.insertText", text="the")  # as autocorrect replaces a word
    phone.run(f"{field}.setSelectionRange(4, 4)")
    phone.call("Input.imeSetComposition", text="にほ", selectionStart=2, selectionEnd=2)
    phone.call("Input.insertText", text="日本")
    phone.wait_until(lambda: 0 < phone.words("> the 日本")[1] < phone.buttons["Send"]["top"])
    assert phone.buttons["Send"]["bottom"] <= 420
    assert phone.grid == grid
    phone.send("Enter")
    phone.wait_for(": the 日本")
    assert phone.run(f"[{field}.id, {field}.value]") == ["field", ""]
    phone.resize(863, 360)
    phone.wait_until(lambda: phone.grid[0] > 56 and phone.cells_box["height"] <= 360)
    phone.tap("Close")
    assert phone.run(f"{field}.readOnly"), "the keyboard should go"


def test_a_list_is_dragged_and_its_rows_are_as_high_as_a_finger(phone):
    phone.tap("More")
    phone.tap(phone.words("Settings"))
    phone.wait_for("Looks and more")
    phone.resize(*SIZES["small phone"][0])
    phone.wait_for("Looks and more", gone=True)
    assert phone.words("ARR")[1] - phone.words("DAS")[1] >= 44
    swipe(phone, (200, 340), 0, -300, 0.5)
    phone.wait_for("Looks and more")
    assert "Name" not in phone.text


def test_with_a_gpu_the_cells_fit_too_and_a_pretended_pixel_ratio_does_without(server, tmp_path):
    link, canvases = f"{server.page}/gpu?name=gia#password=open%20sesame", ".xterm-screen canvas"
    with (
        Browser(tmp_path, WEBGL_FLAG, "--force-device-scale-factor=2") as browser,
        Phone(browser, link, script=A_GPU) as gia,
    ):
        gia.wait_for("Room gpu")
        warm_up(gia)
        for size in SIZES["small phone"]:
            gia.resize(*size)
            check_layout(gia, size)
            assert set(THUMBS) <= set(gia.buttons)
        assert gia.run(f"document.querySelectorAll('{canvases}').length")
        gia.resize(412, 839, zoom=3)
        gia.wait_until(lambda: "NEXT" in gia.run("twinwell.terminal.element.innerText"))
        assert gia.errors == []
