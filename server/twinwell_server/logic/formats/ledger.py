"""All that has happened in a tournament. It is stored as it is, so a new field needs a default."""

from functools import cached_property

from msgspec import Struct, field
from msgspec.structs import replace

from twinwell_protocol.rounds import Record

DRAWS_REPLAYED = 2  # in one match; two bots that play alike would draw for ever


class Entry(Record, frozen=True):
    who: int  # the room's number for them
    name: str
    bot: bool = False
    attack_percent: int = 100
    garbage_rows: int = 0
    withdrawn: bool = False
    no_shows: int = 0  # since they last played


class Showing(Record, frozen=True, array_like=True):
    """How one entrant's round went."""

    entrant: int
    place: int
    knockouts: int = 0
    attack: int = 0
    received: int = 0
    biggest_attack: int = 0
    longest_combo: int = 0


Showings = tuple[Showing, ...]


class Score(Record, frozen=True, dict=True):
    """A match in which something has happened."""

    players: tuple[int, ...]
    rounds: tuple[Showings, ...] = ()
    over: bool = False
    winner: int | None = None
    verdict: str = ""  # a `Verdict`
    order: int = 0  # rises with each result in the tournament

    @cached_property
    def round_winners(self) -> list[int]:
        """Of a duel, in order. A draw is left out, or after too many goes to the better seed."""
        winners, draws = [], 0
        for showings in self.rounds:
            winner = sole_winner(showings)
            draws += winner is None
            if winner is not None or draws > DRAWS_REPLAYED:
                winners.append(min(self.players) if winner is None else winner)
        return winners

    @cached_property
    def totals(self) -> list[tuple[int, int, int]]:
        """Each player, with their knock-outs and their attack."""
        knockouts, attack = dict.fromkeys(self.players, 0), dict.fromkeys(self.players, 0)
        for showings in self.rounds:
            for showing in showings:
                knockouts[showing.entrant] += showing.knockouts
                attack[showing.entrant] += showing.attack
        return [(who, knockouts[who], attack[who]) for who in self.players]


class Ledger(Struct, omit_defaults=True):
    """An entrant is an index into `entries`, which stand in the order of their seeds."""

    id: int
    format: str
    entries: list[Entry]
    first_to: int = 1
    rounds: int = 1  # of `points`
    lines: list[int | None] = field(default_factory=list)  # a knockout's draw, top to bottom
    scores: dict[int, Score] = field(default_factory=dict)  # by match
    called: list[int] = field(default_factory=list)
    stopped: bool = False  # by the host
    finished: bool = False
    win_by: int = 1

    def copy(self) -> "Ledger":
        entries, lines, called = self.entries[:], self.lines[:], self.called[:]
        return replace(self, entries=entries, lines=lines, scores=dict(self.scores), called=called)


def sole_winner(showings: Showings) -> int | None:
    first = [showing.entrant for showing in showings if showing.place == 1]
    return first[0] if len(first) == 1 else None
