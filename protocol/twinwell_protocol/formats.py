"""Each format's traits. Read them with `traits_of`, and never compare a format by its name.

To add a tournament, add a row here and a file of that name in the server's `logic/formats/`.
Commands read this table for their flags, so it imports nothing that is slow to load.
"""

from typing import NamedTuple


class Traits(NamedTuple):
    description: str = ""
    tournament: bool = False  # it has entrants, an end and standings
    winner_stays: bool = False
    for_points: bool = False  # everyone plays each round at once; otherwise matches are of two
    lives: int = 0  # the lost matches that put an entrant out, in one that is drawn as a bracket
    in_turns: bool = False  # all its matches are planned from the start, turn by turn


FORMATS = {
    "open": Traits("All who are seated play, round after round."),
    "winner-stays": Traits(
        "Two seats; the loser of a match goes to the back of the queue.", winner_stays=True
    ),
    "points": Traits(
        "A tournament: everyone plays each round, for points by place.",
        tournament=True,
        for_points=True,
        in_turns=True,
    ),
    "round-robin": Traits(
        "A tournament: everyone plays a match against everyone else.",
        tournament=True,
        in_turns=True,
    ),
    "knockout": Traits("A tournament: lose a match and you are out.", tournament=True, lives=1),
    "double-knockout": Traits(
        "A tournament: it takes two lost matches to be out.", tournament=True, lives=2
    ),
}
TOURNAMENTS = tuple(name for name, traits in FORMATS.items() if traits.tournament)


def traits_of(format: str) -> Traits:
    """A format that a later server adds has no traits, so it is shown as plain standings."""
    return FORMATS.get(format, Traits())
