"""Personal bests, kept on this machine."""

from pathlib import Path
from typing import NamedTuple

from .json_file import JsonFile, Versioned

FORMAT_VERSION = 1


class _File(Versioned):
    bests: dict[str, int]  # frames or points, by mode


class Outcome(NamedTuple):
    previous: int | None
    improved: bool
    warning: str = ""


def read_bests(path: Path) -> dict[str, int]:
    return _file(path).read().bests


def submit(path: Path, mode: str, value: int, *, lower_is_better: bool) -> Outcome:
    def improves(old: _File) -> bool:
        best = old.bests.get(mode)
        return best is None or (value < best if lower_is_better else value > best)

    old, warning = _file(path).change(
        lambda old: _File(FORMAT_VERSION, old.bests | {mode: value}) if improves(old) else old
    )
    if old is None:
        return Outcome(None, False, warning)
    return Outcome(old.bests.get(mode), improves(old), warning)


def _file(path: Path) -> JsonFile[_File]:
    return JsonFile(path, "best", _File(FORMAT_VERSION, {}))
