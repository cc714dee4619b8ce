"""What can be clicked. A target rides on its cells, so it goes wherever they are drawn."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..cells.canvas import Row, Style, cells


class HintTarget(NamedTuple):
    label: str
    meaning: str
    key: str  # the label of one of its keys


class RowTarget(NamedTuple):
    row: int
    chosen: int


class KeyTarget(NamedTuple):
    name: str


class ShareTarget(NamedTuple):
    share: float  # of the way along a bar


class MatchTarget(NamedTuple):
    match: int


Target = HintTarget | RowTarget | KeyTarget | ShareTarget | MatchTarget


class _Clickable(Style):
    target: Target


def clickable(row: Row, target: Target) -> Row:
    """Cells that have a target already keep it."""
    styles = {style: _Clickable(*style) for _, style in row}
    for style in styles.values():
        style.target = target
    return [(text, style if type(style) is _Clickable else styles[style]) for text, style in row]


def restyled(row: Row, style: Style) -> Row:
    plain = [(text, style) for text, _ in row]
    for x, (_, old) in enumerate(row):
        if type(old) is _Clickable:
            plain[x : x + 1] = clickable(plain[x : x + 1], old.target)
    return plain


def target_at(rows: Sequence[Row], x: int, y: int) -> Target | None:
    inside = 0 <= y < len(rows) and 0 <= x < len(rows[y])
    return getattr(rows[y][x][1], "target", None) if inside else None


@lru_cache(maxsize=512)
def hint_cells(label: str, meaning: str, key_style: Style, meaning_style: Style) -> Row:
    """Each key in the label is its own target, and the words are the last key's."""
    row: Row = []
    for key in label.split():
        row += clickable(cells(f"{key} ", key_style), HintTarget(label, meaning, key))
    last = HintTarget(label, meaning, label.rpartition(" ")[2])
    return row + clickable(cells(meaning, meaning_style), last)
