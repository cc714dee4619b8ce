"""A page's buttons and gestures as controls."""

from ..cells.keys import Phase
from .control import Control, Device

# What is written on each button in play, as `index.html` has it.
FACES = {
    "left": "◄",
    "right": "►",
    "soft_drop": "▼",
    "hard_drop": "DROP",
    "clockwise": "↻",
    "counter_clockwise": "↺",
    "half_turn": "180",
    "hold": "HOLD",
}
# The other scheme keeps the buttons for hold and the half turn.
GESTURES = {
    "left": "a drag left",
    "right": "a drag right",
    "soft_drop": "a drag down",
    "hard_drop": "a flick down",
    "clockwise": "a tap on the right",
    "counter_clockwise": "a tap on the left",
}


def thumb(name: str, finger: int, *, down: bool) -> Control:
    phase = Phase.PRESS if down else Phase.RELEASE
    return Control(name, (), phase, f"finger {finger}", device=Device.TOUCH)


def gesture(name: str) -> tuple[Control, Control]:
    """One step, however soon it follows the last."""
    return thumb(name, -1, down=True), thumb(name, -1, down=False)


def menu_button(key: str) -> Control:
    return Control("", (key,), Phase.PRESS, "button", holdable=False, device=Device.TOUCH)
