"""Keys, by names that Caps Lock, Num Lock and the keyboard layout do not change."""

from enum import IntEnum
from typing import NamedTuple

NAMED = (
    *("left", "right", "up", "down", "home", "end", "pageup", "pagedown", "insert", "delete"),
    *("space", "enter", "tab", "backspace", "escape", "shift"),
    *(f"f{number}" for number in range(1, 13)),
)

# For terminals that do not say which key made a letter: the US key in the same position.
_POSITIONS = {
    letter: key
    for letters, keys in (
        ("йцукенгшщзхъфывапролджэячсмитьбюёіїєў", "qwertyuiop[]asdfghjkl;'zxcvbnm,.`s]'o"),
        ("ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"),
        ("קראטוןםפשדגכעיחלךףזסבהנמצתץ", "ertyuiopasdfghjkl;zxcvbnm,."),
        ("ضصثقفغعهخحجدشسيبلاتنمكطئءؤرىةوزظ", "qwertyuiop[]asdfghjkl;'zxcvnm,./"),
        ("ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ", "qwertyuiopasdfghjklzxcvbnm"),
    )
    for letter, key in zip(letters, keys, strict=True)
}


class Phase(IntEnum):
    PRESS = 1
    REPEAT = 2
    RELEASE = 3


class Key(NamedTuple):
    base: str  # one of NAMED, or a lower-case character
    modifiers: str = ""  # as in "ctrl+shift+"; letters never carry "shift+"
    text: str = ""  # what it types
    phase: Phase = Phase.PRESS

    @property
    def name(self) -> str:
        return self.modifiers + self.base


class Paste(NamedTuple):
    text: str


def base_of(character: str) -> str:
    lower = character.lower()[0]
    return "space" if lower == " " else _POSITIONS.get(lower, lower)


def typed(character: str) -> Key:
    return Key(base_of(character), text=character)


def label(name: str) -> str:
    """A key's name as it is shown in a guide."""
    arrows = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
    base = name.removeprefix("shift+")
    return ("Sh" if base != name else "") + arrows.get(base, base.capitalize())
