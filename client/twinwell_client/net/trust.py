"""Which servers we trust, and who we are to each: pins, lasting secrets and seats."""

import hashlib
import json
import secrets
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from twinwell_protocol.text import name_key

from ..address import Address
from ..errors import ClientError
from ..storage import data_folder, locked, write_whole

_SECRET_BYTES = 32
_MAX_TOKEN_BYTES = 64
_MAX_SEATS = 1000


class Trust:
    """A folder that cannot be written costs the pin and the record, never the game.

    `expected` is a fingerprint that the user gave. Without `pin` nothing is pinned, and without
    `identify` there is no lasting secret and no seat on disk, as befits a bot.
    """

    def __init__(
        self,
        address: Address,
        expected: str | None = None,
        *,
        pin: bool = True,
        identify: bool = True,
    ) -> None:
        self.fingerprint = expected  # once known, it holds for every reconnection
        self._address = address
        self._given = expected is not None
        self._pin = pin
        self._identify = identify
        self._pins_path = data_folder() / "pins.json"
        self._seat: tuple[Path, BaseFileLock] | None = None

    def check(self, found: str) -> None:
        """Call before anything is sent."""
        server = self._address.server
        trusted = self.fingerprint or self._read_pins().get(server, found)
        if found == trusted:
            self.fingerprint = found
        elif self._given:
            raise ClientError(f"{server} has fingerprint {found}, not {trusted}; nothing was sent")
        else:
            raise ClientError(
                f"{server} has a new certificate: its fingerprint was {trusted}, now {found}. "
                f"If the host confirms that, accept it with --fingerprint {found}"
            )

    def remember_server(self) -> None:
        if not self._pin or not self.fingerprint:
            return
        with suppress(OSError), locked(self._pins_path):
            pins = self._read_pins()
            if pins.get(self._address.server) != self.fingerprint:
                pins[self._address.server] = self.fingerprint
                write_whole(self._pins_path, json.dumps(pins, indent=2).encode() + b"\n")

    def secret(self) -> bytes:
        """Kept by certificate, so that every address of one server knows the same player."""
        if self._identify:
            path = self._folder / "secret"
            with suppress(OSError), locked(path):
                if not path.exists():
                    write_whole(path, secrets.token_bytes(_SECRET_BYTES))
                return path.read_bytes()[:_SECRET_BYTES]
        return b""

    def take_seat(self, name: str) -> bytes:
        """Lock a seat file that no running client holds, and return the token left in it."""
        if self._seat or not self._identify:
            return b""
        stem = hashlib.sha256(name_key(name).encode()).hexdigest()[:12]
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            paths = [self._folder / f"seat-{stem}-{number}" for number in range(_MAX_SEATS)]
            left_behind = set(self._folder.glob(f"seat-{stem}-*"))
            for path in sorted(paths, key=lambda path: path not in left_behind):
                lock = FileLock(path.with_name(f".{path.name}.lock"), 0, thread_local=False)
                with suppress(Timeout):
                    lock.acquire()
                    self._seat = path, lock
                    return path.read_bytes()[:_MAX_TOKEN_BYTES]
        return b""

    def keep_token(self, token: bytes) -> None:
        if self._seat:
            with suppress(OSError):
                write_whole(self._seat[0], token)

    def release_seat(self, *, for_good: bool) -> None:
        if self._seat:
            (path, lock), self._seat = self._seat, None
            with suppress(OSError):
                if for_good:
                    path.unlink()
            lock.release()

    @property
    def _folder(self) -> Path:
        return data_folder() / "identities" / str(self.fingerprint)

    def _read_pins(self) -> dict[str, str]:
        try:
            pins = json.loads(self._pins_path.read_bytes().strip(b" \r\n") or b"{}")
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValueError, RecursionError):
            pins = None
        if not isinstance(pins, dict) or not all(isinstance(pin, str) for pin in pins.values()):
            raise ClientError(
                f"cannot read the pinned servers in {self._pins_path}; fix or delete it"
            )
        return pins
