"""config.toml: read however an editor saved it, and written back with its comments."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from twinwell_system.files import write_whole

from ..errors import ClientError
from .files import as_text, locked
from .keys import CONTROLS, PRESETS, Bindings
from .pad import DEFAULT_PAD
from .settings import IN_FRAMES, INITIAL, OPTIONS, Settings, frames, from_frames
from .settings_reading import (
    OTHER_NAMES,
    SHORT_NAMES,
    SettingError,
    entries,
    read_settings,
    spelling,
)

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

_DEFAULTS = Settings()
_AS_SWITCH = {"off": False, "hold": True}  # as `initial_turn` and `initial_hold` are written
_MAX_BYTES = 256 * 1024
_NOT_UNICODE = (
    "is not Unicode text, so settings with accents or other scripts are ignored, and it is never "
    "changed; save it as UTF-8"
)
_GARBLED_SETTING = re.compile(r"^[^#\n]*\ufffd.*", re.MULTILINE)  # a garbled comment does no harm


def load(path: Path, defaults: Settings = _DEFAULTS) -> tuple[Settings, list[str]]:
    """The settings and any warnings. A missing file gives the defaults."""
    if not (data := _read(path)):
        return defaults, []  # without the wait for a parser
    try:
        return _settings(path, _parse(path, as_text(data)), defaults)
    except UnicodeError:
        plain = _GARBLED_SETTING.sub("", as_text(data, "replace"))
        settings, warnings = _settings(path, _parse(path, plain), defaults)
        return settings, [f"{path} {_NOT_UNICODE}", *warnings]


def written_in(path: Path) -> set[str]:
    """The settings that the file names, each as `table.name`."""
    return {found for found, _, _ in entries(_parse(path, as_text(_read(path), "replace")))}


def save(path: Path, old: Settings, new: Settings) -> None:
    """Write what changed. The file is read again first, and left alone if that fails."""
    import tomlkit

    try:
        with locked(path):
            text = as_text(_read(path))
            document, newline = _parse(path, text), "\r\n" if "\r\n" in text else "\n"
            _apply(document, _settings(path, document)[0], old, new)
            text = tomlkit.dumps(document)
            _settings(path, _parse(path, text))
            write_whole(path, text.replace("\n", newline).encode())
    except UnicodeDecodeError as error:
        raise ClientError(f"{path} {_NOT_UNICODE}") from error
    except OSError as error:
        raise ClientError(f"cannot save {path}: {error.strerror or error}") from error


def as_toml(settings: Settings) -> str:
    import tomlkit

    tables: dict[str, Any] = {"name": settings.name}
    for name, option in OPTIONS.items():
        value = getattr(settings, name)
        if option.values is INITIAL and value in _AS_SWITCH:
            value = tomlkit.item(_AS_SWITCH[value]).comment(value)
        tables.setdefault(option.table, {})[name] = value
    for name in IN_FRAMES:
        value = getattr(settings, name)
        tables["handling"][name] = tomlkit.item(value).comment(f"{frames(value):g} frames")
    for table, bindings in (("keys", settings.keys), ("pad", settings.pad)):
        tables[table] |= {control: list(bindings[control]) for control in CONTROLS}
    return tomlkit.dumps(tables)


def _settings(
    path: Path, document: "TOMLDocument", defaults: Settings = _DEFAULTS
) -> tuple[Settings, list[str]]:
    try:
        settings, warnings = read_settings(document.unwrap(), defaults)
    except SettingError as error:
        raise ClientError(f"{path}: {error}") from error
    return settings, [f"{path}: {warning}" for warning in warnings]


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        data = b""
    except OSError as error:
        raise ClientError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > _MAX_BYTES:
        raise ClientError(f"{path} is too large to be a settings file")
    return data


def _parse(path: Path, text: str) -> "TOMLDocument":
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    lines = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")
    try:
        return tomlkit.parse(lines.replace("\xa0", " "))  # as pasted from a web page
    except (TOMLKitError, ValueError, RecursionError) as error:
        advice = "put words in straight quotes, and write true and false in lower case"
        raise ClientError(f"{path} is not valid TOML: {error}; {advice}") from error


def _apply(document: "TOMLDocument", stored: Settings, old: Settings, new: Settings) -> None:
    written = {path for path, _, _ in entries(document)}
    if new.name != old.name:
        _put(document, "name", new.name)
    for name, option in OPTIONS.items():
        if (value := getattr(new, name)) != getattr(old, name):
            _put_option(document, f"{option.table}.{name}", value)
    if (new.keys, new.preset) != (old.keys, old.preset):
        preset, keys = _merged_keys(stored, old, new)
        for control in CONTROLS:
            if f"keys.{control}" in written or keys[control] != PRESETS[preset][control]:
                _put(document, f"keys.{control}", list(keys[control]))
    for control in CONTROLS if new.pad != old.pad else ():
        if f"pad.{control}" in written or new.pad[control] != DEFAULT_PAD[control]:
            _put(document, f"pad.{control}", list(new.pad[control]))


def _put_option(document: "TOMLDocument", path: str, value: Any) -> None:
    """Under the name that the file has for it. Any second name goes, or the two would disagree."""
    places = [each for each in entries(document) if OTHER_NAMES.get(each[0], each[0]) == path]
    places.sort(key=lambda each: each[0] in SHORT_NAMES)
    for _, table, key in places[1:]:
        del table[key]
    spelt = places[0][0] if places else path
    _put(document, spelt, _as_written(path.partition(".")[2], spelt, value))


def _as_written(name: str, spelt: str, value: Any) -> object:
    if name in IN_FRAMES:
        count = frames(value, 3)
        if spelt.endswith("_frames"):
            return count
        if value % 1 and from_frames(count) == value:
            return f"{count:g}f"
        return value if spelt.endswith("_ms") else f"{value}ms"
    if OPTIONS[name].values is INITIAL and spelt not in SHORT_NAMES:
        return _AS_SWITCH.get(value, value)
    return "instant" if spelt == "handling.sdf" and not value else value


def _merged_keys(stored: Settings, old: Settings, new: Settings) -> tuple[str, Bindings]:
    """Another client may have changed other controls since we read the file."""
    if new.preset != old.preset:
        return new.preset, new.keys
    changed = {control: keys for control, keys in new.keys.items() if keys != old.keys[control]}
    taken = {key for keys in changed.values() for key in keys}
    merged = {**stored.keys, **changed}
    for control in CONTROLS.keys() - changed.keys():
        if not taken.isdisjoint(merged[control]):
            return new.preset, new.keys  # both chose one key: a mix could leave a control none
    return stored.preset, merged


def _put(document: "TOMLDocument", path: str, value: object) -> None:
    """Set it where the file has it, in any spelling, or else add it to its table."""
    for found, table, key in entries(document):
        if found == path:
            table[key] = value
            return
    name, _, key = path.rpartition(".")
    tables = (each for spelt, each in document.items() if spelling(spelt) == name)
    if not name:
        document[key] = value
    elif (table := next((each for each in tables if isinstance(each, dict)), None)) is not None:
        table[key] = value
    else:
        document[name] = {key: value}
