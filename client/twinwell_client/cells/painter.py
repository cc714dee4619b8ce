"""Turning a picture into as few bytes as will bring the terminal up to date."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, count
from operator import is_not

from twinwell_protocol.text import columns

from .canvas import Row, Style

# What we draw with. Terminals agree on the width of these, unlike that of emoji.
_OWN = "│─╭╮╰╯▐▌█▀▄░▁▂▃▅▆▇·←→↑↓►◄●○★…×▲▼"
_AS_ASCII = dict(zip(_OWN, '|-++++###"_:__.-=#.<>^v><*o*~x^v', strict=True))
_SAFE = frozenset(_OWN) | {chr(code) for code in range(32, 127)} | {""}
_SYNCHRONIZE_FROM = 1024  # bytes; a shorter frame arrives in one piece anyway

_INDEX = "\x1bD"  # one row down
_SHORT_MOVE_BYTES = 7
_FEW_STYLES = 4  # as in a move
_UNKNOWN = ("\0", Style())  # a cell that equals no other


_Run = tuple[int, int, str, int | None]  # its row, column and text, and the next column if known


class Painter:
    """It assumes that nothing else writes to the terminal. If anything has, call `forget`."""

    def __init__(self) -> None:
        self.unicode = True
        self.encoding = "ascii"  # without Unicode, other characters show if it has them
        self.synchronized = False
        self._shown: Sequence[Row] = []
        self._pen: Style | None = None
        # Rows with a cluster that a terminal may have drawn as its parts, over the cells after it.
        self._spilt: set[int] = set()

    def forget(self) -> None:
        self._shown, self._pen = [], None

    def paint(self, rows: Sequence[Row]) -> str:
        """It keeps the rows, so they must not be changed afterwards."""
        shown, self._shown, width = self._shown, rows, len(rows[0]) if rows else 0
        if len(shown) != len(rows) or (rows and len(shown[0]) != width):
            shown = [[_UNKNOWN] * width] * len(rows)
        # A colour costs more bytes than a cursor move, so each is set once for the whole frame.
        runs: dict[Style, list[_Run]] = {}
        for y in compress(count(), map(is_not, rows, shown)):
            self._add_runs(y, rows[y], shown[y], runs)
        out = []
        cursor_y, cursor_x = -1, None
        for style in _cheap_order(self._pen, *runs) if len(runs) <= _FEW_STYLES else runs:
            out.append(_pen_change(self._pen, style))
            self._pen = style
            for y, x, text, end in runs[style]:
                # At the right edge, terminals differ on where the cursor is.
                move = None
                if cursor_x is not None and cursor_x < width:
                    move = _short_move(y - cursor_y, x - cursor_x)
                out += f"\x1b[{y + 1};{x + 1}H" if move is None else move, text
                cursor_y, cursor_x = y, end
        frame = "".join(out)
        if self.synchronized and len(frame) > _SYNCHRONIZE_FROM:
            return f"\x1b[?2026h{frame}\x1b[?2026l"
        return frame

    def _add_runs(self, y: int, row: Row, old: Row, runs: dict[Style, list[_Run]]) -> None:
        if y in self._spilt:
            self._spilt.remove(y)
            old = [_UNKNOWN] * len(row)
        pen, start, so_far, end = None, 0, "", None
        # Most cells that are equal are the same object, and C passes over those.
        for x in compress(count(), map(is_not, row, old)):
            text, style = cell = row[x]
            if not text or cell == old[x]:
                continue
            if x != end or style != pen:
                if pen:
                    runs.setdefault(pen, []).append((y, start, so_far, end))
                pen, start, so_far = style, x, ""
            end = x + 1
            if not self.unicode:
                text = _stand_in(text, self.encoding)
                end = x + columns(cell[0]) if text.isascii() else None
            elif text not in _SAFE:
                if len(text) > 1:
                    self._spilt.add(y)
                # However wide the terminal thinks this is: clear its cells, and start afresh after.
                text, end = f"\x1b[{columns(text)}X{text}", None
            so_far += text
        if pen:
            runs.setdefault(pen, []).append((y, start, so_far, end))


@lru_cache(maxsize=1024)
def _stand_in(text: str, encoding: str) -> str:
    if text in _AS_ASCII:
        return _AS_ASCII[text]
    data = text.encode(encoding, "ignore")
    sure_of_width = len(data) == 1 or unicodedata.east_asian_width(text[0]) != "A"
    if sure_of_width and data.decode(encoding) == text:
        return text
    letter = unicodedata.normalize("NFD", text)[0]
    return letter if letter.isascii() else "?" * columns(text)


@lru_cache(maxsize=4096)
def _short_move(down: int, right: int) -> str | None:
    """None if naming the place would be about as short."""

    def steps(count: int, letter: str) -> str:
        return f"\x1b[{count if count > 1 else ''}{letter}" if count else ""

    across = steps(right, "C") if right >= 0 else min("\b" * -right, steps(-right, "D"), key=len)
    move = (_INDEX if down == 1 else steps(abs(down), "B" if down > 0 else "A")) + across
    return move if len(move) <= _SHORT_MOVE_BYTES else None


@lru_cache(maxsize=2048)
def _cheap_order(pen: Style | None, *styles: Style) -> tuple[Style, ...]:
    """Each is the nearest to the one before."""
    if len(styles) < 2:
        return styles
    _, first = min([(len(_pen_change(pen, style)), style) for style in styles])
    return first, *_cheap_order(first, *[style for style in styles if style != first])


@lru_cache(maxsize=4096)
def _pen_change(old: Style | None, new: Style) -> str:
    reset = old is None or old.attributes != new.attributes
    before = Style() if old is None or reset else old
    changes = [value for value, was in zip(new, before, strict=True) if value != was]
    if reset:
        changes.insert(0, "0")
    return f"\x1b[{';'.join(changes)}m" if changes else ""
