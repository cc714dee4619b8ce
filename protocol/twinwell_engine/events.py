"""What a well reports as it advances. Statistics, effects and sound are folds over these."""

from dataclasses import dataclass
from enum import StrEnum

from .attack import Chain, Clear
from .pieces import Piece


class Ending(StrEnum):
    TOPPED_OUT = "topped_out"
    FORFEITED = "forfeited"
    FINISHED = "finished"  # the goal of a solo mode was reached, or a brawl's time is up


@dataclass(frozen=True)
class Turned:
    """The piece turned."""

    frame: int


@dataclass(frozen=True)
class Held:
    """The piece went into the hold."""

    frame: int


@dataclass(frozen=True)
class Locked:
    """A piece became part of the stack."""

    frame: int
    piece: Piece
    rows: tuple[int, ...]  # those it completed, lowest first
    clear: Clear
    chain: Chain
    attack: int  # before cancelling
    level: int
    soft_rows: int
    hard_rows: int
    by_player: bool  # a hard drop, rather than the clock


@dataclass(frozen=True)
class Attacked:
    """Lines left over after cancelling, on their way to a rival."""

    frame: int
    lines: int
    seen: int


@dataclass(frozen=True)
class GarbageRose:
    """Rows that were waiting came into the well."""

    frame: int
    lines: int
    sender: int


@dataclass(frozen=True)
class Emptied:
    """A top-out in a brawl: the well plays on."""

    frame: int


@dataclass(frozen=True)
class Ended:
    """The last event of a well."""

    frame: int
    how: Ending


Event = Turned | Held | Locked | Attacked | GarbageRose | Emptied | Ended
