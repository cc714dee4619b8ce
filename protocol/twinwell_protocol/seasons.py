"""The parts in which the server reports a season and a player. docs/results.md has the rules."""

from .matches import Pace
from .rounds import Count, Name, Record

WonLost = tuple[Count, Count]


class SeasonName(Record, frozen=True):
    id: Count  # from 1, with no gaps
    name: Name
    started_at: Count  # seconds since 1970
    ended_at: Count = 0  # 0 for the present one


class Standing(Record, frozen=True):
    """A player's row in the table of a season or an evening."""

    player: Count  # for `AskPlayerReport`
    name: Name
    rank: Count = 0  # 0 if they have not played in it
    matches: WonLost = (0, 0)
    rounds: WonLost = (0, 0)
    streak: Count = 0  # matches won since their last loss
    round_streak: Count = 0
    titles: Count = 0
    pace: Pace = Pace()


class Feat(Record, frozen=True):
    """A record of the season."""

    title: Name  # as in "Best APM"
    figure: Name
    player: Count
    name: Name


class Rivalry(Record, frozen=True):
    """As `player` sees it. To be placed above someone is to beat them."""

    player: Count
    rival: Count
    name: Name  # the rival's
    matches: WonLost
    rounds: WonLost
    matches_ever: WonLost  # in all seasons
    rounds_ever: WonLost


class Form(Record, frozen=True):
    """How a player did on one evening."""

    evening: Count
    started_at: Count
    matches: WonLost
    rounds: WonLost
    pace: Pace
