"""Taking a player's settings from TETR.IO's export, saying what came of it, and undoing it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from twinwell_protocol.counting import listed
from twinwell_system.files import write_whole

from ..cells.keys import label
from ..errors import ClientError
from . import Profile, settings_file, ttc
from .foreign_keys import Fitted, fit_keys
from .keys import CONTROLS, is_plain
from .settings import Settings
from .settings_words import LABELS, value_text

_MOST_LISTED = 16


class Imported(NamedTuple):
    settings: Settings
    report: list[tuple[str, str]]  # each paragraph's heading and text


def imported(name: str, data: bytes, old: Settings, plain_only: bool | None = None) -> Imported:
    """`plain_only` is whether this terminal lacks Shift and its like, if we know.

    Raises ClientError.
    """
    try:
        export = ttc.read_export(data)
        fitted = fit_keys(export.keys, old.keys)
    except ValueError as error:
        raise ClientError(f"{name} {error}".rstrip(".") + ". Nothing was changed.") from error
    changes: dict[str, Any] = {**export.handling, "keys": fitted.keys}
    if export.style == "guideline":
        changes["preset"] = export.style
    handling = (f"{LABELS[x]} {value_text(x, value)}" for x, value in export.handling.items())
    report = [
        ("Handling", ", ".join(handling) or "none in the file, so yours stays"),
        *_about_keys(export.style, fitted, plain_only),
        ("No place here", listed(export.unused, most=_MOST_LISTED)),
    ]
    return Imported(replace(old, **changes), [(x, f"{text}.") for x, text in report if text])


def keep(profile: Profile, old: Settings, new: Settings) -> None:
    """Save them, with a copy of the old ones. Raises ClientError."""
    if new != old:  # or a second import of one file would spoil the copy
        settings_file.save(profile.config, old, new)
        try:
            write_whole(profile.before_import, settings_file.as_toml(old).encode())
        except OSError as error:
            settings_file.save(profile.config, new, old)  # or they would be gone for good
            where = f"{profile.before_import}, to undo the import"
            raise ClientError(f"cannot save {where}: {error.strerror}") from error


def before_import(profile: Profile) -> Settings | None:
    """None if there is nothing to undo. Raises ClientError."""
    path = profile.before_import
    return settings_file.load(path)[0] if settings_file.written_in(path) else None


def undone(settings: Settings, before: Settings) -> Settings:
    """What an import never touches stays as it is now."""
    names = (*ttc.HANDLING.values(), "preset", "keys")
    return replace(settings, **{name: getattr(before, name) for name in names})


def keep_undone(profile: Profile, old: Settings, new: Settings) -> None:
    """Raises ClientError."""
    settings_file.save(profile.config, old, new)
    with suppress(OSError):  # a copy that stays only offers the same settings again
        profile.before_import.unlink()


def _about_keys(style: str, fitted: Fitted, plain_only: bool | None) -> Iterator[tuple[str, str]]:
    if not style:
        yield "Keys", "none were taken, so yours stay"
        return
    is_built_in = style != "custom"
    shown = {
        control: [key for key in keys if not (is_built_in and key.startswith("keypad"))]
        for control, keys in fitted.taken.items()
    }
    keys = ", ".join(f"{CONTROLS[x]} {' '.join(map(_said, its))}" for x, its in shown.items())
    yield f"Keys ({style})", keys + (", and the keypad" if is_built_in else "")
    yield "Keys left out", listed(fitted.refused, most=_MOST_LISTED)
    special = [_said(key) for its in shown.values() for key in its if not is_plain(key)]
    if plain_only is not False:
        heading = "This terminal cannot report" if plain_only else "Some terminals cannot report"
        yield (
            heading,
            listed([*special, "the keypad"] if is_built_in else special, most=_MOST_LISTED),
        )
    added = (f"{CONTROLS[control]} {_said(key)}" for control, key in fitted.added.items())
    yield "Added, so that each has a key in any terminal", ", ".join(added)


def _said(key: str) -> str:
    return label(key) if is_plain(key) else key.replace("_", " ").title()
