"""One well, at full size or in miniature. Rows are built as short strings of codes, and cached."""

from functools import lru_cache

from twinwell_engine import WIDTH, Ending, Well
from twinwell_engine.pieces import GEOMETRIES
from twinwell_engine.stack import EMPTY_ROW

from ..terminal.canvas import Canvas, Region, Row, Style, cells
from .effects import Effects
from .theme import DEAD, EMPTY, FLASH, GHOSTS, RETRO_FULL, RETRO_STACK, SKY, Theme

ROWS = 22
_FRAMED_ROWS = 20
_DANGER_ROWS = 16
_RETRO_PIECE = "O"
_TO_RETRO = str.maketrans(dict.fromkeys("IOTSZJL", RETRO_STACK))
_TO_DEAD = str.maketrans(dict.fromkeys("IOTSZJLG", DEAD))


def in_danger(well: Well) -> bool:
    height = max(0, _DANGER_ROWS - 1 - well.garbage.lines)
    return not well.ended and any(well.stack.rows[height:ROWS])


def well_width(scale: int) -> int:
    return 2 * WIDTH * scale + 2


class DrawnWell:
    """A well on a canvas. The left side of its frame is the meter of incoming garbage."""

    def __init__(
        self, canvas: Canvas, x: int, y: int, well: Well, theme: Theme, scale: int, effects: Effects
    ) -> None:
        self.canvas, self.well = canvas, well
        self._x, self._y, self._theme, self._scale, self._effects = x, y, theme, scale, effects
        self._frame = _frame_style(well, theme, effects)
        self._framed = ROWS if well.rules.shapes == "retro" else _FRAMED_ROWS
        self._incoming = 0 if well.ended else well.garbage.lines
        self._ready = sum(p.lines for p in well.garbage.pending if p.ready_frame <= well.frame)
        self._codes = [""] * ROWS
        self.update()
        canvas.text(x, y + ROWS * scale, "╰" + "─" * (well_width(scale) - 2) + "╯", self._frame)

    def update(self) -> Region:
        """Draw again only the rows that have changed: all that a move needs."""
        theme, scale, drawn = self._theme, self._scale, self._codes
        self._codes = codes = _codes(self.well, theme.ghost)
        if self._effects.lock and theme.effects and self.well.rules.clearing == "instant":
            _flash(codes, self._effects)
        lines = []
        for y in range(ROWS):
            if codes[y] != drawn[y]:
                meter = (
                    None if y >= self._incoming else theme.bad if y < self._ready else theme.warn
                )
                frame = self._frame if y < self._framed else None
                line = self._y + (ROWS - 1 - y) * scale
                for row in _lines(codes[y], theme, scale, frame, meter):
                    self.canvas.put(self._x, line, row)
                    lines.append(line)
                    line += 1
        return Region(lines, range(self._x, self._x + well_width(scale)))


def miniature_rows(well: Well, theme: Theme) -> list[Row]:
    """Half as high and half as wide, with one column for the meter."""
    codes = _codes(well, ghost=False)
    incoming = 0 if well.ended else well.garbage.lines
    edge = theme.bad if in_danger(well) else theme.frame
    return [
        _miniature_line(codes[y + 1], codes[y], theme, edge, y < incoming)
        for y in range(_FRAMED_ROWS - 2, -1, -2)
    ]


@lru_cache(maxsize=256)
def piece_rows(shapes: str, kind: str, theme: Theme, scale: int, spent: bool = False) -> list[Row]:
    """A held or coming piece, centred in four cells."""
    shape = GEOMETRIES[shapes].shapes[kind]
    code = DEAD if spent else _RETRO_PIECE if shapes == "retro" else kind
    columns = range(shape.cells[0][0], shape.cells[-1][0] + 1)
    margin = cells(" " * scale * (4 - len(columns)), theme.text)
    return [
        margin
        + [
            cell
            for x in columns
            for cell in theme.block(code if (x, y) in shape.cells else SKY, scale)
        ]
        for y in range(shape.top, shape.bottom - 1, -1)
        for _ in range(scale)
    ]


def _codes(well: Well, ghost: bool) -> list[str]:
    codes, rules = well.stack.kinds[:ROWS], well.rules
    if rules.shapes == "retro":
        codes = [row.translate(_TO_RETRO) if EMPTY in row else RETRO_FULL * WIDTH for row in codes]
    elif well.ended and well.ended.how is not Ending.FINISHED:
        codes = [row.translate(_TO_DEAD) for row in codes]
    if piece := well.piece:
        kind = _RETRO_PIECE if rules.shapes == "retro" else piece.kind
        # A piece that locks on touching is drawn a row low, so that it is seen to touch first.
        layers = [(int(rules.locking == "touch"), kind)]
        if ghost and rules.ghost:
            layers.insert(0, (well.stack.room_below(piece), GHOSTS[kind]))
        for drop, code in layers:
            for dx, dy in piece.shape.cells:
                _set(codes, piece.x + dx, piece.y + dy - drop, code)
    if rules.shapes == "classic":
        codes[_FRAMED_ROWS:] = [EMPTY_ROW] * (ROWS - _FRAMED_ROWS)
    return codes


def _set(codes: list[str], x: int, y: int, code: str) -> None:
    if y < ROWS:
        codes[y] = codes[y][:x] + code + codes[y][x + 1 :]


def _flash(codes: list[str], effects: Effects) -> None:
    assert effects.lock
    gone = int(effects.sweep * WIDTH / 2)  # cleared rows part from the middle
    lit = [x for x in range(WIDTH) if abs(2 * x + 1 - WIDTH) > 2 * gone]
    swept = [(x, y) for y in effects.lock.rows for x in lit]
    for x, y in swept or effects.lock.piece.cells:
        _set(codes, x, y, FLASH)


def _frame_style(well: Well, theme: Theme, effects: Effects) -> Style:
    if not theme.effects:
        return theme.frame
    if effects.frame_flash:
        return theme.accent if effects.frame_flash == "attack" else theme.warn
    return theme.bad if in_danger(well) else theme.frame


@lru_cache(maxsize=2048)
def _lines(
    codes: str, theme: Theme, scale: int, frame: Style | None, meter: Style | None
) -> list[Row]:
    side = cells("│", frame) if frame else cells(" ", theme.text)
    left = cells("▌", meter) if meter else side
    codes = codes if frame else codes.replace(EMPTY, SKY)
    return [
        left + [cell for code in codes for cell in theme.block(code, scale, line)] + side
        for line in range(scale)
    ]


@lru_cache(maxsize=4096)
def _miniature_line(upper: str, lower: str, theme: Theme, edge: Style, metered: bool) -> Row:
    left = cells("▐", theme.warn) if metered else cells("│", edge)
    return left + [_half_blocks(theme, *pair) for pair in zip(upper, lower, strict=True)]


@lru_cache(maxsize=512)
def _half_blocks(theme: Theme, upper: str, lower: str) -> tuple[str, Style]:
    return theme.half_blocks(upper, lower)[0]
