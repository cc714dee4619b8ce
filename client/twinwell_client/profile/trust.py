"""Which certificate we trust at one address, and so which identity we show there."""

from pathlib import Path

from ..address import Address
from ..errors import ClientError
from .identity import Identity
from .pins import Pins
from .renewal import Change, Verdict
from .seat_file import SeatFile


class Trust:
    """Its methods block. If the folder cannot be written, nothing is kept, but play goes on.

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
        self.is_certain = expected is not None  # that we trust only the real server
        self.notices: list[str] = []  # for the player
        self.seat = SeatFile()
        self._server, self._pins = address.server, Pins(folder, address, self.notices)
        self._firm, self._pin, self._identify, self._wants_seat = firm, pin, identify, seat
        self._identities = folder / "identities"
        self._certificate = b""

    @property
    def identity(self) -> Identity:
        """Kept by certificate, so that every address of one server knows the same player."""
        return Identity(self._identities / str(self.fingerprint), self.notices)

    def compare(self, found: str) -> Change:
        if (old := self._previous(found)) == found:
            return Change.NONE
        if not self.is_certain:
            return Change.RENEWABLE if self._pins.was_this_hosts(old) else Change.SUSPECT
        if found == self.fingerprint:
            return Change.NAMED if self._pins.was_this_hosts(old) else Change.NONE
        renewable = not self._firm and self._pins.names_this_host(old)
        return Change.RENEWABLE if renewable else Change.SUSPECT

    def settle(self, verdict: Verdict, found: str, certificate: bytes) -> None:
        """Trust this certificate from now on, or raise the error that refuses it."""
        old = self._previous(found)
        if verdict is Verdict.REFUSE:
            raise ClientError(self._complaint(old, found))
        self.fingerprint, self._certificate = found, certificate
        if verdict is Verdict.RENEW:
            self.identity.copy_from(self._identities / old)

    def identify(self, name: str) -> tuple[bytes, bytes]:
        """Our lasting secret, and the token of a seat that an earlier client left."""
        if self._pin and self.fingerprint:
            self._pins.pin(self.fingerprint, self._certificate)
        if not self._identify:
            return b"", b""
        secret = self.identity.secret()
        return secret, self.seat.take(self.identity.folder, name) if self._wants_seat else b""

    def _previous(self, found: str) -> str:
        """The fingerprint that `found` would replace, or itself if there is none."""
        # An invitation names today's certificate, and our identity may be under the pinned one.
        named = found == self.fingerprint and self.is_certain and self._pin and self._identify
        if self.fingerprint and not named:
            return self.fingerprint
        return self._pins.pinned() or found

    def _complaint(self, trusted: str, found: str) -> str:
        if self.is_certain:
            return f"{self._server} has fingerprint {found}, not {trusted}; nothing was sent"
        return (
            f"{self._server} has a new certificate: its fingerprint was {trusted}, now {found}. "
            f"If the host confirms that, accept it with --fingerprint {found}"
        )
