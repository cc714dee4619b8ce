"""Finding and reading a file to import, on a computer's own disk."""

import os
import shlex
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ..errors import ClientError
from . import Profile, ttc


def newest_download(profile: Profile) -> Path | None:
    with suppress(OSError):
        paths = profile.downloads().iterdir() if profile.downloads else ()
        exports = (path for path in paths if path.suffix.lower() == ttc.SUFFIX and path.is_file())
        return max(exports, key=lambda path: path.stat().st_mtime, default=None)
    return None


def typed_path(text: str, home: Path | None) -> Path:
    """As it is typed, or as a terminal pastes a file that is dragged onto it."""
    text = text.strip()
    readings = [text, text.strip("\"'")]
    with suppress(ValueError):
        readings += [" ".join(shlex.split(text))] if os.name == "posix" else []
    paths = [_as_path(reading, home) for reading in readings]
    return next(filter(os.path.exists, paths), paths[-1])


def read(path: Path) -> bytes:
    """A file that is too long is cut, but stays too long. Raises ClientError."""
    try:
        if path.exists() and not path.is_file():  # a pipe could keep us waiting for ever
            what = "a folder" if path.is_dir() else "not a file"
            raise ClientError(f"{path} is {what}; give the {ttc.SUFFIX} file that TETR.IO exports")
        with path.open("rb") as file:
            return file.read(ttc.MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        why = error.strerror if isinstance(error, OSError) else error
        raise ClientError(f"cannot read {path!s:.300}: {why}") from error


def _as_path(text: str, home: Path | None) -> Path:
    if text.lower().startswith("file://"):
        with suppress(ValueError):
            text = unquote(urlsplit(text).path)
            return Path(text if os.name == "posix" else text.removeprefix("/"))
    path = Path(text)
    return home.joinpath(*path.parts[1:]) if home and path.parts[:1] == ("~",) else path
