"""config.toml: read however an editor saved it, and written back with its comments."""

import codecs
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from ..errors import ClientError
from ..storage import locked, write_whole
from .bindings import CONTROLS, PRESETS
from .reading import SettingError, read_settings, spelling
from .values import OPTIONS, Settings

_MAX_BYTES = 256 * 1024
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def load(path: Path) -> tuple[Settings, list[str]]:
    """The settings and any warnings. A missing file gives the defaults."""
    return _settings(path, _document(path)[0])


def save(path: Path, old: Settings, new: Settings) -> None:
    """Write what changed. The file is read again first, and left alone if that fails."""
    try:
        with locked(path):
            document, newline = _document(path)
            _settings(path, document)
            _apply(document, old, new)
            _settings(path, document)
            write_whole(path, tomlkit.dumps(document).replace("\n", newline).encode())
    except OSError as error:
        raise ClientError(f"cannot save {path}: {error.strerror or error}") from error


def as_toml(settings: Settings) -> str:
    tables: dict[str, Any] = {"name": settings.name}
    for name, option in OPTIONS.items():
        tables.setdefault(option.table, {})[name] = getattr(settings, name)
    tables["keys"] |= {control: list(settings.keys[control]) for control in CONTROLS}
    return tomlkit.dumps(tables)


def _settings(path: Path, document: tomlkit.TOMLDocument) -> tuple[Settings, list[str]]:
    try:
        settings, warnings = read_settings(document.unwrap())
    except SettingError as error:
        raise ClientError(f"{path}: {error}") from error
    return settings, [f"{path}: {warning}" for warning in warnings]


def _document(path: Path) -> tuple[tomlkit.TOMLDocument, str]:
    """Also returns the line ending that the file uses."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        data = b""
    except OSError as error:
        raise ClientError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > _MAX_BYTES:
        raise ClientError(f"{path} is too large to be a settings file")
    try:
        text = _decode(data)
        lines = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
        document = tomlkit.parse(lines.replace("\xa0", " "))  # as pasted from a web page
    except UnicodeError as error:
        raise ClientError(f"cannot read {path} as text; save it as UTF-8") from error
    except (TOMLKitError, ValueError, RecursionError) as error:
        advice = "put words in straight quotes, and write true and false in lower case"
        raise ClientError(f"{path} is not valid TOML: {error}; {advice}") from error
    return document, "\r\n" if "\r\n" in text else "\n"


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding).lstrip("\ufeff")
    if b"\0" in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252")  # what Windows editors call ANSI


def _apply(document: tomlkit.TOMLDocument, old: Settings, new: Settings) -> None:
    if new.name != old.name:
        document[_as_written(document, "name")] = new.name
    for name, option in OPTIONS.items():
        if getattr(new, name) != getattr(old, name):
            table = _table(document, option.table)
            table[_as_written(table, name)] = getattr(new, name)
    if (new.keys, new.preset) != (old.keys, old.preset):
        table = _table(document, "keys")
        for control in CONTROLS:
            key = _as_written(table, control)
            if key in table or new.keys[control] != PRESETS[new.preset][control]:
                table[key] = list(new.keys[control])


def _table(document: tomlkit.TOMLDocument, name: str) -> Any:
    key = _as_written(document, name)
    if not isinstance(document.get(key), dict):
        document[key] = tomlkit.table()
    return document[key]


def _as_written(table: Any, name: str) -> str:
    return next((str(key) for key in table if spelling(key) == name), name)
