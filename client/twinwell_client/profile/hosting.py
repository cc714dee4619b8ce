"""How the player last chose to host."""

import json
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from twinwell_protocol.limits import DEFAULT_PORT, MAX_PASSWORD_CHARACTERS
from twinwell_system.files import write_whole

from ..errors import ClientError
from .locks import set_aside

_PASSWORD_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


class Hosting(msgspec.Struct, frozen=True):
    version: int = 1
    reach: Literal["computer", "network", "internet"] = "network"
    through: Literal["router", "tunnel"] = "router"
    browsers: bool = True
    password: Annotated[str, msgspec.Meta(max_length=MAX_PASSWORD_CHARACTERS)] = ""
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)] = DEFAULT_PORT

    @property
    def server_flags(self) -> list[str]:
        flags = [f"--port={self.port}", *["--web"] * self.browsers]
        if self.reach == "computer":
            return [*flags, "--host=127.0.0.1"]
        if self.reach == "internet":
            return [*flags, "--share" if self.through == "router" else "--tunnel"]
        return flags


def made_up_password() -> str:
    return "-".join("".join(secrets.choice(_PASSWORD_LETTERS) for _ in range(4)) for _ in range(2))


def load(path: Path) -> Hosting:
    try:
        data = path.read_bytes()
        return msgspec.json.decode(data.decode(json.detect_encoding(data)), type=Hosting)
    except (FileNotFoundError, NotADirectoryError):
        return Hosting()
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        with suppress(OSError):
            path = set_aside(path)
        raise ClientError(f"cannot read how you last hosted, in {path}; choose again") from error


def save(path: Path, hosting: Hosting) -> None:
    try:
        write_whole(path, msgspec.json.encode(hosting))
    except OSError as error:
        raise ClientError(f"cannot save {path}: {error.strerror}") from error
