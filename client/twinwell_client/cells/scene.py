"""What a screen shows, as parts, and the compositor that draws those which have changed."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, compress, count, zip_longest
from operator import ne
from typing import Any, Concatenate, NamedTuple, ParamSpec

from .canvas import Block, Canvas, Row, Style, Window, line_of

P = ParamSpec("P")
_NOTHING = Block(0, 0, (), [], 0, None)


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
    """For what reads state that changes. Its value is all that it drew."""
    draw(canvas := Canvas(*window))
    return part(Canvas.extend, canvas.blocks)


class Picture(NamedTuple):
    """The whole window. A row is never changed, so one that is the same object is the same."""

    rows: Sequence[Row]
    blank: Style

    def __str__(self) -> str:
        return "\n".join("".join(text for text, _ in row).rstrip() for row in self.rows)


class Compositor:
    """It draws the parts that differ from the last scene, and joins the lines that they change."""

    def __init__(self, window: Window, blank: Style) -> None:
        self.window, self.blank = window, blank
        self.parts: Sequence[Part] = ()
        self._drawn: list[list[Block]] = []  # by part
        self._blank_row: Row = [(" ", blank)] * window.width
        self._rows = [self._blank_row] * window.height

    def compose(self, scene: Scene) -> Picture:
        parts = list(scene)
        if parts != self.parts:
            last = zip_longest(parts, self.parts[: len(parts)], self._drawn[: len(parts)])
            drawn = [blocks if new == old else self._draw(new) for new, old, blocks in last]
            self._rows = self._rows[:]
            self._join(drawn)
            self.parts, self._drawn = parts, drawn
        return Picture(self._rows, self.blank)

    def _draw(self, part: Part) -> list[Block]:
        part.draw(canvas := Canvas(*self.window), *part.values)
        return canvas.blocks

    def _join(self, drawn: list[list[Block]]) -> None:
        rows, blocks, stale = self._rows, [*chain(*drawn)], set[int]()
        depth = 0  # of the part's first block
        for before, after in zip_longest(self._drawn, drawn, fillvalue=()):
            if before is not after:
                pairs = zip_longest(before, after, fillvalue=_NOTHING)
                for above, (old, new) in enumerate(pairs, depth + 1):
                    lines = [y for y in _changed_lines(old, new) if 0 <= y < len(rows)]
                    if lines and _can_replace(old, new, blocks[above:]):
                        for y in lines:
                            rows[y] = line_of([new], y, rows[y])
                    else:
                        stale.update(lines)
            depth += len(after)
        for y in stale:
            rows[y] = line_of(blocks, y, self._blank_row)


def _changed_lines(old: Block, new: Block) -> Iterable[int]:
    """Going by rows is what keeps a move cheap: it changes a few of a well's."""
    if (old.x, old.y, len(old.rows), old.only_on) == (new.x, new.y, len(new.rows), new.only_on):
        return compress(count(new.y), map(ne, old.rows, new.rows))
    return chain(range(old.y, old.y + len(old.rows)), range(new.y, new.y + len(new.rows)))


def _can_replace(old: Block, new: Block, above: Iterable[Block]) -> bool:
    """Whether `new` takes just the cells that `old` had, with nothing over them."""
    if (old.x, old.y, old.widths) != (new.x, new.y, new.widths) or old.only_on or new.only_on:
        return False
    left, right, top, bottom = new.x, new.right, new.y, new.y + len(new.rows)
    return not [
        each
        for each in above
        if each.x < right and each.right > left and top - len(each.rows) < each.y < bottom
    ]
