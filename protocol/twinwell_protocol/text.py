"""Names and chat are text and only text: nothing in them may steer a terminal or a log."""

import re
import unicodedata

from wcwidth import wcwidth

_ESCAPE_SEQUENCE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))")
# Control, direction and joining characters, surrogates and private use.
_DROPPED_CATEGORIES = {"Cc", "Cf", "Cs", "Co"}
# Invisible fillers; and variation selectors and skin tones, whose width terminals disagree on.
_DROPPED = re.compile(
    "[\u034f\u115f\u1160\u2800\u3164\uffa0\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0100-\U000e01ef]"
)
_MAX_MARKS = 3  # on one letter; more would spill into the rows around it


def clean(text: str) -> str:
    """Only what is safe to show, in composed form, with every kind of space a plain one."""
    if text.isascii() and text.isprintable():
        return text
    kept: list[str] = []
    marks = _MAX_MARKS  # so that a mark with no letter before it goes too
    for character in unicodedata.normalize("NFC", _visible(text)):
        marks = 0 if character_columns(character) else marks + 1
        if character == " ":
            marks = _MAX_MARKS
        if marks <= _MAX_MARKS:
            kept.append(character)
    return unicodedata.normalize("NFC", "".join(kept))


def _visible(text: str) -> str:
    return "".join(
        " " if character.isspace() else character
        for character in _DROPPED.sub("", _ESCAPE_SEQUENCE.sub("", text))
        if character.isspace() or unicodedata.category(character) not in _DROPPED_CATEGORIES
    )


def tidy(text: str) -> str:
    """Clean, with no space at the ends or doubled."""
    return " ".join(clean(text).split())


def name_key(name: str) -> str:
    """Equal for names that differ only by case or Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", tidy(name)).casefold())


def character_columns(character: str) -> int:
    return 1 if character < "\u0300" else max(0, wcwidth(character))


def columns(text: str) -> int:
    """How wide clean text is on a terminal."""
    return len(text) if text.isascii() else sum(map(character_columns, text))


def cut(text: str, width: int) -> str:
    """The longest start of clean text that fits `width` columns."""
    for index, character in enumerate(text):
        width -= character_columns(character)
        if width < 0:
            return text[:index]
    return text
