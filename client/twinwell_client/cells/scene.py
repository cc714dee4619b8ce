"""What a screen shows, as parts, and the compositor that draws those which have changed."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, compress, count, zip_longest
from operator import ne
from typing import Any, Concatenate, NamedTuple, ParamSpec

from .canvas import Block, Canvas, Row, Style, Window, line_of

P = ParamSpec("P")
_NOTHING = Block(0, 0, ())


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
        self._blocks: list[list[Block]] = []  # what each part drew
        self._blank_row: Row = [(" ", blank)] * window.width
        self._rows = [self._blank_row] * window.height

    def compose(self, scene: Scene) -> Picture:
        before, parts, blocks = self.parts, list(scene), self._blocks
        blocks += [[] for _ in parts[len(before) :]]
        lines: set[int] = set()
        for index, (old, new) in enumerate(zip_longest(before, parts)):
            if new is not old and new != old:
                canvas = Canvas(*self.window)
                if new:
                    new.draw(canvas, *new.values)
                for pair in zip_longest(blocks[index], canvas.blocks, fillvalue=_NOTHING):
                    lines.update(_changed_lines(*pair))
                blocks[index] = canvas.blocks
        self.parts, self._blocks = parts, blocks[: len(parts)]
        if lines:
            self._rows, everything = self._rows[:], [*chain(*blocks)]
            for y in lines:
                if 0 <= y < self.window.height:
                    self._rows[y] = line_of(everything, y, self._blank_row)
        return Picture(self._rows, self.blank)


def _changed_lines(old: Block, new: Block) -> Iterable[int]:
    """Going by rows is what keeps a move cheap: it changes a few of a well's."""
    if (old.x, old.y, len(old.rows), old.only_on) == (new.x, new.y, len(new.rows), new.only_on):
        return compress(count(new.y), map(ne, old.rows, new.rows))
    return chain(range(old.y, old.y + len(old.rows)), range(new.y, new.y + len(new.rows)))
