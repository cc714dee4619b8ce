"""What can be clicked. A target rides on its cells, so it goes wherever they are drawn."""

from collections.abc import Callable, Sequence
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


class StepTarget(NamedTuple):
    row: int
    direction: int  # in which to change its value


class KeyTarget(NamedTuple):
    name: str


class ShareTarget(NamedTuple):
    share: float  # of the way along a bar


class MatchTarget(NamedTuple):
    match: int


Target = HintTarget | RowTarget | StepTarget | KeyTarget | ShareTarget | MatchTarget


class _Clickable(Style):
    target: Target


def clickable(row: Row, target: Target) -> Row:
    """Cells that have a target already keep it."""
    styles = {style: _Clickable(*style) for _, style in row}
    for style in styles.values():
        style.target = target
    return [(text, style if type(style) is _Clickable else styles[style]) for text, style in row]


def restyled(row: Row, change: Callable[[Style], Style]) -> Row:
    plain = [(text, change(Style(*style))) for text, style in row]
    for x, (_, old) in enumerate(row):
        if type(old) is _Clickable:
            plain[x : x + 1] = clickable(plain[x : x + 1], old.target)
    return plain


def full_height(rows: Sequence[Row]) -> list[Row]:
    """A target on any of these rows, which are as wide as each other, is on all of them."""
    own = {
        x: its.target for row in rows for x, (_, its) in enumerate(row) if type(its) is _Clickable
    }
    return [
        [clickable([cell], own[x])[0] if x in own else cell for x, cell in enumerate(row)]
        for row in rows
    ]


def target_at(rows: Sequence[Row], x: int, y: int, reach: int = 0) -> Target | None:
    """Or the nearest within `reach` rows. A list's rows are large, so a miss there is meant."""
    near = (
        (2 * abs(down - y) + abs(across - x), style.target)
        for down in range(max(0, y - reach), min(y + reach + 1, len(rows)))
        for across in range(max(0, x - 2 * reach), min(x + 2 * reach + 1, len(rows[down])))
        if type(style := rows[down][across][1]) is _Clickable
        and ((across, down) == (x, y) or not isinstance(style.target, RowTarget | StepTarget))
    )
    return min(near, key=lambda each: each[0], default=(0, None))[1]


@lru_cache(maxsize=512)
def hint_cells(label: str, meaning: str, key_style: Style, meaning_style: Style) -> Row:
    """Each key in the label is its own target, and the words are the last key's."""
    row: Row = []
    for key in label.split():
        row += clickable(cells(f"{key} ", key_style), HintTarget(label, meaning, key))
    last = HintTarget(label, meaning, label.rpartition(" ")[2])
    return row + clickable(cells(meaning, meaning_style), last)
