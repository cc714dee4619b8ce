"""How a player key is written."""

from collections.abc import Sequence
from hashlib import sha256

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # no letter that can be taken for another
LENGTH = 16  # 80 bits: too many to try even against a stolen database
_LOOK_ALIKES = str.maketrans("OIL", "011")


def make(characters: Sequence[str]) -> str:
    return "-".join("".join(characters[start : start + 4]) for start in range(0, LENGTH, 4))


def parse(text: str) -> str:
    """Accepts any case and separators."""
    characters = [c for c in text[:100].upper().translate(_LOOK_ALIKES) if c.isalnum()]
    if len(characters) != LENGTH or not set(characters) <= set(ALPHABET):
        raise ValueError(f"a player key is {LENGTH} letters and digits, as in 7GQ2-XK4M-0ZTB-9RHC")
    return make(characters)


def digest(key: str) -> bytes:
    """What the server keeps of it."""
    return sha256(parse(key).encode()).digest()


def handle(key_digest: bytes) -> bytes:
    """What names a key to a server that has yet to show that it knows it."""
    return sha256(key_digest).digest()
