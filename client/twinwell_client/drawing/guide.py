"""The keys, as the player has bound them."""

from collections.abc import Sequence

from twinwell_engine import Rules
from twinwell_protocol.messages import AIMS

from ..settings.bindings import Bindings
from ..terminal.canvas import Row, cells
from ..terminal.keys import label
from .theme import Theme
from .widgets import Hint

_KEY_COLUMNS = 5
HELD_KEYS = "Held keys are on: this terminal reports key releases."
TAPPED_KEYS = (
    "One move a key press: this terminal does not report key releases. For held keys, use kitty, "
    "Ghostty, foot, Alacritty, iTerm2 or WezTerm, outside tmux."
)
# The guide beside a well has room for one word; the help has room for more.
IN_FULL = {
    "down": "soft drop",
    "drop": "hard drop",
    "turn": "turn clockwise",
    "reverse": "turn the other way",
    "180": "half turn",
    "wall": "slide to the wall",
    "floor": "drop without locking",
    "target": "aim at the next rival",
    **{aim: f"aiming: {aim}" for aim in AIMS},
}


def keyboard_mode(key_release: bool) -> str:
    return HELD_KEYS if key_release else TAPPED_KEYS


def mode_rows(key_release: bool, theme: Theme) -> list[Row]:
    """The same, short enough for a well."""
    lines = ["held keys are on"] if key_release else ["one move a press", "? says why"]
    return [[], *(cells(line, theme.muted) for line in lines)]


def first_keys(keys: Bindings, *controls: str) -> str:
    labels = [label(keys[control][0]) for control in controls if keys[control]]
    return " ".join(labels).replace(" Sh", "") if len(labels) > 1 else "".join(labels)


def move_hints(keys: Bindings, rules: Rules) -> list[Hint]:
    """Only the moves that these rules have."""
    two_way = rules.rotation != "one_way"
    hints = (
        (first_keys(keys, "left", "right"), "move", True),
        (first_keys(keys, "soft_drop"), "down", True),
        (first_keys(keys, "hard_drop"), "drop", rules.hard_drop),
        (" ".join(map(label, keys["clockwise"][:2])), "turn", True),
        (first_keys(keys, "counter_clockwise"), "reverse", two_way),
        (first_keys(keys, "half_turn"), "180", rules.rotation == "srs+"),
        (first_keys(keys, "hold"), "hold", rules.hold),
        (first_keys(keys, "left_wall", "right_wall"), "wall", True),
        (first_keys(keys, "floor"), "floor", rules.hard_drop),
    )
    return [(key, meaning) for key, meaning, applies in hints if key and applies]


def guide_rows(hints: Sequence[Hint], theme: Theme) -> list[Row]:
    return [
        cells(key.rjust(_KEY_COLUMNS), theme.text) + cells(f" {meaning}", theme.muted)
        for key, meaning in hints
        if key
    ]
