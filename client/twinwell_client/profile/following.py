"""The settings that follow a player: which they are, and how ours compare with a server's copy."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from twinwell_protocol.limits import MAX_KEPT_SETTINGS_BYTES

from ..errors import ClientError
from . import settings_file
from .json_file import JsonFile, Versioned
from .keys import PRESETS
from .settings import OPTIONS, Settings
from .settings_reading import read_settings

# The tables of config.toml that follow, by what the player is told they are.
_TABLES = {
    "handling": "handling",
    "keys": "keys",
    "display": "looks",
    "touch": "touch controls",
    "pad": "gamepad buttons",
    "rooms": "usual rules",
}
_OF_ONE_DEVICE = ("key_poll", "win32_input", "colors", "characters", "large_wells", "hide_secrets")
_BINDINGS = ("keys", "pad")  # each is a field of `Settings`, and a table
_TABLE_OF = {name: name for name in _BINDINGS} | {
    name: option.table
    for name, option in OPTIONS.items()
    if option.table in _TABLES and name not in _OF_ONE_DEVICE
}
_DEFAULTS = Settings()


def with_following(settings: Settings, source: Settings) -> Settings:
    """`settings`, with those of `source` that follow a player."""
    return replace(settings, **_changes(settings, source))


def differences(one: Settings, other: Settings) -> str:
    """In the player's words, such as "handling and keys"."""
    tables = {_TABLE_OF[name] for name in _changes(one, other)}
    listed = ", ".join(words for table, words in _TABLES.items() if table in tables)
    return " and ".join(listed.rsplit(", ", 1))


def as_kept(settings: Settings) -> str:
    """JSON in the shape of config.toml, without the defaults."""
    tables: dict[str, dict[str, Any]] = {}
    changes = _changes(replace(_DEFAULTS, keys=PRESETS[settings.preset]), settings)
    for name, value in changes.items():
        tables.setdefault(_TABLE_OF[name], {}).update(value if name in _BINDINGS else {name: value})
    return json.dumps(tables, ensure_ascii=False, separators=(",", ":"), sort_keys=True)


def from_kept(text: str) -> Settings:
    """Raises ClientError. A server may send anything, so it is read as a settings file is."""
    try:
        if len(text.encode()) > MAX_KEPT_SETTINGS_BYTES:
            raise ValueError(f"they are over {MAX_KEPT_SETTINGS_BYTES} bytes")
        if not isinstance(tables := json.loads(text or "{}"), dict):
            raise ValueError("they are not a table")
        return with_following(_DEFAULTS, read_settings(tables, _DEFAULTS)[0])
    except (ValueError, RecursionError) as error:
        raise ClientError(f"the settings kept on the server cannot be used: {error}") from error


def _changes(old: Settings, new: Settings) -> dict[str, Any]:
    values = {name: getattr(new, name) for name in _TABLE_OF}
    return {name: value for name, value in values.items() if value != getattr(old, name)}


class Comparison(NamedTuple):
    own: Settings  # as this device has stored them
    to_keep: str = ""  # for the server, if it lacks something
    offer: Settings | None = None  # the server's, if they are news
    is_fresh: bool = False  # nothing that follows was ever set on this device


class _Settled(Versioned):
    kept: str = ""
    own: str = ""


class Agreement:
    """How the server's copy and ours stood when last settled, which shows which has changed since.

    They differ if the player chose so. Its methods block, and `compare` raises ClientError.
    """

    def __init__(self, identity: Path, config: Path) -> None:
        self._file = JsonFile(identity / "settings.json", "settings note", _Settled(1))
        self._config = config

    def compare(self, kept: str) -> Comparison:
        """`kept` is empty if the server has none."""
        has_file = self._config.exists()  # a tab with none need not wait for the parser
        own = settings_file.load(self._config)[0] if has_file else _DEFAULTS
        if not kept:
            return Comparison(own, as_kept(own) if differences(own, _DEFAULTS) else "")
        theirs, settled = from_kept(kept), _Settled(1)
        with suppress(ClientError):
            settled = self._file.read()
        if kept == settled.kept:
            # Only what was changed here, so that what the player chose not to take stays.
            merged = replace(theirs, **_changes(from_kept(settled.own), own))
            if differences(merged, theirs):
                return Comparison(own, as_kept(merged))
        elif differences(own, theirs):
            written = settings_file.written_in(self._config) if has_file else set()
            is_fresh = not any(map(_follows, written))
            return Comparison(own, offer=theirs, is_fresh=is_fresh)
        self.settle(kept, own)
        return Comparison(own)

    def settle(self, kept: str, own: Settings) -> None:
        self._file.change(lambda _: _Settled(1, kept, as_kept(own)))

    def take(self, kept: str, own: Settings) -> None:
        """Raises ClientError."""
        taken = with_following(own, from_kept(kept))
        settings_file.save(self._config, own, taken)
        self.settle(kept, taken)


def _follows(path: str) -> bool:
    table, _, name = path.partition(".")
    return table in _TABLES and name not in _OF_ONE_DEVICE
