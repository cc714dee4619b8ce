"""A gamepad's buttons, by the standard mapping, and what they do in play unless rebound."""

from .keys import CONTROLS, Bindings

# Each by its name in config.toml and on screen, in the mapping's own order.
BUTTONS = {
    "a": "A",
    "b": "B",
    "x": "X",
    "y": "Y",
    "lb": "LB",
    "rb": "RB",
    "lt": "LT",
    "rt": "RT",
    "select": "Select",
    "start": "Start",
    "ls": "LS",
    "rs": "RS",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
}
STICK = {"stick_up": "L↑", "stick_down": "L↓", "stick_left": "L←", "stick_right": "L→"}
LABELS = BUTTONS | STICK
_RESERVED = ("select", "start")

# Up on the stick is left out: a thumb that rolls over it would drop the piece.
DEFAULT_PAD: Bindings = dict.fromkeys(CONTROLS, ()) | {
    "left": ("left", "stick_left"),
    "right": ("right", "stick_right"),
    "soft_drop": ("down", "stick_down"),
    "hard_drop": ("up",),
    "clockwise": ("b",),
    "counter_clockwise": ("a",),
    "half_turn": ("y",),
    "hold": ("lb", "rb", "x"),
    "aim": ("lt",),
    "target": ("rt",),
}


def button_name(text: str) -> str:
    """Raises ValueError if it cannot be bound."""
    name = text.strip().lower().replace("-", "_")
    if name in _RESERVED:
        raise ValueError(f"{LABELS[name]} is kept for the menu and help")
    if name not in LABELS:
        allowed = ", ".join(each for each in LABELS if each not in _RESERVED)
        raise ValueError(f"{text!r:.30} is not a button; use {allowed}")
    return name
