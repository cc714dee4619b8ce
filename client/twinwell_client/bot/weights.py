"""What a bot likes and dislikes. scripts/tune_bot.py tunes `TUNED` by self-play."""

from typing import NamedTuple


class Weights(NamedTuple):
    """Points for each unit of a feature. Those left at zero are not looked for."""

    # The stack.
    hole: float = 0  # an empty cell with a block somewhere above it
    hole_row: float = 0  # a row with any
    overhang: float = 0  # a hole that is open from the side
    cover: float = 0  # a block up to four rows above a hole
    top_cover: float = 0  # a block above the highest hole
    row_gap: float = 0  # a change between block and gap along a row
    step: float = 0  # a row of difference between neighbouring columns, apart from the shaft
    cliff: float = 0  # each such row after the second
    pit: float = 0  # each row after the first of a one-wide gap other than the shaft
    ready_row: float = 0  # a row that lacks only the shaft, up to four
    edge_shaft: float = 0  # the shaft is by a wall
    near_edge_shaft: float = 0  # or one column from it
    notch: float = 0  # a T-spin slot that lacks only its roof
    slot_0: float = 0  # a T-spin slot that would clear no line
    slot_1: float = 0
    slot_2: float = 0
    # The position.
    height: float = 0  # a row of height, counting garbage on its way
    danger: float = 0  # the square of the rows above half height
    back_to_back: float = 0
    spare_t: float = 0  # a T kept in hold
    spare_i: float = 0
    # The move.
    attack: float = 0
    burn: float = 0  # a clear that is neither a spin nor four lines
    burnt_line: float = 0
    combo: float = 0
    mini: float = 0
    wasted_t: float = 0  # a T used for anything but a full spin that clears
    landing: float = 0  # a row by which the piece locks above the average height


# Keeps the stack low and takes lines as they come.
TIDY = Weights(
    hole=-20, hole_row=-30, cover=-2, row_gap=-6, step=-3, cliff=-3, pit=-6,
    height=-2, danger=-1, attack=5, burnt_line=8, landing=-5,
)  # fmt: skip

TUNED = Weights(
    hole=-5.6,
    hole_row=-62.8,
    overhang=1.5,
    cover=-7.0,
    top_cover=-2.8,
    row_gap=-9.6,
    step=-2.5,
    cliff=1.2,
    pit=-4.0,
    ready_row=7.8,
    edge_shaft=-3.4,
    near_edge_shaft=-14.1,
    notch=6.8,
    slot_0=-12.1,
    slot_1=1.8,
    slot_2=155.9,
    height=1.0,
    danger=-1.9,
    back_to_back=7.8,
    spare_t=14.4,
    spare_i=7.8,
    attack=56.1,
    burn=-12.5,
    burnt_line=-9.8,
    combo=5.9,
    mini=-7.0,
    wasted_t=-11.4,
    landing=-1.5,
)
