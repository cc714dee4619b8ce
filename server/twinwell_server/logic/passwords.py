"""Checking passwords, and slowing down guesses."""

import hashlib
import hmac

from ..limits import GUESS_RATE
from .bucket import Bucket
from .member import RefusalError


def digest(secret: bytes) -> bytes:
    return hashlib.sha256(secret).digest()


class Guesses:
    """Checks passwords in constant time. An address that keeps guessing wrong has to wait."""

    def __init__(self) -> None:
        self._wrong: dict[str, Bucket] = {}

    def check(self, given: str, expected: str, address: str, now: float, *, of: str) -> None:
        if not expected:
            return
        if not given:
            raise RefusalError("password", f"{of} needs a password")
        bucket = self._wrong.setdefault(address, Bucket(*GUESS_RATE))
        if not bucket.take(now):
            raise RefusalError("guesses", "too many wrong passwords; wait a few seconds")
        if not hmac.compare_digest(digest(given.encode()), digest(expected.encode())):
            raise RefusalError("password", f"that is not the password of {of}")
        bucket.give_back()

    def forget_old(self, now: float) -> None:
        self._wrong = {who: bucket for who, bucket in self._wrong.items() if not bucket.full(now)}
