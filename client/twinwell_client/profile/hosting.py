"""How the player last chose to host. The password is kept with the server, and only there."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from twinwell_protocol.limits import DEFAULT_PORT, MAX_PASSWORD_CHARACTERS
from twinwell_system import server_password
from twinwell_system.files import write_whole
from twinwell_system.server_password import ServerPassword

from ..errors import ClientError
from . import Profile
from .files import as_text, set_aside


class Hosting(msgspec.Struct, frozen=True):
    version: int = 1
    reach: Literal["computer", "network", "internet"] = "network"
    through: Literal["router", "tunnel"] = "router"
    browsers: bool = True
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)] = DEFAULT_PORT

    @property
    def server_flags(self) -> list[str]:
        flags = [f"--port={self.port}", "--web"] if self.browsers else [f"--port={self.port}"]
        if self.reach == "computer":
            return [*flags, "--host=127.0.0.1"]
        if self.reach == "internet":
            return [*flags, "--share" if self.through == "router" else "--tunnel"]
        return flags


class _Stored(Hosting, frozen=True):
    # A file of 0.2.0 has it. `load` moves it to the server's folder.
    password: Annotated[str, msgspec.Meta(max_length=MAX_PASSWORD_CHARACTERS)] = ""


def load(profile: Profile) -> tuple[Hosting, ServerPassword | None]:
    stored = _read(profile.hosting)
    hosting = Hosting(stored.version, stored.reach, stored.through, stored.browsers, stored.port)
    if stored.password.strip():
        save(profile, hosting, ServerPassword(stored.password, chosen=True))
    with suppress(OSError, ValueError):  # the server says what is wrong with it
        return hosting, server_password.read(profile.server)
    return hosting, None


def save(profile: Profile, hosting: Hosting, password: ServerPassword | None) -> None:
    """With None, the server's password stays as it is."""
    try:
        if password:
            server_password.write(profile.server, password)
        write_whole(profile.hosting, msgspec.json.encode(hosting))
    except OSError as error:
        raise ClientError(
            f"cannot save how you host in {profile.folder}: {error.strerror}"
        ) from error


def _read(path: Path) -> _Stored:
    try:
        return msgspec.json.decode(as_text(path.read_bytes()), type=_Stored)
    except (FileNotFoundError, NotADirectoryError):
        return _Stored()
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        with suppress(OSError):
            path = set_aside(path)
        raise ClientError(f"cannot read how you last hosted, in {path}; choose again") from error
