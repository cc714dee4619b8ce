"""The words for a good move. The more it sends, the larger they are, as far as there is room."""

from collections.abc import Iterator
from functools import lru_cache

from ..cells.canvas import Row, cells, fit
from .effects import CallOut
from .lettering import large, medium
from .theme import Theme

_GOOD, _BIG, _HUGE = 2, 4, 7  # lines of attack
_ROOMY_HEIGHT = 10  # as beside a large well; with less, large words would crowd the keys


@lru_cache(maxsize=64)
def call_out_rows(call: CallOut, theme: Theme, width: int, height: int) -> list[Row]:
    for rows in _forms(call, theme, roomy=height >= _ROOMY_HEIGHT):
        if len(rows) <= height and all(len(row) <= width for row in rows):
            return rows
    return [fit(row, width, "") for row in rows[:height]]


def call_out_line(call: CallOut, theme: Theme, width: int) -> Row:
    """All in one row."""
    row = [cell for words, kind in call.lines for cell in cells(f" {words} ", theme.filled(kind))]
    sent = cells(f" ► {call.attack}", theme.pieces["L"]) if call.attack else []
    return fit(row, width - len(sent)) + sent


def _forms(call: CallOut, theme: Theme, *, roomy: bool) -> Iterator[list[Row]]:
    """The largest first."""
    plain = [cells(words, theme.pieces[kind]) for words, kind in call.lines]
    bars = [cells(f" {words} ", theme.filled(kind)) for words, kind in call.lines]
    sent = [cells(f"► {call.attack}", theme.pieces["L"])] if call.attack else []
    if call.attack >= _BIG:
        number = f"+{call.attack}"
        numbers = [medium(number, theme.pieces["L"], theme)] if theme.unicode else [sent]
        if call.attack >= _HUGE:
            numbers.insert(0, large(str(call.attack), "L" * len(str(call.attack)), theme))
        for words in (*(_with_headline(call, bars, theme) if roomy else ()), bars, plain):
            for rows in numbers:
                yield [*words, [], *rows]
                yield [*words, *rows]
    if call.attack >= _GOOD:
        yield bars + sent
    yield plain + sent


def _with_headline(call: CallOut, bars: list[Row], theme: Theme) -> Iterator[list[Row]]:
    words, kind = call.headline
    if words and theme.unicode:
        rest = [bar for bar, line in zip(bars, call.lines, strict=True) if line != call.headline]
        for parts in ([words], words.replace("-", " ").split()):
            yield [row for part in parts for row in medium(part, theme.pieces[kind], theme)] + rest
