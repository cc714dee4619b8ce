"""Turning a canvas into as few bytes as will bring the terminal up to date."""

import unicodedata
from functools import lru_cache

from twinwell_protocol.text import columns

from .canvas import Canvas, Region, Row, Style

# What we draw with. Terminals agree on the width of these, unlike that of emoji.
_OWN = "│─╭╮╰╯▐▌█▀▄░▁▂▃▅▆▇·←→↑↓►◄●○★…×▲▼"
_AS_ASCII = dict(zip(_OWN, '|-++++###"_:__.-=#.<>^v><*o*~x^v', strict=True))
_SAFE = frozenset(_OWN) | {chr(code) for code in range(32, 127)} | {""}
_SYNCHRONIZE_FROM = 1024  # bytes; a shorter frame arrives in one piece anyway

Run = tuple[int, int, str, int | None]  # row, column, text, and the column after it if known


class Painter:
    """It assumes that nothing else writes to the terminal. If anything has, call `forget`."""

    def __init__(self) -> None:
        self.unicode = True
        self.synchronized = False
        self._shown: list[Row] = []
        self._pen: Style | None = None

    def forget(self) -> None:
        self._shown, self._pen = [], None

    def paint(self, canvas: Canvas, changed: Region | None = None) -> str:
        """A caller that knows where all the changes are can save the search for them."""
        if len(self._shown) != canvas.height or len(self._shown[0]) != canvas.width:
            changed = None
            blank: Row = [("\0", Style())] * canvas.width
            self._shown = [blank] * canvas.height
        # A colour costs more bytes than a cursor move, so each is set once for the whole frame.
        runs: dict[Style, list[Run]] = {}
        shown = self._shown
        rows, span = changed or (range(canvas.height), range(canvas.width))
        for y in rows:
            if (row := canvas.rows[y]) != (old := shown[y]):
                self._add_runs(y, row, [x for x in span if row[x] != old[x]], runs)
                shown[y] = row[:]
        out = []
        cursor_y, cursor_x = -1, None
        for style, its_runs in runs.items():
            out.append(_pen_change(self._pen, style))
            self._pen = style
            for y, x, text, end in its_runs:
                if y != cursor_y:
                    out.append(f"\x1b[{y + 1};{x + 1}H")
                elif x != cursor_x:
                    out.append(f"\x1b[{x + 1}G")
                out.append(text)
                cursor_y, cursor_x = y, end
        frame = "".join(out)
        if self.synchronized and len(frame) > _SYNCHRONIZE_FROM:
            return f"\x1b[?2026h{frame}\x1b[?2026l"
        return frame

    def _add_runs(self, y: int, row: Row, changed: list[int], runs: dict[Style, list[Run]]) -> None:
        for x in changed:
            text, style = row[x]
            end: int | None = x + 1
            if not text:
                continue
            if not self.unicode:
                text, end = _ascii(text), x + columns(text)
            elif text not in _SAFE:
                end = None  # place the cursor afresh, however wide the terminal thinks this is
            its_runs = runs.setdefault(style, [])
            if its_runs and its_runs[-1][0] == y and its_runs[-1][3] == x:
                its_runs[-1] = (y, its_runs[-1][1], its_runs[-1][2] + text, end)
            else:
                its_runs.append((y, x, text, end))


@lru_cache(maxsize=1024)
def _ascii(text: str) -> str:
    letter = _AS_ASCII.get(text) or unicodedata.normalize("NFD", text)[0]
    return letter if letter.isascii() else "?" * columns(text)


@lru_cache(maxsize=4096)
def _pen_change(old: Style | None, new: Style) -> str:
    reset = old is None or old.attributes != new.attributes
    before = Style() if old is None or reset else old
    changes = [value for value, was in zip(new, before, strict=True) if value != was]
    return f"\x1b[{';'.join(['0'] * reset + changes)}m" if reset or changes else ""
