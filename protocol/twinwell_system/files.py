"""Writing files so that a crash leaves the old one or the new one, never half of either."""

import errno
import os
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

_RETRIES, _RETRY_SECONDS = 50, 0.02


def write_whole(path: Path, data: bytes) -> None:
    """On the disk when this returns. A new file or folder is readable by its owner only."""
    path = path.resolve()  # settings are often a link into a folder of dotfiles
    make_folder(path.parent)
    unfinished = path.with_name(f"{os.urandom(8).hex()}.part")  # `tempfile` is slow to load
    try:
        with open(unfinished, "xb", opener=partial(os.open, mode=0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            unfinished.chmod(path.stat().st_mode)
        _give_to_folders_owner(unfinished)
        _replace(unfinished, path)
    finally:
        unfinished.unlink(missing_ok=True)
    _sync(path.parent)


def make_folder(folder: Path) -> None:
    """With any above it that are missing, so that all outlast a power cut."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for each in missing:
        _sync(each.parent)


def _give_to_folders_owner(path: Path) -> None:
    """A service must be able to read what root has written into its folder."""
    if sys.platform != "win32" and hasattr(os, "geteuid") and os.geteuid() == 0:  # a tab has none
        folder = path.parent.stat()
        with suppress(OSError):  # not every file system has owners
            os.chown(path, folder.st_uid, folder.st_gid)


def _replace(new: Path, old: Path) -> None:
    """Windows refuses while another process has the old one open, as a reader briefly does."""
    for _ in range(_RETRIES if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            new.replace(old)
            return
        time.sleep(_RETRY_SECONDS)
    new.replace(old)


def _sync(folder: Path) -> None:
    """A file's name is part of its folder. Windows cannot open one, and journals names itself."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno != errno.EINVAL:  # some network file systems have no such thing
                raise
        finally:
            os.close(descriptor)
