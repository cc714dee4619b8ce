"""Fitting another game's keys among ours, so that every control has one that works anywhere."""

from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase, digits
from typing import NamedTuple

from ..cells.keys import KEYPAD
from .keys import CONTROLS, PRESETS, RESERVED, Bindings, is_plain, key_name

_TYPED_BY = {place: mark for mark, (place, _) in KEYPAD.items()}  # with Num Lock on
_ANY_KEYS = (*ascii_lowercase, *digits, *(f"f{number}" for number in range(1, 13)))


class Fitted(NamedTuple):
    keys: Bindings
    taken: Bindings  # those of theirs that are in it
    refused: list[str]  # each names a key, and says why
    added: dict[str, str]  # the key that a control was given, since it had no plain one


def fit_keys(theirs: Mapping[str, Sequence[str]], ours: Bindings) -> Fitted:
    owners: dict[str, str] = {}
    refused = []
    for control, names in theirs.items():
        for name in names:
            if fault := _claim(name, control, owners):
                refused.append(f"{name.capitalize()} for {CONTROLS[control]} ({fault})")
    taken = {x: its for x in theirs if (its := tuple(key for key in owners if owners[key] == x))}
    has_shift = any(key.endswith("shift") for key in owners)  # then it changes no arrow

    def is_free(key: str) -> bool:
        either_side = key.rpartition("_")[2] if key.startswith(("left_", "right_")) else key
        twins = key, either_side, f"left_{key}", f"right_{key}"
        return owners.keys().isdisjoint(twins) and not (has_shift and key.startswith("shift+"))

    keys = {x: taken.get(x) or tuple(filter(is_free, ours[x])) for x in CONTROLS}
    owners |= {key: control for control, its in keys.items() for key in its}
    added = {}
    for control in CONTROLS:
        is_wanted = control in theirs or keys[control] != ours[control]
        if is_wanted and not any(map(is_plain, keys[control])):
            spares = (key for key in _spares(control, keys, ours) if is_plain(key) and is_free(key))
            if not (spare := next(spares, "")):
                raise ValueError(f"leaves no key free for {CONTROLS[control]}")
            added[control], owners[spare] = spare, control
            keys[control] += (spare,)
    return Fitted(keys, taken, refused, added)


def _claim(name: str, control: str, owners: dict[str, str]) -> str:
    """Returns why it cannot be had, if it cannot."""
    if name in RESERVED:
        return "kept for menus"
    try:
        key = key_name(name)
    except ValueError:
        return "no such key here"
    owner = owners.setdefault(key, control)
    return "" if owner == control else f"{CONTROLS[owner]} has it"


def _spares(control: str, keys: Bindings, ours: Bindings) -> Iterator[str]:
    """The likeliest first."""
    yield from (_TYPED_BY[key] for key in keys[control] if key in _TYPED_BY)
    yield from ours[control]
    yield from (key for preset in PRESETS.values() for key in preset[control])
    usual = {key for preset in PRESETS.values() for its in preset.values() for key in its}
    yield from sorted(_ANY_KEYS, key=usual.__contains__)  # which another control may yet want
