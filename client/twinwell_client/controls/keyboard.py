"""Keys as controls, by the player's bindings."""

from functools import lru_cache

from ..cells.keys import MODIFIERS, Key, Phase
from ..cells.layouts import SPELLINGS
from ..profile.keys import Bindings
from .control import Control

_QUESTION_MARKS = ("?", "؟", "？")


class KeyTable:
    def __init__(self, bindings: Bindings) -> None:
        own = {key: control for control, keys in bindings.items() for key in keys}
        # A letter such as `я` also stands for the US key in its place, unless that is in use.
        self._controls = {SPELLINGS[key]: own[key] for key in own if key in SPELLINGS} | own
        # A modifier that is a control of its own does not change the keys pressed along with it.
        self.bound_modifiers = {key.rpartition("_")[2] for key in own} & set(MODIFIERS)
        self.control_of = lru_cache(maxsize=256)(self._control_of)  # a player presses the same few

    def _control_of(self, key: Key, *, held_keys: bool) -> Control:
        holdable = not key.tapped if key.phase is Phase.RELEASE else held_keys
        name, source = self._name_of(key) or "", key.place or key.base
        if key.text in _QUESTION_MARKS:  # even if a move is on the same key
            return Control("", ("?",), key.phase, source, holdable, key)
        return Control(name, _in_menus(key), key.phase, source, holdable, key)

    def _name_of(self, key: Key) -> str | None:
        key, controls = key.by_position(), self._controls
        if key.modifiers:
            held = set(key.modifiers.split("+")[:-1]) - self.bound_modifiers
            if held - {"shift"}:
                return None
            if held and f"shift+{key.base}" in controls and key.place not in controls:
                return controls[f"shift+{key.base}"]
        return controls.get(key.place) or controls.get(key.letter) or controls.get(key.base)


def _in_menus(key: Key) -> tuple[str, ...]:
    if key.base in MODIFIERS:
        return ()
    return (key.letter, key.name) if key.text else (key.name,)
