"""An evening: all that was played in one scope, with no long gap."""

from typing import NamedTuple

from twinwell_protocol.matches import PastMatch
from twinwell_protocol.messages import PastRound
from twinwell_protocol.seasons import Standing
from twinwell_protocol.tournaments import PastTournament

from .. import limits
from .database import Subject
from .matches import Matches
from .rooms import Rooms
from .rounds import list_rounds
from .seasons import Seasons


class Span(NamedTuple):
    id: int
    season: int
    started_at: int
    ended_at: int


class Evening(NamedTuple):
    """Its lists are newest first."""

    span: Span
    table: list[Standing]
    tournaments: list[PastTournament]
    matches: list[PastMatch]
    rounds: list[PastRound]  # those that are in no match
    has_more: bool  # matches or rounds, for the next `page`


class Evenings(Subject):
    def spans(self, scope: int, season: int, skip: int, most: int) -> list[Span]:
        """Newest first."""
        return self._spans("scope = ? AND season = ?", [scope, season], most, skip)

    def report(self, scope: int, evening: int = 0, page: int = 0) -> Evening | None:
        """An `evening` of 0 is the latest."""
        which, values = (
            ("scope = ? AND id = ?", [scope, evening]) if evening else ("scope = ?", [scope])
        )
        if not (found := self._spans(which, values, most=1)):
            return None
        [span], most = found, limits.MATCHES_PER_PAGE
        matches = Matches(self._db).of_evening(span.id, page * most, most + 1)
        loose = "evening = :evening AND in_match ISNULL"
        rounds = list_rounds(self._db, loose, {"evening": span.id}, most + 1, page * most)
        return Evening(
            span,
            Seasons(self._db).table(scope, span.season, span.id),
            Rooms(self._db).list_tournaments("evening = :evening", {"evening": span.id}, most),
            matches[:most],
            rounds[:most],
            has_more=bool(matches[most:] or rounds[most:]),
        )

    def _spans(self, which: str, values: list[int], most: int, skip: int = 0) -> list[Span]:
        rows = self._db.execute(
            f"""SELECT id, season, started_at, ended_at FROM evenings WHERE {which}
            ORDER BY season DESC, id DESC LIMIT ? OFFSET ?""",
            [*values, most, skip],
        )
        return [Span(*row) for row in rows]
