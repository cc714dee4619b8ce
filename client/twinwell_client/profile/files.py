"""Handling a stored file, which another client may be using and an editor may have saved."""

import itertools
import json
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LOCK_SECONDS = 5
_IN_TAB = sys.platform == "emscripten"  # where each client has a copy of the files to itself


def as_text(data: bytes, errors: str = "strict") -> str:
    """From UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    return data.decode(json.detect_encoding(data), errors)


def locked(path: Path) -> AbstractContextManager[object]:
    """Keep other clients from changing `path` between our reading and writing it."""
    return nullcontext() if _IN_TAB else _lock(path, _LOCK_SECONDS)


def try_lock(path: Path) -> Callable[[], None] | None:
    """Returns what unlocks it, or None if another client holds it."""
    if _IN_TAB:
        return lambda: None
    lock = _lock(path, 0)
    try:
        lock.acquire()
    except TimeoutError:
        return None
    return lock.release


def set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))


def _lock(path: Path, seconds: float) -> "BaseFileLock":
    from filelock import FileLock  # it brings in asyncio, which screens must do without

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(path.with_name(f".{path.name}.lock"), seconds, thread_local=False)
