"""Personal bests, kept on this machine."""

import itertools
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..storage import data_folder, locked, write_whole

FORMAT_VERSION = 1


class _Version(msgspec.Struct):
    version: int


class _File(_Version):
    bests: dict[str, int]  # frames or points, by mode


class Outcome(NamedTuple):
    previous: int | None
    improved: bool
    warning: str = ""


class _NewerError(Exception):
    pass


def bests_path() -> Path:
    return data_folder() / "bests.json"


def read_bests() -> dict[str, int]:
    try:
        return _read(bests_path())
    except (OSError, ValueError, msgspec.MsgspecError, _NewerError):
        return {}  # `submit` says why, when it matters


def submit(mode: str, value: int, *, lower_is_better: bool) -> Outcome:
    """Other clients may be saving at the same moment, so the file is read again under a lock."""
    path, warning = bests_path(), ""
    try:
        with locked(path):
            try:
                bests = _read(path)
            except (ValueError, msgspec.MsgspecError):
                bests, warning = (
                    {},
                    f"Your bests file was damaged; it is kept as {_set_aside(path)}",
                )
            previous = bests.get(mode)
            improved = previous is None or (
                value < previous if lower_is_better else value > previous
            )
            if improved:
                data = msgspec.json.encode(_File(FORMAT_VERSION, bests | {mode: value}))
                write_whole(path, msgspec.json.format(data) + b"\n")
            return Outcome(previous, improved, warning)
    except _NewerError:
        return Outcome(None, False, f"Not saved: {path} is from a newer Twinwell")
    except OSError as error:
        return Outcome(None, False, f"Could not save {path}: {error.strerror or error}")


def _read(path: Path) -> dict[str, int]:
    try:
        text = path.read_text("utf-8-sig")
    except FileNotFoundError:
        return {}
    if msgspec.json.decode(text, type=_Version).version > FORMAT_VERSION:
        raise _NewerError
    return msgspec.json.decode(text, type=_File).bests


def _set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))
