"""A browser's keyboard events as our keys. `code` says where a key is, and `value` what it is."""

from collections.abc import Collection

from ..cells.keys import MODIFIERS, NAMED, Key, Phase, base_of, keypad
from ..profile.keys import Bindings

_DIGITS = "0123456789"
_MARKS = "Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Comma Period"
_US_KEYS = {
    **dict(zip(f"{_MARKS} Slash".split(), "`-=[]\\;',./", strict=True)),
    **{f"Key{letter.upper()}": letter for letter in "abcdefghijklmnopqrstuvwxyz"},
    **{f"Digit{digit}": digit for digit in _DIGITS},
}
_KEYPAD_NAMES = [*_DIGITS, "Decimal", "Divide", "Multiply", "Subtract", "Add"]
_KEYPAD = {
    f"Numpad{name}": mark for name, mark in zip(_KEYPAD_NAMES, f"{_DIGITS}./*-+", strict=True)
}
_EDITING_CHORDS = ("ctrl+left", "ctrl+right", "alt+backspace")
_PASTE = "shift+insert"


class Keyboard:
    """A chord or a function key is the browser's, unless the player has made controls of it."""

    def __init__(self) -> None:
        self.caps: dict[str, str] = {}  # what the key at each US position types
        self._down: dict[str, Key] = {}

    def learn(self, code: str, value: str) -> None:
        if (position := _US_KEYS.get(code)) and len(value) == 1:
            cap = self.caps[position] = base_of(value, position)
            if cap.isalpha() and position.isalpha():
                self.caps.setdefault(cap, position)  # a guess: AZERTY and QWERTZ swap pairs

    def press(
        self, code: str, value: str, held: Collection[str], controls: Bindings, *, repeat: bool
    ) -> Key | None:
        """None if it is not ours. `held` has any of ctrl, alt, meta and shift."""
        if not held:
            self.learn(code, value)
        key = _key(code, value, held)
        if key is None or "meta" in held or not _is_ours(key, controls):
            return None
        self._down[code] = self._down.get(code, key) if repeat else key
        return key._replace(phase=Phase.REPEAT) if repeat else key

    def release(self, code: str) -> Key | None:
        """Under the name that it was pressed by, whatever Shift has done since."""
        key = self._down.pop(code, None)
        return key and key._replace(phase=Phase.RELEASE)

    def release_all(self) -> None:
        self._down.clear()


def _key(code: str, value: str, held: Collection[str]) -> Key | None:
    chord = "".join(f"{each}+" for each in ("ctrl", "alt") if each in held)
    shifted = f"{chord}shift+" if "shift" in held else chord
    text = value if len(value) == 1 and not chord else ""
    name = value.lower().removeprefix("arrow").replace("control", "ctrl")
    position = _US_KEYS.get(code, "")
    if name in MODIFIERS:
        return Key(name, place=f"{'right' if code.endswith('Right') else 'left'}_{name}")
    if code in _KEYPAD:
        return keypad(_KEYPAD[code], chord if len(value) == 1 else shifted, text)
    if len(value) == 1:
        return Key(base_of(value, position), chord, text, position=position)
    if name in NAMED:
        return Key(name, shifted)
    return Key(position, chord, position=position) if position else None  # such as a dead key


def _is_ours(key: Key, controls: Bindings) -> bool:
    chord = [modifier for modifier in ("ctrl", "alt") if modifier in key.modifiers]
    is_function_key = key.base[0] == "f" and key.base[1:].isdecimal()
    if not chord and not is_function_key:
        return key.name != _PASTE
    bound = {name for names in controls.values() for name in names}
    return key.name in _EDITING_CHORDS or (
        not bound.isdisjoint((key.position or key.base, key.place))
        and all(not bound.isdisjoint((each, f"left_{each}", f"right_{each}")) for each in chord)
    )
