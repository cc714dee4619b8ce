"""This user's folders and login name."""

import getpass
import os
from collections.abc import Callable
from pathlib import Path

from twinwell_protocol.limits import MAX_NAME_COLUMNS
from twinwell_protocol.text import cut, tidy
from twinwell_system import folders


def data_folder() -> Path:
    return _or_nowhere(folders.data_folder)


def server_folder() -> Path | None:
    """The data folder of a server that we start, if the environment names one."""
    named = os.environ.get("TWINWELL_DATA_DIR")
    return Path(named).expanduser() if named else None


def config_path() -> Path:
    return _or_nowhere(folders.config_folder) / "config.toml"


def home_folder() -> Path:
    return _or_nowhere(folders.home_folder)


def downloads_folder() -> Path:
    return _or_nowhere(folders.downloads_folder)


def _or_nowhere(find: Callable[[], Path]) -> Path:
    """With no home folder, a path at which every save fails, so that play still goes on."""
    try:
        return find()
    except folders.NoHomeError:
        return Path(os.devnull, "no home folder")


def login_name() -> str:
    try:
        name = getpass.getuser()
    except (KeyError, OSError, ImportError):
        name = ""
    return cut(tidy(name), MAX_NAME_COLUMNS) or "player"
