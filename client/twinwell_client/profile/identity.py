"""Who we are to one server: a lasting secret, and perhaps a player key."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from twinwell_system.files import write_whole

from ..errors import ClientError
from .files import locked, set_aside

_SECRET, _PLAYER_KEY = "secret", "player-key"
_SECRET_BYTES = 32
_ANEW = "so you are a new player here; restore it from a backup, or use your player key"


class Identity(NamedTuple):
    folder: Path
    notices: list[str]  # for the player

    def secret(self) -> bytes:
        path = self.folder / _SECRET
        try:
            known = self.folder.exists()
            with locked(path):
                if path.exists() and not path.read_bytes().strip(b"\0"):
                    self.notices.append(f"your identity in {set_aside(path)} was empty, {_ANEW}")
                elif known and not path.exists():
                    self.notices.append(f"your identity {path} is missing, {_ANEW}")
                if not path.exists():
                    write_whole(path, secrets.token_bytes(_SECRET_BYTES))
                return path.read_bytes()[:_SECRET_BYTES]
        except OSError as error:
            cost = "so your rounds here will not count on the ladder"
            self.notices.append(f"cannot keep your identity in {path} ({error.strerror}), {cost}")
            return b""

    def player_key(self) -> str:
        with suppress(OSError):
            return (self.folder / _PLAYER_KEY).read_text("ascii", "replace")[:100]
        return ""

    def keep_player_key(self, key: str) -> None:
        try:
            write_whole(self.folder / _PLAYER_KEY, key.encode())
        except OSError as error:
            raise ClientError(f"cannot keep your player key {key}: {error.strerror}") from error

    def copy_from(self, old: Path) -> None:
        try:
            for name in (_SECRET, _PLAYER_KEY):
                if (old / name).exists() and not (self.folder / name).exists():
                    write_whole(self.folder / name, (old / name).read_bytes())
        except OSError as error:
            self.notices.append(f"cannot carry your identity over to the new certificate: {error}")
