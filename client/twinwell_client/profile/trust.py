"""Which servers we trust, and who we are to each: pins, lasting secrets and seats."""

import hashlib
import json
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from twinwell_protocol.text import name_key
from twinwell_system.files import write_whole

from ..address import Address
from ..errors import ClientError
from .locks import locked, set_aside, try_lock
from .renewal import names_host

_SECRET_BYTES = 32
_MAX_TOKEN_BYTES = 64
_PLAYER_KEY = "player-key"
_MAX_SEATS = 1000
_ANEW = "so you are a new player here; restore it from a backup, or use your player key"


class Trust:
    """A folder that cannot be written costs the pin and the record, never the game.

    `expected` is a fingerprint that the user gave: if `firm`, not even a renewal will do. Without
    `pin` nothing is pinned, and without `identify` there is no lasting secret, as befits a bot.
    """

    def __init__(
        self,
        folder: Path,
        address: Address,
        expected: str | None = None,
        *,
        firm: bool = True,
        pin: bool = True,
        identify: bool = True,
        seat: bool = True,
    ) -> None:
        self.fingerprint = expected  # once known, it holds for every reconnection
        self.notices: list[str] = []  # for the player
        self._address = address
        self.is_certain = expected is not None
        self._firm, self._pin, self._wants_seat = firm, pin, seat and identify
        self._certificate = b""
        self._asked_authorities = False
        self._certificates = folder / "certificates"
        self._identify = identify
        self._pins_path = folder / "pins.json"
        self._identities = folder / "identities"
        self._seat: tuple[Path, Callable[[], None]] | None = None

    def check(self, found: str, certificate: bytes, *, vouched: bool) -> None:
        """Call before anything is sent."""
        server = self._address.server
        trusted = self.fingerprint or self._read_pins().get(server, found)
        if found != trusted:
            renewable = self._may_be_renewed(trusted)
            if not (renewable and vouched):
                raise ClientError(self._complaint(trusted, found), "unvouched" * renewable)
            self._carry_identity(trusted, found)
        elif self.is_certain and (old := self._renewed_from(found)):
            if vouched:
                self._carry_identity(old, found)
            elif not self._asked_authorities:
                self._asked_authorities = True
                raise ClientError(f"{server} may have renewed its certificate", "renewed")
        self.fingerprint, self._certificate = found, certificate

    def identify(self, name: str) -> tuple[bytes, bytes]:
        self._remember_server()
        return self._secret(), self._take_seat(name)

    def player_key(self) -> str:
        with suppress(OSError):
            return (self._folder / _PLAYER_KEY).read_text("ascii", "replace")[:100]
        return ""

    def keep_player_key(self, key: str) -> None:
        try:
            write_whole(self._folder / _PLAYER_KEY, key.encode())
        except OSError as error:
            raise ClientError(f"cannot keep your player key {key}: {error.strerror}") from error

    def _complaint(self, trusted: str, found: str) -> str:
        server = self._address.server
        if self.is_certain:
            return f"{server} has fingerprint {found}, not {trusted}; nothing was sent"
        return (
            f"{server} has a new certificate: its fingerprint was {trusted}, now {found}. "
            f"If the host confirms that, accept it with --fingerprint {found}"
        )

    def _may_be_renewed(self, old: str) -> bool:
        if self.is_certain:
            return not self._firm and self._names_this_host(old)
        return self._was_this_hosts(old)

    def _renewed_from(self, given: str) -> str | None:
        """An invitation names today's certificate, and our identity may be under the last one."""
        if not (self._pin and self._identify):
            return None
        old = self._read_pins().get(self._address.server, given)
        return old if old != given and self._was_this_hosts(old) else None

    def _was_this_hosts(self, old: str) -> bool:
        """A tunnel or a relay can show a valid certificate for its own name, with our server's
        behind it until then. So the old one must have been this host's too."""
        known_at = {
            server.rpartition(":")[0].strip("[]")
            for server, pin in self._read_pins().items()
            if pin == old
        }
        only_here = not self._address.scheme and known_at == {self._address.host}
        return self._names_this_host(old) or only_here

    def _names_this_host(self, fingerprint: str) -> bool:
        with suppress(OSError):
            return names_host((self._certificates / fingerprint).read_bytes(), self._address.host)
        return False

    def _carry_identity(self, old: str, new: str) -> None:
        try:
            for name in ("secret", _PLAYER_KEY):
                source, target = self._identities / old / name, self._identities / new / name
                if source.exists() and not target.exists():
                    write_whole(target, source.read_bytes())
        except OSError as error:
            self.notices.append(f"cannot carry your identity over to the new certificate: {error}")

    def _remember_server(self) -> None:
        if not self._pin or not self.fingerprint:
            return
        with suppress(OSError), locked(self._pins_path):
            pins = self._read_pins()
            if not pins and self._pins_path.exists():
                self.notices.append(
                    f"no pins are left in {self._pins_path}; each server is trusted anew"
                )
            if pins.get(self._address.server) != self.fingerprint:
                pins[self._address.server] = self.fingerprint
                write_whole(self._pins_path, json.dumps(pins, indent=2).encode() + b"\n")
            path = self._certificates / self.fingerprint
            if self._certificate and not (path.exists() and path.read_bytes() == self._certificate):
                write_whole(path, self._certificate)

    def _secret(self) -> bytes:
        """Kept by certificate, so that every address of one server knows the same player."""
        if not self._identify:
            return b""
        path = self._folder / "secret"
        try:
            known = self._folder.exists()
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

    def _take_seat(self, name: str) -> bytes:
        """Lock a seat file that no running client holds, and return the token left in it."""
        if self._seat or not self._wants_seat:
            return b""
        stem = hashlib.sha256(name_key(name).encode()).hexdigest()[:12]
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            paths = [self._folder / f"seat-{stem}-{number}" for number in range(_MAX_SEATS)]
            left_behind = set(self._folder.glob(f"seat-{stem}-*"))
            for path in sorted(paths, key=lambda path: path not in left_behind):
                if unlock := try_lock(path):
                    self._seat = path, unlock
                    return path.read_bytes()[:_MAX_TOKEN_BYTES]
        return b""

    def keep_token(self, token: bytes) -> None:
        if self._seat:
            with suppress(OSError):
                write_whole(self._seat[0], token)

    def release_seat(self, *, for_good: bool) -> None:
        if self._seat:
            (path, unlock), self._seat = self._seat, None
            with suppress(OSError):
                if for_good:
                    path.unlink()
            unlock()

    @property
    def _folder(self) -> Path:
        return self._identities / str(self.fingerprint)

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
