"""What each page of a fumen says, without playing it.

The library that writes our fumens plays the pages as it reads them, and fails at much that the
editor saves: garbage that rises, a piece over other blocks, a quiz that runs out.
"""

import string
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from twinwell_engine import WIDTH
from twinwell_engine.stack import EMPTY, GARBAGE

HEIGHTS = {"115": 23, "110": 21}  # by version, without the row of garbage under the floor

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_CELLS = f"{EMPTY}ILOZTJS{GARBAGE}"
_NO_CHANGE = 8
_HAS_COMMENT, _DOES_NOT_LOCK = 8, 16  # among a page's flags
_COMMENT_BASE = 96  # ASCII from the space on


class Page(NamedTuple):
    changes: list[int]  # to each cell, from the top left
    placed: str  # the piece that it locks, if any
    comment: str
    end: int | None  # the digits read so far, unless it has promised more pages

    @property
    def rows(self) -> tuple[str, ...] | None:
        """Of a first page, which changes an empty field. Bottom first, or None if it cannot be."""
        if not all(0 <= change < len(_CELLS) for change in self.changes):
            return None
        cells = "".join(_CELLS[change] for change in self.changes[:-WIDTH])
        return tuple(cells[at : at + WIDTH] for at in reversed(range(0, len(cells), WIDTH)))


def read_pages(digits: str, height: int) -> Iterator[Page]:
    """Stops at the first that is damaged or cut short."""
    reader, cells = _Reader(digits), (height + 1) * WIDTH
    unchanged, promised = [0] * cells, 0
    try:
        while True:
            if promised:
                changes, promised = unchanged, promised - 1
            elif (changes := reader.changes(cells)) == unchanged:
                promised = reader.number(1)
            flags, move = divmod(reader.number(3), 8 * 4 * cells)  # a piece, a turn and a place
            placed = "" if flags & _DOES_NOT_LOCK else _CELLS[move % 8].strip(EMPTY)
            comment = reader.comment() if flags & _HAS_COMMENT else ""
            yield Page(changes, placed, comment, None if promised else reader.at)
    except ValueError:
        return


class _Reader:
    def __init__(self, digits: str) -> None:
        self._digits, self.at = digits, 0

    def number(self, length: int) -> int:
        digits, self.at = self._digits[self.at : self.at + length], self.at + length
        if len(digits) < length:
            raise ValueError("cut short")
        return sum(_DIGITS.index(digit) << 6 * place for place, digit in enumerate(digits))

    def changes(self, cells: int) -> list[int]:
        changes: list[int] = []
        while len(changes) < cells:
            change, more = divmod(self.number(2), cells)
            changes += [change - _NO_CHANGE] * (1 + more)
        if len(changes) > cells:
            raise ValueError("a run past the last cell")
        return changes

    def comment(self) -> str:
        length = self.number(2)
        fours = [self.number(5) for _ in range(0, length, 4)]
        codes = (four // _COMMENT_BASE**n % _COMMENT_BASE for four in fours for n in range(4))
        return unquote("".join(chr(ord(" ") + code) for code in codes)[:length])
