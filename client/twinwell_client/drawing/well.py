"""One well, at any scale. Rows are built as short strings of codes, and cached."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from twinwell_engine import WIDTH, Ending, Well
from twinwell_engine.pieces import GEOMETRIES, Cell, Piece
from twinwell_engine.stack import EMPTY_ROW

from ..cells.canvas import Canvas, Region, Row, Style, cells
from .effects import Effects
from .skins import Skin, skin_of
from .theme import DEAD, EMPTY, GHOSTS, LIT, MARK, MET_MARK, RETRO_FULL, RETRO_STACK, SKY, Theme

ROWS = 22
MINIATURE = 0.5  # a scale: lines of the screen to a row of the well
_FRAMED_ROWS = 20
_DANGER_ROWS = 16
_TO_RETRO = str.maketrans(dict.fromkeys("IOTSZJL", RETRO_STACK))
_TO_DEAD = str.maketrans(dict.fromkeys("IOTSZJLG", DEAD))

Meter = tuple[tuple[int, bool], ...]  # each attack on its way in: its lines, and if it can enter


class _State(NamedTuple):
    """What the inside of a well is drawn from."""

    piece: Piece | None
    stack: list[int]
    sweep: float | None


def pressure(well: Well) -> int:
    """How high the stack will stand once its garbage is in."""
    return well.stack.top + well.garbage.lines


def in_danger(well: Well) -> bool:
    height = max(0, _DANGER_ROWS - 1 - well.garbage.lines)
    return not well.ended and any(well.stack.rows[height:ROWS])


def danger(well: Well) -> int:
    """0 when there is none, and one more for every two rows further."""
    return 1 + max(0, pressure(well) - _DANGER_ROWS) // 2 if in_danger(well) else 0


def well_width(scale: float) -> int:
    """With its frame. A miniature has only the left side."""
    return int(2 * WIDTH * scale) + (1 if scale == MINIATURE else 2)


def well_height(scale: float) -> int:
    """Without its floor."""
    return int((_FRAMED_ROWS if scale == MINIATURE else ROWS) * scale)


class DrawnWell:
    """A well on a canvas, which it can bring up to date.

    The left side of its frame is the meter of incoming garbage. Above a scale of 1, the meter also
    takes the column before `x`. Without `effects` it never flashes.
    """

    def __init__(
        self,
        canvas: Canvas,
        x: int,
        y: int,
        well: Well,
        theme: Theme,
        scale: float,
        effects: Effects | None,
        marks: Sequence[Cell] = (),
    ) -> None:
        self.canvas, self.well, self._marks = canvas, well, marks
        self._theme, self._scale = theme, scale
        self._effects = effects if theme.effects else None
        self.columns = range(x - (scale > 1), x + well_width(scale))
        self.lines = range(y, y + well_height(scale))
        self._x, self._framed = x, skin_of(well.rules).framed_rows
        self._step = 2 if scale % 1 else 1  # rows that make a whole number of lines
        self._rows = range(int(len(self.lines) / scale))
        self._codes: list[str] = []
        self._edges: object = None
        self._inside: _State | None = None
        self.catch_up()

    def catch_up(self) -> Sequence[int]:
        """Draw whatever the passing of time has changed. Returns the lines that it drew."""
        well, effects, lines = self.well, self._effects, []
        pending = () if well.ended else well.garbage.pending
        meter = tuple([(each.lines, each.ready_frame <= well.frame) for each in pending])
        frame = _frame_style(well, self._theme, effects)
        if (frame, meter) != self._edges:
            self._edges, self._inside, self._codes = (frame, meter), None, [""] * ROWS
            self._sides = _sides(self._theme, self._scale, self._framed, frame, meter)
            if self._scale != MINIATURE and self.lines.stop < self.canvas.height:
                floor = "╰" + "─" * (well_width(self._scale) - 2) + "╯"
                self.canvas.text(self._x, self.lines.stop, floor, frame)
                lines.append(self.lines.stop)
        if self._inside != self._state():
            lines += self.update().rows
        return lines

    def update(self) -> Region:
        """Draw again only the rows that have changed: all that a move needs."""
        theme, scale, step, drawn = self._theme, self._scale, self._step, self._codes
        self._codes = codes = _codes(self.well, theme.ghost and scale != MINIATURE)
        if self._marks:
            _outline(codes, self._marks)
        if self._effects and self._effects.lock and self.well.rules.clearing == "instant":
            _flash(codes, self._effects)
        was, self._inside = self._inside, self._state()
        span = self._span_of_move(was, self._inside)
        lines, top, height = [], self.lines.start, len(self.lines)
        changed = {y - y % step for y in self._rows if codes[y] != drawn[y]}
        for y in sorted(changed, reverse=True):
            line = top + height - int((y + step) * scale)
            for row in _lines(codes[y + step - 1], codes[y], theme, scale, y < self._framed):
                if span:
                    self.canvas.put(self._x + 1 + span.start, line, row[span])
                else:
                    left, right = self._sides[line - top]
                    self.canvas.put(self.columns.start, line, left + row + right)
                lines.append(line)
                line += 1
        inner = self._x + 1
        return Region(lines, range(inner + span.start, inner + span.stop) if span else self.columns)

    def _span_of_move(self, old: _State | None, new: _State) -> slice | None:
        """Of a row's characters, those that can differ, if only the piece has changed."""
        if not (old and old.piece and new.piece and old[1:] == new[1:]):
            return None
        before, after, each = old.piece, new.piece, int(2 * self._scale)
        first = min(before.x + before.shape.cells[0][0], after.x + after.shape.cells[0][0])
        last = max(before.x + before.shape.cells[-1][0], after.x + after.shape.cells[-1][0])
        return slice(first * each, (last + 1) * each)

    def _state(self) -> _State:
        well, effects = self.well, self._effects
        sweep = effects.sweep if effects and effects.lock else None
        return _State(well.piece, well.stack.rows[:], sweep)


@lru_cache(maxsize=256)
def piece_rows(
    shapes: str, skin: Skin, kind: str, theme: Theme, scale: float, spent: bool = False
) -> list[Row]:
    """A held or coming piece, centred in four cells."""
    shape = GEOMETRIES[shapes].shapes[kind]
    code = DEAD if spent else skin.piece_colour or kind
    columns = range(shape.cells[0][0], shape.cells[-1][0] + 1)
    margin = cells(" " * int(scale * (4 - len(columns))), theme.text)
    blank = EMPTY if theme.plain and scale == MINIATURE else SKY

    def codes(y: int) -> str:
        return "".join(code if (x, y) in shape.cells else blank for x in columns)

    step = 2 if scale % 1 else 1
    return [
        margin + row
        for y in range(shape.top, shape.bottom - 1, -step)
        for row in _lines(codes(y), codes(y - step + 1), theme, scale, True)
    ]


def _codes(well: Well, ghost: bool) -> list[str]:
    codes, rules, skin = well.stack.kinds[:ROWS], well.rules, skin_of(well.rules)
    if skin.piece_colour:
        codes = [row.translate(_TO_RETRO) if EMPTY in row else RETRO_FULL * WIDTH for row in codes]
    elif well.ended and well.ended.how is not Ending.FINISHED:
        codes = [row.translate(_TO_DEAD) for row in codes]
    if piece := well.piece:
        kind = skin.piece_colour or piece.kind
        # A piece that locks on touching is drawn a row low, so that it is seen to touch first.
        layers = [(int(rules.locking == "touch"), kind)]
        if ghost and rules.ghost:
            layers.insert(0, (well.stack.room_below(piece), GHOSTS[kind]))
        for drop, code in layers:
            for dx, dy in piece.shape.cells:
                _set(codes, piece.x + dx, piece.y + dy - drop, code)
    if not skin.shows_sky:
        codes[_FRAMED_ROWS:] = [EMPTY_ROW] * (ROWS - _FRAMED_ROWS)
    return codes


def _set(codes: list[str], x: int, y: int, code: str) -> None:
    if y < ROWS:
        codes[y] = codes[y][:x] + code + codes[y][x + 1 :]


def _outline(codes: list[str], marks: Sequence[Cell]) -> None:
    for x, y in marks:
        if y < ROWS and codes[y][x] in (EMPTY, *GHOSTS.values()):
            _set(codes, x, y, MARK if codes[y][x] == EMPTY else MET_MARK)


def _flash(codes: list[str], effects: Effects) -> None:
    """It only brightens what is there."""
    assert effects.lock
    gone = effects.sweep * WIDTH / 2  # cleared rows part from the middle
    lit = [x for x in range(WIDTH) if abs(2 * x + 1 - WIDTH) > 2 * gone]
    swept = [(x, y) for y in effects.lock.rows for x in lit]
    for x, y in swept or effects.lock.piece.cells:
        if y < ROWS:
            _set(codes, x, y, LIT.get(codes[y][x], codes[y][x]))


def _frame_style(well: Well, theme: Theme, effects: Effects | None) -> Style:
    if effects and effects.frame_flash:
        return theme.accent if effects.frame_flash == "attack" else theme.warn
    return theme.bad if theme.effects and in_danger(well) else theme.frame


@lru_cache(maxsize=256)
def _sides(
    theme: Theme, scale: float, framed: int, frame: Style, meter: Meter
) -> list[tuple[Row, Row]]:
    """What stands left and right of each line, from the top."""
    height = well_height(scale)
    bar: list[Row] = []
    total = 0
    for lines, ready in meter:
        total, style = min(total + lines, ROWS), theme.bad if ready else theme.warn
        count = int(total * scale + 0.5) - len(bar)
        if scale <= 1:
            bar += [cells("▌" if scale == 1 else "▐", style)] * count
        elif count:  # a gap at the top parts it from the next attack
            bar += [cells("██", style)] * (count - 1) + [cells("▄▄", style)]
    sides = []
    for line in range(height):
        side = cells("│", frame) if line < framed * scale else cells(" ", theme.text)
        left = bar[line] if line < len(bar) else cells(" " * (scale > 1), theme.text) + side
        sides.append((left, [] if scale == MINIATURE else side))
    return sides[::-1]


@lru_cache(maxsize=4096)
def _lines(upper: str, lower: str, theme: Theme, scale: float, framed: bool) -> list[Row]:
    """Two rows that share a line, or at a whole scale one row given twice."""
    if not framed:
        upper, lower = upper.replace(EMPTY, SKY), lower.replace(EMPTY, SKY)
    if scale == MINIATURE:
        return [[theme.half_blocks(*pair)[0] for pair in zip(upper, lower, strict=True)]]
    if scale % 1:
        blocks = [theme.three_lines(*pair) for pair in zip(upper, lower, strict=True)]
        return [[cell for block in blocks for cell in block[line]] for line in range(3)]
    size = int(scale)
    return [[cell for code in lower for cell in theme.block(code, size, n)] for n in range(size)]
