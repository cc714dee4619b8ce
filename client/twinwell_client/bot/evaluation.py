"""How good a stack is to go on from. The search spends most of its time here.

The *shaft* is the lowest column, which a bot may keep open for four lines at once.
"""

from twinwell_engine import WIDTH

from .board import FIELD, LEFT_COLUMN, ROW, WALL, clear_lines, shadow
from .weights import Weights

_RIGHT_COLUMN = LEFT_COLUMN << WIDTH - 1
_HAS_RIGHT_NEIGHBOUR = FIELD ^ _RIGHT_COLUMN
_COLUMNS = [LEFT_COLUMN << x for x in range(WIDTH)]
_T_POINTING_DOWN = 0b111 << ROW | 0b010  # its pivot is bit ROW + 1


def evaluate(board: int, weights: Weights) -> float:
    solid = shadow(board)
    sky = FIELD ^ solid
    value = 0.0

    if weights.slot_2:
        # Cells above a one-wide gap: where the pivot of a T pointing down would be.
        notches = (sky & board << 1 & board >> 1) << ROW
        open_left, open_right = notches & sky << 1, notches & sky >> 1
        roofed = board >> ROW & ~board
        slots = (open_left & roofed >> 1) | (open_right & roofed << 1)
        if slots:
            # Judge the stack as the T will leave it, or the slot's roof would count as a fault.
            board, lines = clear_lines(board | _T_POINTING_DOWN * (slots & -slots) >> ROW + 1)
            value = (weights.slot_0, weights.slot_1, weights.slot_2)[lines]
            solid = shadow(board)
            sky = FIELD ^ solid
        elif open_left & open_right:
            value = weights.notch

    if holes := solid ^ board:
        above = holes << ROW | holes << 2 * ROW
        value += (
            weights.hole * holes.bit_count()
            + weights.hole_row * ((holes + FIELD) & WALL).bit_count()
            + weights.overhang * (holes & (sky << 1 | sky >> 1)).bit_count()
            + weights.cover * ((above | above << 2 * ROW) & board).bit_count()
            + weights.top_cover * (board >> holes.bit_length() - 1 & LEFT_COLUMN).bit_count()
        )

    floor, x = divmod((sky & -sky).bit_length() - 1, ROW)
    shaft = _COLUMNS[x]
    walled = board | WALL
    # Measured against an empty row, which has a gap at each wall.
    value += weights.row_gap * ((walled ^ (walled << 1 | 1)).bit_count() - _EMPTY_GAPS)
    if ready := (((board | shaft) + LEFT_COLUMN) & WALL) >> floor * ROW:
        rows = ready.bit_count()
        value += weights.ready_row * (rows if rows < 4 else 4)
        if x == 0 or x == WIDTH - 1:
            value += weights.edge_shaft
        elif x == 1 or x == WIDTH - 2:
            value += weights.near_edge_shaft

    pits = sky & (solid << 1 | LEFT_COLUMN) & (solid >> 1 | _RIGHT_COLUMN)
    if weights.ready_row:
        solid |= pits & shaft
        pits &= ~shaft
    steps = (solid ^ solid >> 1) & _HAS_RIGHT_NEIGHBOUR
    return (
        value
        + weights.step * steps.bit_count()
        + weights.cliff * (steps & steps >> 2 * ROW).bit_count()
        + weights.pit * (pits & pits >> ROW).bit_count()
    )


_EMPTY_GAPS = (WALL ^ (WALL << 1 | 1)).bit_count()
