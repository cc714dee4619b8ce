"""Where the client keeps things, and how it writes them without ever losing any."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

_LOCK_SECONDS = 5


def data_folder() -> Path:
    return platformdirs.user_data_path("twinwell", appauthor=False)


def config_path() -> Path:
    return platformdirs.user_config_path("twinwell", appauthor=False) / "config.toml"


def write_whole(path: Path, data: bytes) -> None:
    """A crash leaves the old file or the new one. A new file is readable by its owner only."""
    path = path.resolve()  # settings are often a link into a folder of dotfiles
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, suffix=".part")
    unfinished = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            unfinished.chmod(path.stat().st_mode)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other clients from changing `path` between our reading and writing it."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock"), _LOCK_SECONDS):
        yield
