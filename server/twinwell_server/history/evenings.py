"""An evening: all that was played in one scope, with no long gap."""

from typing import NamedTuple

from twinwell_protocol.matches import PastMatch
from twinwell_protocol.messages import PastRound
from twinwell_protocol.rounds import side_of
from twinwell_protocol.seasons import Standing
from twinwell_protocol.tournaments import PastTournament

from .. import limits
from .database import Subject
from .matches import Matches
from .rooms import Rooms
from .rounds import list_rounds
from .seasons import MERIT, Seasons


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
    winners: dict[int, int]  # by the id of such a round: how many won it, or 0 for a draw
    has_more: bool  # matches or rounds, for the next `page`


class Evenings(Subject):
    def spans(self, scope: int, season: int, skip: int, most: int) -> list[Span]:
        """Newest first."""
        return self._spans("scope = ? AND season = ?", [scope, season], most, skip)

    def neighbours(self, scope: int, span: Span) -> list[Span | None]:
        """The evening before it and the one after, if there are such."""
        found = []
        for side, order in (("<", "DESC"), (">", "ASC")):
            row = self._db.execute(
                f"""SELECT id, season, started_at, ended_at FROM evenings
                WHERE scope = ? AND (season, id) {side} (?, ?)
                ORDER BY season {order}, id {order} LIMIT 1""",
                [scope, span.season, span.id],
            ).fetchone()
            found.append(Span(*row) if row else None)
        return found

    def leader(self, scope: int, span: Span) -> str:
        """The name at the top of its table, if anyone is in that."""
        row = self._db.execute(
            f"""SELECT name FROM tallies JOIN players ON id = player
            WHERE scope = ? AND season = ? AND evening = ? ORDER BY {MERIT} LIMIT 1""",
            [scope, span.season, span.id],
        ).fetchone()
        return str(row[0]) if row else ""

    def report(
        self, scope: int, evening: int = 0, page: int = 0, most: int = limits.MATCHES_PER_PAGE
    ) -> Evening | None:
        """An `evening` of 0 is the latest."""
        which, values = (
            ("scope = ? AND id = ?", [scope, evening]) if evening else ("scope = ?", [scope])
        )
        if not (found := self._spans(which, values, most=1)):
            return None
        [span], skip = found, page * limits.MATCHES_PER_PAGE
        matches = Matches(self._db).of_evening(span.id, skip, most + 1)
        loose = "evening = :evening AND in_match ISNULL"
        rounds = list_rounds(self._db, loose, {"evening": span.id}, most + 1, skip)
        return Evening(
            span,
            Seasons(self._db).table(scope, span.season, span.id),
            Rooms(self._db).list_tournaments("evening = :evening", {"evening": span.id}, most),
            matches[:most],
            rounds[:most],
            {each.id: self._winners(each.id) for each in rounds},
            has_more=bool(matches[most:] or rounds[most:]),
        )

    def _winners(self, round: int) -> int:
        query = "SELECT team, seat FROM results WHERE round = ? AND place = 1"
        sides = [side_of(*row) for row in self._db.execute(query, [round])]
        return len(sides) if len(set(sides)) == 1 else 0

    def _spans(self, which: str, values: list[int], most: int, skip: int = 0) -> list[Span]:
        rows = self._db.execute(
            f"""SELECT id, season, started_at, ended_at FROM evenings WHERE {which}
            ORDER BY season DESC, id DESC LIMIT ? OFFSET ?""",
            [*values, most, skip],
        )
        return [Span(*row) for row in rows]
