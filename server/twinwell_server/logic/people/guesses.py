"""The limit on wrong passwords and keys from one address."""

from ...bucket import Bucket, Buckets
from ...errors import RefusalError
from ...limits import GUESS_RATE


def wrong_password(of: str) -> RefusalError:
    return RefusalError("password", f"that is not the password of this {of}")


class Guesses:
    def __init__(self) -> None:
        self._left = Buckets(*GUESS_RATE)

    def check_password(self, given: str, is_right: bool, of: str, origin: str, now: float) -> None:
        if not given:
            raise RefusalError("password", f"this {of} needs a password")
        self.check(is_right, wrong_password(of), origin, now)

    def check(self, is_right: bool, wrong: RefusalError, origin: str, now: float) -> None:
        """An address that is out of guesses is refused even a right one, so it learns nothing."""
        bucket = self.spend("wrong passwords or keys", origin, now)
        if not is_right:
            raise wrong
        bucket.give_back()

    def spend(self, on: str, origin: str, now: float) -> Bucket:
        bucket = self._left.of(origin, now)
        if not bucket.take(now):
            raise RefusalError("guesses", f"too many {on}; wait a few seconds")
        return bucket
