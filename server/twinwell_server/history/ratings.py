"""Ratings, by the Plackett-Luce model, which handles duels, free-for-all and teams alike."""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import PlackettLuce

from twinwell_engine import Handicap
from twinwell_protocol.replay import Replay
from twinwell_protocol.rounds import side_of

from ..logic.records import FIRST_RATING

_TREND_LENGTH = 12
_MODEL = PlackettLuce()


class Skill(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def rating(self) -> int:
        """The number that players see. A win never lowers it."""
        return round(FIRST_RATING + 40 * (self.mu - _MODEL.mu))


def is_fair(replay: Replay) -> bool:
    return all(not p.bot and p.handicap == Handicap() for p in replay.header.players)


def trend_after(trend: list[int], before: Skill, after: Skill) -> list[int]:
    return [*(trend or [before.rating]), after.rating][-_TREND_LENGTH:]


def skills_after(
    teams: Sequence[int], places: Sequence[int], skills: Sequence[Skill]
) -> list[Skill]:
    sides: dict[int, list[int]] = {}
    for seat, team in enumerate(teams):
        sides.setdefault(side_of(team, seat), []).append(seat)
    rated = _MODEL.rate(
        [[_MODEL.rating(*skills[seat]) for seat in seats] for seats in sides.values()],
        ranks=[places[seats[0]] for seats in sides.values()],
    )
    after = list(skills)
    for seats, side in zip(sides.values(), rated, strict=True):
        for seat, rating in zip(seats, side, strict=True):
            after[seat] = Skill(rating.mu, rating.sigma)
    return after
