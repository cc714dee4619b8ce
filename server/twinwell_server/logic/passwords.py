"""Checking passwords, and slowing down guesses."""

import hashlib
import hmac

from ..limits import GUESS_RATE
from .bucket import Buckets
from .member import RefusalError


def digest(secret: bytes) -> bytes:
    return hashlib.sha256(secret).digest()


class Guesses:
    """Checks passwords in constant time. An address that keeps guessing wrong has to wait."""

    def __init__(self) -> None:
        self._wrong = Buckets(*GUESS_RATE)

    def check(self, given: str, expected: str, address: str, now: float, *, of: str) -> None:
        if not expected:
            return
        if not given:
            raise RefusalError("password", f"{of} needs a password")
        bucket = self._wrong.of(address, now)
        if not bucket.take(now):
            raise RefusalError("guesses", "too many wrong passwords; wait a few seconds")
        # A password from the command line need not be valid UTF-8.
        wanted = expected.encode(errors="replace")
        if not hmac.compare_digest(digest(given.encode()), digest(wanted)):
            raise RefusalError("password", f"that is not the password of {of}")
        bucket.give_back()
