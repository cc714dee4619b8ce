"""The token that holds our seat, kept so that a client that is started again takes it back."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from twinwell_protocol.text import name_key
from twinwell_system.files import write_whole

from .files import try_lock

_MAX_TOKEN_BYTES = 64
_MAX_SEATS = 1000


class SeatFile:
    """It keeps nothing until it is taken."""

    def __init__(self) -> None:
        self._held: tuple[Path, Callable[[], None]] | None = None  # and what unlocks it

    def take(self, folder: Path, name: str) -> bytes:
        """Lock a file that no running client holds, and return the token left in it."""
        if self._held:
            return b""
        stem = hashlib.sha256(name_key(name).encode()).hexdigest()[:12]
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            left_behind = {path.name for path in folder.iterdir()}
            names = [f"seat-{stem}-{number}" for number in range(_MAX_SEATS)]
            for path in map(folder.joinpath, sorted(names, key=lambda x: x not in left_behind)):
                if unlock := try_lock(path):
                    self._held = path, unlock
                    return path.read_bytes()[:_MAX_TOKEN_BYTES]
        return b""

    def keep(self, token: bytes) -> None:
        if self._held:
            with suppress(OSError):
                write_whole(self._held[0], token)

    def release(self, *, for_good: bool) -> None:
        if self._held:
            (path, unlock), self._held = self._held, None
            with suppress(OSError):
                if for_good:
                    path.unlink()
            unlock()
