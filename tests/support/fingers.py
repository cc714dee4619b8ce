"""A whole client under a finger: its taps, its drags and the page's buttons."""

from twinwell_client.cells.keys import Gesture, Mouse
from twinwell_client.controls.control import Device
from twinwell_client.controls.touch import menu_button


def use_a_finger(client, rows=3):
    client.window.finger_rows = rows
    client.shell.use(Device.TOUCH)
    client.wait(0.01)
    return client


def buttons(client):
    return {each.text: each.key for each in client.shell.stack[-1].buttons()}


def tap_button(client, text):
    client.handle(menu_button(buttons(client)[text]))


def place_of(client, text):
    lines = ["".join(each or "\0" for each, _ in row) for row in client.window.picture.rows]
    return next(((line.index(text), y) for y, line in enumerate(lines) if text in line), None)


def swipe(client, way, row=5):
    """Whether anything moved. No time passes."""
    before = client.text
    client.shell.handle(Mouse(Gesture[f"SWIPE_{way.upper()}"], 5, row))
    return client.text != before


def tap(client, text):
    """After dragging it into view."""
    for way in ("up", "down"):
        while not place_of(client, text) and swipe(client, way):
            pass
    assert place_of(client, text), f"no {text!r} in:\n{client.text}"
    client.handle(Mouse(Gesture.CLICK, *place_of(client, text)))
