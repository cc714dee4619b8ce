"""What can be bound to a key, and the presets."""

from collections.abc import Mapping

from ..terminal.keys import NAMED, base_of

Bindings = Mapping[str, tuple[str, ...]]

# The name in config.toml, and on screen.
CONTROLS = {
    "left": "Move left",
    "right": "Move right",
    "soft_drop": "Soft drop",
    "hard_drop": "Hard drop",
    "clockwise": "Turn clockwise",
    "counter_clockwise": "Turn back",
    "half_turn": "Half turn",
    "hold": "Hold",
    "left_wall": "To left wall",
    "right_wall": "To right wall",
    "floor": "Drop to floor",
    "aim": "Way of aiming",
    "target": "Next target",
    "pause": "Pause (solo)",
    "restart": "Restart (solo)",
    "undo": "Undo (zen)",
}

_ARROWS: Bindings = {
    "left": ("left",),
    "right": ("right",),
    "soft_drop": ("down",),
    "hard_drop": ("space",),
    "clockwise": ("up", "x"),
    "counter_clockwise": ("z",),
    "half_turn": ("a",),
    "hold": ("c",),
    "left_wall": ("shift+left",),
    "right_wall": ("shift+right",),
    "floor": ("v", "shift+down"),
    "aim": ("t",),
    "target": ("g",),
    "pause": ("p",),
    "restart": ("r",),
    "undo": ("u",),
}
PRESETS: Mapping[str, Bindings] = {
    "arrows": _ARROWS,
    "wasd": {
        **_ARROWS,
        "left": ("a",),
        "right": ("d",),
        "soft_drop": ("s",),
        "hard_drop": ("space", "w"),
        "clockwise": ("k", "right"),
        "counter_clockwise": ("j", "left"),
        "half_turn": ("l", "up"),
        "left_wall": ("q",),
        "right_wall": ("e",),
        "floor": ("x",),
    },
    "vi": {
        **_ARROWS,
        "left": ("h",),
        "right": ("l",),
        "soft_drop": ("j",),
        "clockwise": ("k", "x"),
        "left_wall": ("b",),
        "right_wall": ("w",),
        "floor": ("n",),
    },
}

RESERVED = ("enter", "tab", "escape", "?")  # every screen gives these the same meaning
ALLOWED_KEYS = (
    "a character, space, shift, left, right, up, down, home, end, pageup, pagedown, insert, "
    "delete, backspace or f1 to f12, and shift+ before an arrow"
)
_SPELLINGS = {"spacebar": "space", "pgup": "pageup", "pgdn": "pagedown", "del": "delete"}
_SPELLINGS |= {
    "esc": "escape",
    "return": "enter",
    "←": "left",
    "→": "right",
    "↑": "up",
    "↓": "down",
}


def key_name(text: str) -> str:
    """The one spelling of a key. Raises ValueError if it cannot be bound."""
    word = text if len(text) == 1 else "".join(text.lower().split()).replace("shift-", "shift+")
    base = word.removeprefix("shift+")
    shift = word.removesuffix(base)
    base = _SPELLINGS.get(base) or (base_of(base) if len(base) == 1 else base)
    if base in RESERVED:
        raise ValueError(f"{text!r} is kept for menus, chat and help; use {ALLOWED_KEYS}")
    known = base in NAMED or (len(base) == 1 and base.isprintable())
    if not known or (shift and base not in ("left", "right", "up", "down")):
        raise ValueError(f"{text!r:.30} is not a key; use {ALLOWED_KEYS}")
    return shift + base


def rebound(bindings: Bindings, control: str, keeping: tuple[str, ...], key: str) -> Bindings:
    """Give `control` the key. One that thereby loses its only key gets the one given up."""
    given_up = tuple(old for old in bindings[control] if old != key and old not in keeping)
    changed = {
        other: (tuple(old for old in keys if old != key) or given_up[:1]) if key in keys else keys
        for other, keys in bindings.items()
    }
    return changed | {control: tuple(dict.fromkeys((*keeping, key)))}
