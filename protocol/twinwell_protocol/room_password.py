"""A room's password, as the server keeps it: a slow hash. Written out, that is the room's *pass*,
which opens the room as the password does."""

import hashlib
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode

from .text import name_key, password_key

SALT_BYTES = 16
_PASS = re.compile(r"pass-([A-Za-z0-9_-]{43})")


def salt_for(fingerprint: str, room: str) -> bytes:
    """Both ends can work it out, and a hash that is made for one server is no use on another."""
    return hashlib.sha256(f"{fingerprint}/{name_key(room)}".encode()).digest()[:SALT_BYTES]


def hashed(password: str, salt: bytes) -> bytes:
    """The salt and the hash. It takes a tenth of a second, so keep it off any loop."""
    # Databases of schema 3 hold this first step's result, and are upgraded by the second.
    return strengthened(salt, hashlib.pbkdf2_hmac("sha256", password_key(password), salt, 200))


def strengthened(salt: bytes, quick: bytes) -> bytes:
    return salt + hashlib.scrypt(quick, salt=salt, n=2**15, r=8, p=1, maxmem=2**26, dklen=16)


def as_pass(salted_hash: bytes) -> str:
    return f"pass-{urlsafe_b64encode(salted_hash).decode().rstrip('=')}" if salted_hash else ""


def from_pass(text: str) -> bytes:
    """Empty if the text is no pass."""
    found = _PASS.fullmatch(text)
    return urlsafe_b64decode(f"{found[1]}=") if found else b""
