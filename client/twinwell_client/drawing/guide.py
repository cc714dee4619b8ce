"""The keys, as the player has bound them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile

from twinwell_engine import Rules
from twinwell_protocol.messages import AIMS

from ..cells.canvas import Row, cells, wrap
from ..cells.keys import label
from ..profile.keys import Bindings
from ..terminal.base import Source
from .clickable import hint_cells
from .page import Hint, hint_rows
from .theme import Theme

_KEY_COLUMNS = 5
_GARBAGE_IN_BRIEF = (
    "clearing two lines or more sends rows to a rival. The bar left of a well is garbage on its "
    "way in. Your attacks cancel it; if you clear nothing, it rises. Reach the top and you lose."
)
# The guide beside a well has room for one word; the help has room for more.
_IN_FULL = {
    "down": "soft drop",
    "drop": "hard drop",
    "turn": "turn clockwise",
    "reverse": "turn other way",
    "180": "half turn",
    "wall": "slide to the wall",
    "floor": "drop, but no lock",
    "target": "aim at next rival",
    **{aim: f"aiming: {aim}" for aim in AIMS},
}


def keyboard_mode(held_keys: bool, source: Source, link: str) -> str:
    if held_keys and source.proven:
        return f"Held keys are on, through {source.name or 'this terminal'}."
    if held_keys:
        return f"Held keys should work, through {source.name}: hold one in play to see."
    browser = f"open {link} in a browser" if link else "play in a browser (a host adds --web)"
    return (
        f"One move a key press: no key releases reach us here. For held keys, {browser}, or use "
        "kitty, Ghostty, foot, Alacritty, iTerm2 or Windows Terminal, "
        "outside tmux, screen and mosh."
    )


def taps_advice(link: str) -> str:
    """Short enough for the one row above a well."""
    if link:
        return f"For held keys, open {link} in a browser. ? says more."
    return "One move a press here. A browser link gives held keys. ? says more."


def mode_rows(held_keys: bool, source: Source, theme: Theme) -> list[Row]:
    if held_keys:
        lines = ["held keys are on" if source.proven else "try holding a key"]
    else:
        lines = ["one move a press", "? says why"]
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


def in_full(hints: Sequence[Hint]) -> list[Hint]:
    return [(key.replace("Sh←", "Shift←"), _IN_FULL.get(text, text)) for key, text in hints]


def garbage_rows(theme: Theme, width: int) -> list[Row]:
    return wrap(cells("Garbage: ", theme.bold) + cells(_GARBAGE_IN_BRIEF, theme.text), width)


def how_to_play(keys: Bindings, rules: Rules, theme: Theme, width: int, most: int) -> list[Row]:
    """As fully as `most` rows allow."""
    hints = move_hints(keys, rules)
    moves = hint_rows(in_full(hints), theme, width)
    fuller = [*moves, [], *garbage_rows(theme, width)], moves
    return next((rows for rows in fuller if len(rows) <= most), hint_rows(hints, theme, width))


@lru_cache(maxsize=16)
def guide_rows(theme: Theme, *hints: Hint) -> list[Row]:
    return [
        cells(" " * (_KEY_COLUMNS - len(key)), theme.text)
        + hint_cells(key, meaning, theme.text, theme.muted)
        for key, meaning in hints
        if key
    ]


def packed_guide(guide: Sequence[Row], theme: Theme, width: int, height: int) -> list[Row]:
    """A guide's rows side by side, as many as fit. The last is always there."""
    gap, lines = cells("  ", theme.text), list[Row]()
    hints = [hint for row in guide if (hint := [*dropwhile(lambda cell: cell[0] == " ", row)])]

    def fits(line: Row, number: int, hint: Row) -> bool:
        kept = gap + hints[-1] if number == height and hint is not hints[-1] else []
        return len(line + kept) <= width

    for hint in hints:
        if lines and fits(longer := lines[-1] + gap + hint, len(lines), hint):
            lines[-1] = longer
        elif len(lines) < height and (hint is hints[-1] or fits(hint, len(lines) + 1, hint)):
            lines.append(hint)
    return lines
