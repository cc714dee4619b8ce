"""Checks on what a player types, made at both ends. Each raises ValueError, saying why."""

from .limits import (
    MAX_NAME_COLUMNS,
    MAX_PASSWORD_CHARACTERS,
    MAX_ROOM_NAME_COLUMNS,
)
from .text import columns, tidy


def player_name(text: str) -> str:
    if not 0 < columns(tidy(text)) <= MAX_NAME_COLUMNS:
        raise ValueError(f"a name is 1 to {MAX_NAME_COLUMNS} columns wide")
    return tidy(text)


def room_name(text: str) -> str:
    name = tidy(text).strip("/ ")  # an address could not say those
    if not 0 < columns(name) <= MAX_ROOM_NAME_COLUMNS:
        raise ValueError(f"a room's name is 1 to {MAX_ROOM_NAME_COLUMNS} columns wide")
    return name


def password(text: str) -> str:
    if len(text) > MAX_PASSWORD_CHARACTERS or any("\ud800" <= c <= "\udfff" for c in text):
        raise ValueError(f"a password is at most {MAX_PASSWORD_CHARACTERS} characters of UTF-8")
    return text
