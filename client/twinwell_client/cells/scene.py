"""What a screen shows, as parts, and the compositor that draws those which have changed."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, compress, count, zip_longest
from operator import itemgetter, ne
from typing import Any, Concatenate, NamedTuple, ParamSpec

from .canvas import Block, Canvas, Row, Style, Window, line_of

P = ParamSpec("P")
_NOTHING = Block(0, 0, (), None)


class Part(NamedTuple):
    """Equal parts look the same. So `draw` may read only `values`, which must never change."""

    draw: Callable[..., object]
    values: tuple[Any, ...]


Scene = Iterable[Part]  # from the bottom up


def part(
    draw: Callable[Concatenate[Canvas, P], object], *values: P.args, **names: P.kwargs
) -> Part:
    assert not names, "values go by position, to be quick to compare"
    return Part(draw, values)


def drawn_now(window: Window, draw: Callable[[Canvas], object]) -> Part:
    """A part from a `draw` that reads changing state: it runs now, and its output is the value."""
    draw(canvas := Canvas(*window))
    return part(Canvas.extend, canvas.blocks)


class Picture(NamedTuple):
    """The whole window. Rows are replaced and never edited, so they compare by identity."""

    rows: Sequence[Row]
    blank: Style

    def __str__(self) -> str:
        return "\n".join("".join(map(itemgetter(0), row)).rstrip() for row in self.rows)


class Compositor:
    """It draws the parts that differ from the last scene, and joins the lines that they change."""

    def __init__(self, window: Window, blank: Style) -> None:
        self.window, self.blank = window, blank
        self.parts: Sequence[Part] = ()
        self._drawn: list[list[Block]] = []  # by part, as are the next two
        self._shapes: dict[int, object] = {}
        self._uncovered: dict[int, bool] = {}  # until any part changes its shape
        self._blank_row: Row = [(" ", blank)] * window.width
        self._rows = [self._blank_row] * window.height

    def compose(self, scene: Scene) -> Picture:
        before, self.parts, drawn = self.parts, list(scene), self._drawn
        stale: set[int] = set()
        self._rows = self._rows[:]
        drawn += [[]] * (len(self.parts) - len(before))
        for index, (old, new) in enumerate(zip_longest(before, self.parts)):
            if old != new:
                canvas = Canvas(*self.window)
                if new:
                    new.draw(canvas, *new.values)
                stale.update(self._replace(index, canvas.blocks))
        del drawn[len(self.parts) :]
        for y in stale:
            self._rows[y] = line_of(chain(*drawn), y, self._blank_row)
        return Picture(self._rows, self.blank)

    def _replace(self, index: int, blocks: list[Block]) -> Iterable[int]:
        """Take in what a part drew. Returns the lines that must be joined again from all parts."""
        before, self._drawn[index], rows = self._drawn[index], blocks, self._rows
        lines = [
            y
            for old, new in zip_longest(before, blocks, fillvalue=_NOTHING)
            for y in _changed_lines(old, new)
            if 0 <= y < len(rows)
        ]
        shape = [(x, y, only_on, *map(len, its)) for x, y, its, only_on in blocks]
        if self._shapes.get(index) != shape:
            self._shapes[index] = shape
            self._uncovered.clear()
            return lines
        if index not in self._uncovered:
            above = [*chain(*self._drawn[index + 1 :])]
            self._uncovered[index] = all(_is_uncovered(each, above) for each in blocks)
        if not self._uncovered[index]:
            return lines
        for y in lines:  # the same cells as before, with nothing over them: the usual move
            rows[y] = line_of(blocks, y, rows[y])
        return ()


def _changed_lines(old: Block, new: Block) -> Iterable[int]:
    if (old.x, old.y, len(old.rows), old.only_on) == (new.x, new.y, len(new.rows), new.only_on):
        return compress(count(new.y), map(ne, old.rows, new.rows))
    return chain(range(old.y, old.y + len(old.rows)), range(new.y, new.y + len(new.rows)))


def _is_uncovered(block: Block, above: list[Block]) -> bool:
    """Whether it can be put straight onto its lines. One with `only_on` needs what is under it."""
    left, top, own, only_on = block
    right, bottom = left + max(map(len, own), default=0), top + len(own)
    return not only_on and not any(
        x < right and top - len(rows) < y < bottom and x + max(map(len, rows)) > left
        for x, y, rows, _ in above
        if rows
    )
