"""Matches: keeping each as it stands, and reporting them."""

import sys
from collections.abc import Mapping, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from msgspec.structs import astuple

from twinwell_protocol import messages as m
from twinwell_protocol.matches import Contender, MatchRound, Pace, PastMatch
from twinwell_protocol.rounds import side_of

from .. import limits
from ..logic.ports import MatchPart
from ..logic.stored import Identity, StoredMatch
from .database import Subject
from .results_links import ResultsLinks
from .rooms import VISIBLE_ROUND, asking
from .tallies import count_matches, credit_tournament, recount_matches

_COLUMNS = "id, room, played_at, finished, verdict, first_to, win_by, tournament"


class Venue(NamedTuple):
    scope: int
    season: int
    evening: int
    room: str
    played_at: int


class Matches(Subject):
    def add_round(self, round_id: int, part: MatchPart, room: str) -> None:
        """In the caller's transaction, once the round and its results are written."""
        db, match = self._db, part.match
        db.execute(
            "UPDATE rounds SET in_match = NULL WHERE in_match = ? AND nth = ?",
            [match.id, part.number],
        )
        query = "UPDATE rounds SET in_match = ?, nth = ? WHERE id = ?"
        db.execute(query, [match.id, part.number, round_id])
        query = "UPDATE results SET member = ? WHERE round = ? AND seat = ?"
        db.executemany(query, [(who, round_id, seat) for seat, who in enumerate(part.members)])
        query = """SELECT scope, season, evening, ?, played_at FROM rounds
            JOIN evenings ON evenings.id = evening WHERE rounds.id = ?"""
        venue = Venue(*db.execute(query, [room, round_id]).fetchone())
        if (before := self._venue(match.id)) and before.scope and not venue.scope:
            venue = before._replace(played_at=venue.played_at)  # begun in private, it stays so
        players = db.execute("SELECT member, player FROM results WHERE round = ?", [round_id])
        self._write(match, venue, dict(players))

    def keep(self, match: StoredMatch) -> None:
        with self._db.writing():
            if venue := self._venue(match.id):
                query = "SELECT nth FROM rounds WHERE in_match = ?"
                undone = {nth for [nth] in self._db.execute(query, [match.id])} - {*match.rounds}
                query = "UPDATE rounds SET in_match = NULL WHERE in_match = ? AND nth = ?"
                self._db.executemany(query, [(match.id, nth) for nth in undone])
                self._write(match, venue, {})

    def forget_if_empty(self, match: int) -> None:
        """In the caller's transaction."""
        if not self._db.execute("SELECT 1 FROM rounds WHERE in_match = ?", [match]).fetchone():
            self._db.execute("DELETE FROM contenders WHERE in_match = ?", [match])
            self._db.execute("DELETE FROM matches WHERE id = ?", [match])

    def latest(
        self,
        scope: int,
        most: int,
        season: int | None = None,
        contenders: int = limits.LISTED_CONTENDERS,
    ) -> list[PastMatch]:
        """Those that are over, newest first."""
        which = "scope = ?1 AND finished" + ("" if season is None else " AND season = ?3")
        values = [scope, most] if season is None else [scope, most, season]
        return self._list(f"{which} ORDER BY season DESC, number DESC LIMIT ?2", values, contenders)

    def of_evening(self, evening: int, skip: int, most: int) -> list[PastMatch]:
        """Over or not, newest first."""
        query = "evening = ? ORDER BY number DESC LIMIT ? OFFSET ?"
        return self._list(query, [evening, most, skip])

    def evening_of(self, match: int) -> int:
        return venue.evening if (venue := self._venue(match)) else 0

    def of_tournament(self, scope: int, tournament: int) -> dict[int | None, int]:
        """Their ids, by their ids in the bracket. The one match of `points` is under None."""
        query = """SELECT fixture, id FROM matches
            WHERE tournament = ? AND tournament > 0 AND scope = ?"""
        return dict(self._db.execute(query, [tournament, scope]))

    def report_for(self, match: int, identity: Identity) -> m.MatchReport | m.Refused:
        query = f"SELECT min({VISIBLE_ROUND}) FROM rounds WHERE in_match = :match"
        [is_visible] = self._db.execute(query, asking(identity, match=match)).fetchone()
        if is_visible and (venue := self._venue(match)):
            key = ResultsLinks(self._db).key_for(venue.scope, identity)
            if report := self.report(venue.scope, match, key):
                return report
        return m.Refused("ask_match_report", "gone", "the server keeps no such match for you")

    def report(self, scope: int, match: int, key: str = "") -> m.MatchReport | None:
        found = self._list("id = ? AND scope = ?", [match, scope], contenders=sys.maxsize)
        if not found:
            return None
        members = [member for member, _ in self._contenders(match, sys.maxsize)]
        rows = self._db.execute(
            """SELECT member, total(results.frames), total(pieces), total(attack),
            sum(garbage_cleared) FROM rounds JOIN results ON round = id
            WHERE in_match = ? GROUP BY member""",
            [match],
        )
        totals = {member: Pace.of(*figures) for member, *figures in rows}
        paces = [totals.get(member, Pace()) for member in members]
        return m.MatchReport(found[0], paces, self._rounds(match, members), key)

    def _rounds(self, match: int, members: list[int]) -> list[MatchRound]:
        rows = self._db.execute(
            """SELECT id, nth, length, replay_bytes,
                member, team, place, frames, pieces, attack, garbage_cleared
            FROM (SELECT id, nth, frames AS length, replay_bytes FROM rounds WHERE in_match = ?
                ORDER BY nth DESC LIMIT ?) JOIN results ON round = id ORDER BY nth""",
            [match, limits.REPORTED_PACES // len(members)],
        )
        rounds = []
        for (id, nth, frames, size), results in groupby(rows, lambda row: row[:4]):
            paces, first = {}, {}
            for member, team, place, *figures in (row[4:] for row in results):
                paces[member] = Pace.of(*figures)
                if place == 1:
                    first[member] = side_of(team, member)
            is_drawn = len(set(first.values())) > 1
            won = [] if is_drawn else [at for at, each in enumerate(members) if each in first]
            rounds.append(MatchRound(id, nth, frames, won, [*map(paces.get, members)], size > 0))
        return rounds

    def _list(
        self, which: str, values: Sequence[Any], contenders: int = limits.LISTED_CONTENDERS
    ) -> list[PastMatch]:
        rows = self._db.execute(f"SELECT {_COLUMNS} FROM matches WHERE {which}", values).fetchall()
        return [
            PastMatch(
                id, room, at, [x for _, x in self._contenders(id, contenders)], bool(over), *terms
            )
            for id, room, at, over, *terms in rows
        ]

    def _contenders(self, match: int, most: int) -> list[tuple[int, Contender]]:
        """The first `most`; or that many of each team, so that none is left out."""
        rows = self._db.execute(
            """SELECT member, name, place, wins, points, team, bot, player FROM contenders
            WHERE in_match = ? ORDER BY place, team, member""",
            [match],
        )
        return [
            (member, Contender(name, place, wins, points, team, bool(bot), player or 0))
            for _, side in groupby(rows, lambda row: row[5])
            for member, name, place, wins, points, team, bot, player in islice(side, most)
        ]

    def _venue(self, match: int) -> Venue | None:
        query = f"SELECT {', '.join(Venue._fields)} FROM matches WHERE id = ?"
        row = self._db.execute(query, [match]).fetchone()
        return Venue(*row) if row else None

    def _follow_players(self, match: int) -> None:
        """One who changes window or device keeps their name, and the rounds that they played."""
        self._db.execute(
            """UPDATE contenders SET name = (SELECT name FROM players WHERE id = player)
            WHERE in_match = ? AND player NOTNULL""",
            [match],
        )
        theirs = "SELECT member FROM contenders WHERE in_match = ?1 AND player = results.player"
        self._db.execute(
            f"""UPDATE results SET member = ({theirs})
            WHERE round IN (SELECT id FROM rounds WHERE in_match = ?1) AND EXISTS ({theirs})
            AND member NOT IN (SELECT member FROM contenders WHERE in_match = ?1)""",
            [match],
        )

    def _write(self, match: StoredMatch, venue: Venue, players: Mapping[int, int | None]) -> None:
        """It gets a new `number`, so numbers are in the order of the last change."""
        db = self._db
        query = "SELECT season FROM matches WHERE id = ? AND finished"
        counted_in = db.execute(query, [match.id]).fetchone()
        query = "SELECT member, player FROM contenders WHERE in_match = ?"
        before = dict(db.execute(query, [match.id]))
        # For one who has played in two windows, it counts once: as it went for the later.
        others = {who: each for who, each in before.items() if each not in players.values()}
        db.execute("DELETE FROM contenders WHERE in_match = ?", [match.id])
        db.executemany(
            "INSERT INTO contenders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (match.id, who, *astuple(each)[:-1], players.get(who) or others.get(who))
                for who, each in match.players.items()
            ],
        )
        self._follow_players(match.id)
        terms = match.verdict, match.first_to, match.win_by, match.tournament, match.fixture
        query = "REPLACE INTO matches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        db.execute(query, [match.id, *venue, match.over, *terms])
        self.forget_if_empty(match.id)
        if match.tournament:
            credit_tournament(db, match.tournament)
        count_matches(db, "game.id = :id", id=match.id)
        if counted_in:
            for player in filter(None, before.values()):
                recount_matches(db, player, *counted_in)
