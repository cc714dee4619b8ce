"""A JSON file with a version, which several clients can change at once without losing data."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from twinwell_system.files import write_whole

from ..errors import ClientError
from .files import as_text, locked, set_aside

_DAMAGE = (ValueError, RecursionError, msgspec.MsgspecError)


class Versioned(msgspec.Struct):
    version: int


Content = TypeVar("Content", bound=Versioned)


class _NewerError(Exception):
    pass


class JsonFile(Generic[Content]):
    """`noun` names what it holds, as "best" does. `empty` has the newest version that we know."""

    def __init__(self, path: Path, noun: str, empty: Content) -> None:
        self._path, self._noun, self._empty = path, noun, empty

    def read(self) -> Content:
        yours = f"your {self._noun}s in {self._path}"
        try:
            return self._read()
        except _NewerError as error:
            raise ClientError(f"{yours} are from a newer Twinwell") from error
        except OSError as error:
            raise ClientError(f"cannot read {yours}: {error.strerror}") from error
        except _DAMAGE as error:
            raise ClientError(
                f"{yours} are damaged; restore the file, or your next {self._noun} sets it aside"
            ) from error

    def change(self, changed: Callable[[Content], Content]) -> tuple[Content | None, str]:
        """Returns what it held before, or None if nothing could be saved, and any warning."""
        path, warning = self._path, ""
        try:
            with locked(path):
                try:
                    old = self._read()
                except _DAMAGE:
                    old, aside = self._empty, set_aside(path)
                    warning = f"Your {self._noun}s file was damaged; it is kept as {aside}"
                if (new := changed(old)) != old:
                    write_whole(path, msgspec.json.format(msgspec.json.encode(new)) + b"\n")
                return old, warning
        except _NewerError:
            return None, f"Not saved: {path} is from a newer Twinwell"
        except OSError as error:
            return None, f"Could not save {path}: {error.strerror or error}"

    def _read(self) -> Content:
        try:
            text = as_text(self._path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return self._empty
        if msgspec.json.decode(text, type=Versioned).version > self._empty.version:
            raise _NewerError
        return msgspec.json.decode(text, type=type(self._empty))
