"""New devices' claims to names that are held, within limits that keep them from pestering."""

from collections.abc import Iterator
from random import Random

from msgspec.structs import replace

from twinwell_protocol.text import name_key

from ... import limits
from ...bucket import Buckets
from ...errors import RefusalError
from ..ports import PlayersChange
from ..stored import StoredClaim
from .person import Person

_CODES = range(1000, 10_000)


class Claims:
    """Whoever calls a method that returns a change must have it saved."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._claims: dict[str, tuple[StoredClaim, float]] = {}  # by code, with when each ends
        self._from_address = Buckets(*limits.CLAIM_RATE_FROM_ADDRESS)
        self._for_name = Buckets(*limits.CLAIM_RATE_FOR_NAME)

    def __iter__(self) -> Iterator[StoredClaim]:
        """Those that wait for an answer, the oldest first."""
        return (claim for claim, _ in self._claims.values() if not claim.refused)

    def add(self, claim: StoredClaim, since: float) -> None:
        self._claims[claim.code] = claim, since + limits.CLAIM_SECONDS

    def by(self, device: bytes, name: str) -> StoredClaim | None:
        theirs = (claim for claim, _ in self._claims.values() if claim.device == device)
        return next((claim for claim in theirs if name_key(claim.name) == name_key(name)), None)

    def waiting(self, code: str) -> StoredClaim:
        for claim in self:
            if claim.code == code.strip():
                return claim
        raise RefusalError("claim", "no claim with that code is waiting")

    def make(self, person: Person, name: str, now: float) -> PlayersChange:
        from_address = self._from_address.of(person.origin, now)
        if not (from_address.take(now) and self._for_name.of(name_key(name), now).take(now)):
            raise RefusalError(
                "rate", "there have been too many claims; use your player key, or wait"
            )
        rivals = [claim for claim in self if name_key(claim.name) == name_key(name)]
        pushed_out = rivals[:1] if len(rivals) >= limits.CLAIMS_PER_NAME else []
        if len(self._claims) - len(pushed_out) >= limits.MAX_CLAIMS:
            pushed_out.append(next(iter(self._claims.values()))[0])
        code = self._random.choice([each for each in map(str, _CODES) if each not in self._claims])
        self.add(claim := StoredClaim(code, person.device, name, person.record_name), now)
        return PlayersChange(claims=[claim], closed_claims=self.close(pushed_out))

    def refuse(self, claim: StoredClaim, now: float) -> PlayersChange:
        self.add(refused := replace(claim, refused=True), now)
        return PlayersChange(claims=[refused])

    def close(self, claims: list[StoredClaim]) -> list[StoredClaim]:
        for claim in claims:
            del self._claims[claim.code]
        return claims

    def expire(self, now: float) -> list[StoredClaim]:
        return self.close([claim for claim, until in self._claims.values() if now >= until])
