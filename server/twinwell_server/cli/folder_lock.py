"""A lock on the data folder, since two servers would overwrite each other's rooms."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from twinwell_system.files import make_folder

from ..errors import StartupError

_FILE_NAME = "server.lock"


class FolderInUseError(StartupError):
    pass


@contextmanager
def owning(folder: Path, wait_seconds: float) -> Iterator[None]:
    """The system lets go of it however the process ends."""
    lock = FileLock(path := folder / _FILE_NAME, wait_seconds)
    try:
        make_folder(folder)
        is_first = not path.exists()
        lock.acquire()
    except Timeout:
        advice = "stop it, or give this one another --data-dir"
        raise FolderInUseError(f"another server is using {folder}; {advice}") from None
    except OSError as error:
        raise StartupError(
            f"cannot write to {folder}: {error.strerror}; check --data-dir"
        ) from error
    try:
        yield
    except StartupError:
        if is_first:
            with suppress(OSError):
                path.unlink()  # a folder that we refuse is left as it was
        raise
    finally:
        lock.release()


def is_owned(folder: Path) -> bool:
    """Whether a server is running on it. Unlike `owning`, it writes nothing."""
    try:
        with (folder / _FILE_NAME).open("rb", buffering=0) as file:
            if sys.platform == "win32":
                file.read(1)  # Windows lets nobody read what is locked
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError | PermissionError)
    return False
