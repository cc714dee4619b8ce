"""What logins and seeding need to know of the history, kept in memory so that they never wait.

A *key* is a `name_key`, and an *owner* is the digest of a player's first secret.
"""

from collections.abc import Collection
from dataclasses import dataclass
from random import Random

from twinwell_protocol.player_key import ALPHABET
from twinwell_protocol.results_link import KEY_LENGTH
from twinwell_protocol.text import name_key

FIRST_RATING = 1500


def new_results_key(random: Random) -> str:
    return "".join(random.choice(ALPHABET) for _ in range(KEY_LENGTH)).lower()


@dataclass
class Records:
    owners: dict[str, bytes]  # by key; empty for a name that the operator has released
    names: dict[bytes, str]  # by owner: the one that they have played under most
    ratings: dict[str, int]  # by key
    banned: frozenset[bytes]  # owners, tickets and addresses
    results_key: str = ""  # of the pages for all rooms that are not private

    def holder_of(self, name: str) -> bytes:
        return self.owners.get(name_key(name), b"")

    def has_record(self, name: str) -> bool:
        return name_key(name) in self.owners

    def keys_held_by(self, owner: bytes) -> list[str]:
        return [key for key, holder in self.owners.items() if holder == owner]

    def name_of(self, owner: bytes, wanted: str) -> str:
        """`wanted` if they hold it, and else the name of theirs that has played most."""
        return wanted if self.holder_of(wanted) == owner else self.names.get(owner, "")

    def rating(self, name: str) -> int:
        return self.ratings.get(name_key(name), FIRST_RATING)

    def is_banned(self, marks: Collection[bytes], origin: str) -> bool:
        return bool(self.banned) and not self.banned.isdisjoint([*marks, origin.encode()])

    def hold_if_free(self, name: str, owner: bytes) -> None:
        if owner and not self.holder_of(name):
            self.owners[name_key(name)] = owner
            self.names[owner] = self.names.get(owner) or name

    def forget(self, name: str) -> None:
        owner = self.owners.pop(name_key(name), b"")
        if name_key(self.names.get(owner, "")) == name_key(name):
            self.names[owner] = next(iter(self.keys_held_by(owner)), "")
