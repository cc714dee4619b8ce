"""A match: who takes it, and the parts in which the server reports it."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, field

from twinwell_engine import Stats

from .limits import MAX_FIRST_TO
from .rounds import Count, Frame, Name, Record, Team, side_of
from .tournaments import Verdict

Rate = Annotated[float, Meta(ge=0, le=1e12)]  # so never NaN or infinite

_NAMED = 3  # of a crowd, in one line
_VERDICTS: dict[str, str] = {
    Verdict.NO_SHOW: "by a no-show",
    Verdict.WALKOVER: "by a walkover",
    Verdict.AWARDED: "by the host's award",
}


def takes_the_match(wins: int, rivals: Iterable[int], first_to: int, win_by: int) -> bool:
    """At MAX_FIRST_TO any lead will do, so that every match ends."""
    lead = wins - max(rivals, default=0)
    return 0 < first_to <= wins and lead >= (win_by if wins < MAX_FIRST_TO else 1)


class Pace(Record, frozen=True, array_like=True):
    pps: Rate = 0.0
    apm: Rate = 0.0
    vs: Rate | None = None  # the garbage that was cleared is not known of some stored rounds

    @staticmethod
    def of(frames: int, pieces: int, attack: int, garbage_cleared: int | None) -> "Pace":
        stats = Stats(pieces, attack=attack, garbage_cleared=garbage_cleared or 0)
        vs = None if garbage_cleared is None else stats.vs_score(frames)
        return Pace(stats.pieces_per_second(frames), stats.attack_per_minute(frames), vs)

    @property
    def in_words(self) -> tuple[str, str, str]:
        """APM, PPS and VS, in the order in which players quote them."""
        return f"{self.apm:.1f}", f"{self.pps:.2f}", "-" if self.vs is None else f"{self.vs:.1f}"


class Contender(Record, frozen=True):
    name: Name
    place: Count  # teammates and ties share one; as things stand, until the match is over
    wins: Count = 0
    points: Count = 0  # only in `points`, which is one match among all
    team: Team = 0
    bot: bool = False
    player: Count = 0  # for `AskPlayerReport`; a bot has none


def _side_name(side: list[Contender]) -> str:
    names = " & ".join(each.name for each in side[:_NAMED])
    return f"{names} & others" if side[_NAMED:] else names


class PastMatch(Record, frozen=True):
    id: Count
    room: Name
    played_at: Count  # of its last round, in seconds since 1970
    players: list[Contender]  # by place; in a list of matches, only the first few
    over: bool = False
    verdict: Name = ""  # a `Verdict`
    first_to: Count = 0  # 0 in `points`
    win_by: Count = 1
    tournament: Count = 0

    @property
    def sides(self) -> list[tuple[str, int]]:
        """Each player or team, best first, with their score."""
        sides: dict[int, list[Contender]] = {}
        for index, each in enumerate(self.players):
            sides.setdefault(side_of(each.team, index), []).append(each)
        return [
            (_side_name(side), max(x.points or x.wins for x in side)) for side in sides.values()
        ]

    @property
    def has_winner(self) -> bool:
        return self.over and any(each.place == 1 for each in self.players)

    @property
    def line(self) -> str:
        """As in "ann beat bob 7-5"."""
        sides = self.sides
        if self.has_winner and len(sides) == 2:
            (winner, won), (loser, lost) = sides
            return f"{winner} beat {loser} {won}-{lost} {_VERDICTS.get(self.verdict, '')}".strip()
        scores = [f"{name} {score}" for name, score in sides[:_NAMED]]
        others = " and others" if sides[_NAMED:] else ""
        if self.has_winner:
            return f"{sides[0][0]} won with {sides[0][1]}, over {', '.join(scores[1:])}{others}"
        return f"{'Nobody won' if self.over else 'Unfinished'}: {', '.join(scores)}{others}"


class MatchRound(Record, frozen=True):
    """Contenders are known here by their index in the match's `players`."""

    id: Count  # for `AskReplay`
    number: Count  # in the match, from 1
    frames: Frame
    winners: list[Count] = field(default_factory=list)  # none in a draw
    paces: list[Pace | None] = field(default_factory=list)  # None for one who sat it out
    has_replay: bool = True
