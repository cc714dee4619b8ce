"""How a certificate is named to people."""

import hashlib

DIGITS = 32  # 128 bits of SHA-256: far past forging, and short enough for one line


def fingerprint(certificate_der: bytes) -> str:
    return _grouped(hashlib.sha256(certificate_der).hexdigest())


def parse_fingerprint(text: str) -> str:
    """Accepts any case and separators, and the whole SHA-256 as other tools print it."""
    digits = "".join(c for c in text.lower().removeprefix("sha256") if c not in " :-")
    if len(digits) not in (DIGITS, 64) or not set(digits) <= set("0123456789abcdef"):
        raise ValueError(f"a fingerprint is {DIGITS} hexadecimal digits, as the server prints it")
    return _grouped(digits)


def _grouped(digits: str) -> str:
    return "-".join(digits[start : start + 8] for start in range(0, DIGITS, 8))
