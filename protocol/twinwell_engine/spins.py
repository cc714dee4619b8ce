"""Whether a piece that has just been turned counts as a spin."""

from enum import StrEnum

from .pieces import Piece
from .stack import Stack

# Clockwise from the top left, so that corners n and n + 1 flank the point of a T facing n.
_CORNERS = ((-1, 1), (1, 1), (1, -1), (-1, -1))
ALWAYS_FULL_KICK = 4  # the last kick makes a full T-spin, whichever corners are filled


class Spin(StrEnum):
    NONE = "none"
    MINI = "mini"
    FULL = "full"


def spin_of(stack: Stack, piece: Piece, kick: int, rule: str) -> Spin:
    """Judge a piece whose last movement was a turn by kick number `kick`, before it is placed."""
    if rule == "none":
        return Spin.NONE
    if piece.kind == "T":
        corners = [stack.filled(piece.x + dx, piece.y + dy) for dx, dy in _CORNERS]
        if sum(corners) >= 3:
            facing = piece.shape.orientation
            front = corners[facing] and corners[(facing + 1) % 4]
            return Spin.FULL if front or kick == ALWAYS_FULL_KICK else Spin.MINI
    if rule == "all_mini" and not any(
        stack.fits(piece, dx, dy) for dx, dy in ((0, 1), (0, -1), (1, 0), (-1, 0))
    ):
        return Spin.MINI
    return Spin.NONE
