"""The password in a server's data folder. The server reads it, and "Host a game" may set it."""

import json
import secrets
from pathlib import Path

import msgspec

from .files import write_whole

FILE_NAME = "password.json"
_CONSONANTS, _VOWELS = "bdfghjklmnprstvz", "aiou"
_WORD = (_CONSONANTS, _VOWELS, _CONSONANTS, _VOWELS, _CONSONANTS)  # 16 bits that can be said
_WORDS = 4


class ServerPassword(msgspec.Struct, frozen=True):
    text: str
    chosen: bool = False  # by the host, so that friends on their network need it too


def made_up() -> ServerPassword:
    return ServerPassword("-".join("".join(map(secrets.choice, _WORD)) for _ in range(_WORDS)))


def read(folder: Path) -> ServerPassword | None:
    """Raises OSError, or ValueError if the file is damaged."""
    try:
        stored = msgspec.convert(json.loads((folder / FILE_NAME).read_bytes()), ServerPassword)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (msgspec.MsgspecError, RecursionError) as error:
        raise ValueError(str(error)) from error
    if not stored.text.strip():
        raise ValueError("it holds no password")
    return stored


def write(folder: Path, password: ServerPassword) -> None:
    write_whole(folder / FILE_NAME, msgspec.json.encode(password) + b"\n")
