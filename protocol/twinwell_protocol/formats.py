"""The names of the formats. They stand alone so that a command's flags need no codec."""

from enum import StrEnum


class Format(StrEnum):
    OPEN = "open"
    WINNER_STAYS = "winner-stays"
    POINTS = "points"
    ROUND_ROBIN = "round-robin"
    KNOCKOUT = "knockout"
    DOUBLE_KNOCKOUT = "double-knockout"
