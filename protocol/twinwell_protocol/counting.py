"""The one way to say how many, and to read it."""

from collections.abc import Sequence


def counted(number: int, noun: str, form: str = "") -> str:
    """`form` is the number's format, such as `,`."""
    plural = noun + ("es" if noun.endswith("ch") else "s")
    return f"{number:{form}} {noun if number == 1 else plural}"


def listed(names: Sequence[str], total: int | None = None, most: int = 3) -> str:
    more = (total or len(names)) - len(names[:most])
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")


def parse_number(text: str, low: int, high: int) -> int:
    if not (text.strip().isdecimal() and len(text) < 20 and low <= int(text) <= high):
        raise ValueError(f"{text!r:.30} is not a number from {low} to {high}")
    return int(text)
