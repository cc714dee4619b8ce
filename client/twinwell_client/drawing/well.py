"""One well, at any scale. Rows are built as short strings of codes, and cached."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain, repeat
from operator import add
from typing import NamedTuple

from twinwell_engine import WIDTH, Ending, Piece, Rules, Well
from twinwell_engine.pieces import GEOMETRIES, Cell
from twinwell_engine.spawning import spawned
from twinwell_engine.stack import EMPTY_ROW

from ..cells.canvas import Canvas, Row, Style, cells
from ..cells.scene import Part, part
from .effects import Effects
from .page import Area
from .skins import Skin, skin_of
from .theme import DEAD, EMPTY, GHOSTS, LIT, MARK, MET_MARK, RETRO_FULL, RETRO_STACK, SKY, Theme

ROWS = 22
MINIATURE = 0.5  # a scale: lines of the screen to a row of the well
_FRAMED_ROWS = 20
_DANGER_ROWS = 16
_TO_RETRO = str.maketrans(dict.fromkeys("IOTSZJL", RETRO_STACK))
_TO_DEAD = str.maketrans(dict.fromkeys("IOTSZJLG", DEAD))


class Edges(NamedTuple):
    """A well's frame. Its left side is the meter of incoming garbage."""

    rows: int
    style: Style
    meter: tuple[tuple[int, bool], ...]  # each attack on its way in: its lines, and if it can enter
    lift: int  # rows that are out of sight below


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


def reaches_name(rules: Rules, scale: float) -> bool:
    """Whether it has one row more, for pieces that start there. That takes the line of its name."""
    return rules.spawn == "high" and rules.shapes == "guideline" and scale != MINIATURE


def overhang(scale: float) -> int:
    """The columns that the meter takes left of the frame."""
    return 1 if scale > 1 else 0


def well_area(x: int, y: int, scale: float) -> Area:
    return Area(x - overhang(scale), y, well_width(scale) + overhang(scale), well_height(scale))


def inside(
    x: int,
    y: int,
    well: Well,
    theme: Theme,
    scale: float,
    effects: Effects | None = None,
    marks: Sequence[Cell] = (),
) -> Part:
    """The stack, piece and ghost of a well whose frame is at `x`. Only `effects` make it flash."""
    rows, lift = ROWS + reaches_name(well.rules, scale), _lift(well)
    codes = _codes(well, rows + lift, theme.ghost, miniature=scale == MINIATURE)
    if marks:
        _outline(codes, marks)
    if effects and effects.lock and theme.effects and well.rules.clearing == "instant":
        _flash(codes, effects)
    for row in range(skin_of(well.rules).framed_rows, len(codes)):
        codes[row] = codes[row].replace(EMPTY, SKY)
    shown = codes[:_FRAMED_ROWS] if scale == MINIATURE else codes[lift:]
    return part(_draw_inside, x + 1, y - math.ceil((rows - ROWS) * scale), shown, theme, scale)


def edges_of(well: Well, theme: Theme, effects: Effects | None) -> Edges:
    if theme.effects and effects and effects.frame_flash:
        style = theme.accent if effects.frame_flash == "attack" else theme.warn
    else:
        style = theme.bad if theme.effects and in_danger(well) else theme.frame
    pending = () if well.ended else well.garbage.pending
    meter = tuple([(each.lines, each.ready_frame <= well.frame) for each in pending])
    return Edges(skin_of(well.rules).framed_rows, style, meter, _lift(well))


def draw_edges(canvas: Canvas, x: int, y: int, edges: Edges, theme: Theme, scale: float) -> None:
    bar: list[Row] = []
    total, width, height = 0, well_width(scale), well_height(scale)
    for lines, ready in edges.meter:
        total, style = min(total + lines, ROWS), theme.bad if ready else theme.warn
        count = int(total * scale + 0.5) - len(bar)
        if scale <= 1:
            bar += [cells("▌" if scale == 1 else "▐", style)] * count
        elif count:  # a gap at the top parts it from the next attack
            bar += [cells("██", style)] * (count - 1) + [cells("▄▄", style)]
    framed = height if scale == MINIATURE else int((edges.rows - edges.lift) * scale)
    side = [cells(" ", theme.text)] * (height - framed) + [cells("│", edges.style)] * framed
    canvas.block(x, y, side)
    canvas.block(x - overhang(scale), y + max(0, height - len(bar)), bar[:height][::-1])
    if scale != MINIATURE:
        canvas.block(x + width - 1, y, side)
        floor = f"│{' ' * (width - 2)}│" if edges.lift else f"╰{'─' * (width - 2)}╯"
        canvas.text(x, y + height, floor, edges.style)


def lines_of(codes: Sequence[str], theme: Theme, scale: float) -> list[Row]:
    """Rows of codes, from the bottom up, as lines of the screen. A move waits for this."""
    rows = map(add, codes[::-2], codes[-2::-2]) if scale % 1 else reversed(codes)
    return [*chain.from_iterable(map(_cached_lines(theme, scale), rows))]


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

    rows = [codes(y) for y in range(shape.bottom, shape.top + 1)]
    if scale % 1 and len(rows) % 2:
        rows.insert(0, blank * len(columns))
    return [margin + line for line in lines_of(rows, theme, scale)]


def _lift(well: Well) -> int:
    """How far the view follows a piece that a clutch has lifted, until that piece locks."""
    rules = well.rules
    if not (rules.clutch and well.chain.combo >= 0 and (piece := well.piece)):
        return 0
    start = spawned(rules, piece.kind, well.stack.fits, after_clear=True) or piece
    return max(0, start.y + start.shape.top + 1 - ROWS - reaches_name(rules, 1))


def _lowered_into_frame(well: Well, piece: Piece) -> Piece:
    lowered = piece.moved(0, min(0, _FRAMED_ROWS - 1 - piece.y - piece.shape.top))
    return lowered if well.stack.fits(lowered) else piece


def _codes(well: Well, rows: int, ghost: bool, *, miniature: bool) -> list[str]:
    codes, rules, skin = well.stack.kinds[:rows], well.rules, skin_of(well.rules)
    if skin.piece_colour:
        codes = [row.translate(_TO_RETRO) if EMPTY in row else RETRO_FULL * WIDTH for row in codes]
    elif well.ended and well.ended.how is not Ending.FINISHED:
        codes = [row.translate(_TO_DEAD) for row in codes]
    if piece := well.piece:
        kind = skin.piece_colour or piece.kind
        # A miniature has no sky, and a quick player's piece would never fall into it.
        shape, x, y = _lowered_into_frame(well, piece) if miniature else piece
        if ghost and rules.ghost and not miniature:
            _paint(codes, shape.cells, GHOSTS[kind], x, y - well.stack.room_below(piece))
        # A piece that locks on touching is drawn a row low, so that it is seen to touch first.
        _paint(codes, shape.cells, kind, x, y - 1 if rules.locking == "touch" else y)
    if not skin.shows_sky:
        codes[_FRAMED_ROWS:] = [EMPTY_ROW] * (ROWS - _FRAMED_ROWS)
    return codes


def _paint(codes: list[str], blocks: Sequence[Cell], code: str, dx: int = 0, dy: int = 0) -> None:
    for x, y in blocks:
        x, y = x + dx, y + dy
        if y < len(codes):
            codes[y] = codes[y][:x] + code + codes[y][x + 1 :]


def _outline(codes: list[str], marks: Sequence[Cell]) -> None:
    for x, y in marks:
        if y < len(codes) and codes[y][x] in (EMPTY, *GHOSTS.values()):
            _paint(codes, [(x, y)], MARK if codes[y][x] == EMPTY else MET_MARK)


def _flash(codes: list[str], effects: Effects) -> None:
    """It only brightens what is there."""
    assert effects.lock
    gone = effects.sweep * WIDTH / 2  # cleared rows part from the middle
    lit = [x for x in range(WIDTH) if abs(2 * x + 1 - WIDTH) > 2 * gone]
    swept = [(x, y) for y in effects.lock.rows for x in lit]
    for x, y in swept or effects.lock.piece.cells:
        if y < len(codes):
            _paint(codes, [(x, y)], LIT.get(codes[y][x], codes[y][x]))


def _draw_inside(
    canvas: Canvas, x: int, y: int, codes: list[str], theme: Theme, scale: float
) -> None:
    if scale % 1 and len(codes) % 2:  # rows are drawn in pairs
        canvas.block(x, y, lines_of([*codes, SKY * WIDTH], theme, scale)[1:])
    else:
        canvas.block(x, y, lines_of(codes, theme, scale))


@lru_cache(maxsize=16)
def _cached_lines(theme: Theme, scale: float) -> Callable[[str], list[Row]]:
    return lru_cache(maxsize=2048)(partial(_lines, theme, scale))  # one string is the quickest key


def _lines(theme: Theme, scale: float, codes: str) -> list[Row]:
    """One row at a whole scale. At any other, two rows share a line, and are given end to end."""
    if not scale % 1:
        size = int(scale)
        lines = (map(theme.block, codes, repeat(size), repeat(line)) for line in range(size))
        return [[*chain.from_iterable(line)] for line in lines]
    upper, lower = codes[: len(codes) // 2], codes[len(codes) // 2 :]
    if scale == MINIATURE:
        return [[*chain.from_iterable(map(theme.half_blocks, upper, lower))]]
    blocks = map(theme.three_lines, upper, lower)
    return [[*chain.from_iterable(line)] for line in zip(*blocks, strict=True)]
