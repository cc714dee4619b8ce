"""Where this user's files are kept."""

import sys
from collections.abc import Callable
from pathlib import Path

import platformdirs

_APP = "twinwell"


class NoHomeError(OSError):
    """The user has no home folder, as in a bare container."""


def data_folder() -> Path:
    return _find(platformdirs.user_data_path, "XDG_DATA_HOME")


def config_folder() -> Path:
    return _find(platformdirs.user_config_path, "XDG_CONFIG_HOME")


def home_folder() -> Path:
    try:
        return Path.home()
    except RuntimeError as error:
        raise NoHomeError("there is no home folder; set HOME") from error


def downloads_folder() -> Path:
    try:
        return platformdirs.user_downloads_path()
    except RuntimeError as error:
        raise NoHomeError("there is no home folder; set HOME") from error


def _find(usual: Callable[..., Path], variable: str) -> Path:
    try:
        folder = usual(_APP, appauthor=False).expanduser()
    except RuntimeError as error:
        raise NoHomeError(f"there is no home folder; set HOME or {variable}") from error
    if sys.platform == "darwin" and not folder.exists():
        # platformdirs has come to obey XDG variables on macOS. What it stored before is here.
        earlier = Path.home() / "Library" / "Application Support" / _APP
        if earlier.exists():
            return earlier
    return folder
