"""The parts of a tournament as the server shows it. docs/evenings.md has the rules.

An entrant is an index into the tournament's `entrants`, which stand in the order of their seeds.
Words travel as plain strings, so that a later server can add to the enums here.
"""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, field

from .limits import MAX_ENTRANTS
from .rounds import Count, Name, Record

EntrantIndex = Annotated[int, Meta(ge=0, lt=MAX_ENTRANTS)]


class Seeding(StrEnum):
    RATING = "rating"
    RANDOM = "random"


class Bracket(StrEnum):
    MAIN = ""  # all of any other format, and the winners' side of a double knockout
    LOSERS = "losers"
    FINAL = "final"  # of a double knockout; its stage 2 is there only once it is needed


class State(StrEnum):
    WAITING = "waiting"  # for an earlier match, or for its players to be free
    CALLED = "called"  # its players should ready, for its first round or its next
    PLAYING = "playing"
    OVER = "over"


class Verdict(StrEnum):
    PLAYED = ""
    BYE = "bye"  # it lacks one player or both, and counts for nobody
    NO_SHOW = "no-show"
    WALKOVER = "walkover"  # the loser was withdrawn
    AWARDED = "awarded"  # by the host


class Entrant(Record, frozen=True):
    name: Name
    place: Count  # from 1, with no ties; as things stand, until the tournament is finished
    member: Count = 0  # their id in the `RoomView`; 0 while they are out of the room
    bot: bool = False
    wins: Count = 0  # matches; in `points`, rounds
    losses: Count = 0
    rounds_won: Count = 0
    rounds_lost: Count = 0
    points: Count = 0  # only in `points`
    knockouts: Count = 0
    attack: Count = 0
    done: bool = False  # they have nothing more to play
    withdrawn: bool = False
    attack_percent: Count = 100
    garbage_rows: Count = 0


class Match(Record, frozen=True, array_like=True):
    """Two entrants, first to N. In `points` it is one round, for all who are in it.

    To draw a bracket, make a column of each `stage`, in the order of `id`, and join each match to
    its `winner_to`. Byes are listed, so every column is whole.
    """

    id: Count  # never changes
    stage: Count  # from 1 in each bracket; in a round robin, the turn that it is planned for
    players: list[EntrantIndex | None]  # None is not known yet, or in a bye is nobody
    score: list[Count]  # by player: rounds won, or in `points` the points gained
    state: Name = "waiting"  # a `State`
    winner: EntrantIndex | None = None  # None in one that is over: nobody won
    verdict: Name = ""  # a `Verdict`
    until: Count = 0  # while called: the server's time, in ms, at which the unready forfeit
    bracket: Name = ""  # a `Bracket`
    winner_to: Count | None = None  # the id of a match
    loser_to: Count | None = None


class Award(Record, frozen=True):
    title: Name  # as in "Biggest attack"
    entrant: EntrantIndex
    feat: Name  # as in "12 lines"


class PastTournament(Record, frozen=True):
    id: Count
    room: Name
    format: Name
    ended_at: Count  # seconds since 1970
    entrants: Count
    podium: list[Name] = field(default_factory=list)
