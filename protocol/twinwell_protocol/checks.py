"""Checks on what a player types, made at both ends. Each raises ValueError, saying why."""

from .limits import (
    CHARACTERS_PER_COLUMN,
    MAX_CHAT_CHARACTERS,
    MAX_NAME_COLUMNS,
    MAX_PASSWORD_CHARACTERS,
    MAX_ROOM_NAME_COLUMNS,
)
from .text import bare, character_columns, columns, tidy

_MAX_UNCLEANED_CHARACTERS = 2 * MAX_CHAT_CHARACTERS  # longer text is not worth cleaning


def player_name(text: str) -> str:
    return _name(text, "a name", MAX_NAME_COLUMNS)


def room_name(text: str) -> str:
    # A link would lose a slash or a space at its end.
    return _name(text, "a room's name", MAX_ROOM_NAME_COLUMNS, not_at_the_ends="/ ")


def options_name(text: str) -> str:
    return _name(text, "the name of saved options", MAX_ROOM_NAME_COLUMNS)


def chat_line(text: str) -> str:
    if len(text) > _MAX_UNCLEANED_CHARACTERS or len(line := tidy(text)) > MAX_CHAT_CHARACTERS:
        raise ValueError(f"a line is at most {MAX_CHAT_CHARACTERS} characters")
    return line


def password(text: str) -> str:
    if len(text) > MAX_PASSWORD_CHARACTERS or any("\ud800" <= c <= "\udfff" for c in text):
        raise ValueError(f"a password is at most {MAX_PASSWORD_CHARACTERS} characters of UTF-8")
    return text


def _name(text: str, what: str, most: int, not_at_the_ends: str = " ") -> str:
    if len(text) <= _MAX_UNCLEANED_CHARACTERS:
        name = tidy(text).strip(not_at_the_ends)
        if len(name) <= most * CHARACTERS_PER_COLUMN:
            # Vowel signs are not counted against a name, or some that players hold would not fit.
            letters = sum(map(character_columns, bare(name)))
            if letters and min(letters, columns(name)) <= most:
                return name
    raise ValueError(f"{what} is 1 to {most} columns wide")
