"""Everything that can be given to a well. A stream is these, each stamped with a frame."""

from enum import IntEnum
from typing import NamedTuple

ACTIONS_PER_FRAME = 64


class Action(IntEnum):
    """One discrete move. The numbers are stored in replays."""

    LEFT = 0
    RIGHT = 1
    DOWN = 2
    CLOCKWISE = 3
    COUNTER_CLOCKWISE = 4
    HALF_TURN = 5
    HOLD = 6
    HARD_DROP = 7
    LEFT_WALL = 8
    RIGHT_WALL = 9
    FLOOR = 10


QUARTER_TURNS = {Action.CLOCKWISE: 1, Action.HALF_TURN: 2, Action.COUNTER_CLOCKWISE: 3}


class Garbage(NamedTuple):
    """An attack arriving."""

    number: int  # counts this well's arrivals, from 1
    sender: int  # a seat
    lines: int
    hole: int
    seen: int = 0  # how many arrivals the sender had stamped when it attacked


class Skip(NamedTuple):
    """Let frames go by while gravity and locking stand still."""

    frames: int


class Forfeit(NamedTuple):
    """Give the round up."""


Input = Action | Garbage | Skip | Forfeit


class IllegalInputError(ValueError):
    """No honest player's stream holds this."""
