"""Seasons, and what is reported of one and of a player in it. All is within one scope."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from twinwell_protocol import messages as m
from twinwell_protocol.matches import Pace
from twinwell_protocol.seasons import Feat, Form, Rivalry, SeasonName, Standing
from twinwell_protocol.text import name_key

from .. import limits
from .database import Subject
from .matches import Matches
from .results_links import ResultsLinks

_SPAN = "scope = :scope AND season = :season AND evening = :evening"
MERIT = "matches_won DESC, rounds_won DESC, matches_lost, rounds_lost, player"
_FIGURES = """matches_won, matches_lost, rounds_won, rounds_lost,
    frames, pieces, attack, vs_frames, vs_lines"""
_RECORDS = (
    ("Best APM", "best_apm", ".1f"),
    ("Best PPS", "best_pps", ".2f"),
    ("Best VS", "best_vs", ".1f"),
    ("Most matches in a row", "matches_best_streak", "d"),
    ("Most rounds in a row", "rounds_best_streak", "d"),
)


class Seasons(Subject):
    def start(self, name: str, now: int) -> SeasonName:
        """Raises ValueError if there are too many."""
        with self._db.writing() as db:
            [number] = db.execute("SELECT max(id) + 1 FROM seasons").fetchone()
            if number > limits.MAX_SEASONS:
                raise ValueError(f"a server keeps at most {limits.MAX_SEASONS} seasons")
            season = SeasonName(number, name or f"Season {number}", now)
            db.execute("INSERT INTO seasons VALUES (?, ?, ?)", [number, season.name, now])
        return season

    def named(self, season: int = 0) -> SeasonName | None:
        """0 is the present one."""
        row = self._db.execute(
            """SELECT id, name, started_at,
            coalesce((SELECT started_at FROM seasons WHERE id = this.id + 1), 0)
            FROM seasons AS this WHERE id = coalesce(?, (SELECT max(id) FROM seasons))""",
            [season or None],
        ).fetchone()
        return SeasonName(*row) if row else None

    def all(self) -> list[tuple[int, str]]:
        """Their ids and names, newest first."""
        return self._db.execute("SELECT id, name FROM seasons ORDER BY id DESC").fetchall()

    def who_played(self, scope: int, players: Sequence[int]) -> set[int]:
        """Those of whom `player` has a report."""
        query = "SELECT 1 FROM tallies WHERE player = ? AND scope = ? LIMIT 1"
        return {who for who in players if self._db.execute(query, [who, scope]).fetchone()}

    def report(self, scope: int, season: int = 0, asker: str = "") -> m.Season | None:
        if not (named := self.named(season)):
            return None
        table = self.table(scope, named.id)
        best = [row.player for row in table[: limits.SEASON_RIVALS]]
        rivalries = [x for who in best for x in self._rivals(scope, named.id, who, among=best)]
        query = "SELECT id FROM players WHERE name_key = ?"
        for [me] in self._db.execute(query, [name_key(asker)]).fetchall():
            if all(row.player != me for row in table):
                table += self._standing(scope, named.id, me)
        matches = Matches(self._db).latest(scope, limits.SEASON_MATCHES, named.id)
        key = ResultsLinks(self._db).key_of(scope)
        return m.Season(named, table, self._records(scope, named.id), rivalries, matches, key)

    def player(self, scope: int, player: int, season: int = 0) -> m.PlayerReport | None:
        """None for someone who has never played in this scope, whose name is not its to tell."""
        row = self._db.execute(
            """SELECT name FROM players WHERE id = :player
            AND EXISTS (SELECT 1 FROM tallies WHERE player = :player AND scope = :scope)""",
            {"player": player, "scope": scope},
        ).fetchone()
        if not row or not (named := self.named(season)):
            return None
        [standing] = self._standing(scope, named.id, player) or [Standing(player, row[0])]
        evenings = self._db.execute(
            f"""SELECT evening, (SELECT started_at FROM evenings WHERE id = evening), {_FIGURES}
            FROM tallies INDEXED BY tallies_of_players
            WHERE player = ? AND scope = ? AND evening > 0 AND season <= ?
            ORDER BY evening DESC LIMIT {limits.TREND_EVENINGS}""",
            [player, scope, named.id],
        ).fetchall()
        trend = [Form(id, at, *_figures(figures)) for id, at, *figures in reversed(evenings)]
        rivals = self._rivals(scope, named.id, player)
        return m.PlayerReport(named, standing, trend, rivals)

    def table(self, scope: int, season: int, evening: int = 0) -> list[Standing]:
        """By matches won, and then by rounds won."""
        span = {"scope": scope, "season": season, "evening": evening}
        return self._standings(span, f"ORDER BY {MERIT} LIMIT {limits.TABLE_ROWS}", first_rank=1)

    def _standing(self, scope: int, season: int, player: int) -> list[Standing]:
        span = {"scope": scope, "season": season, "evening": 0, "player": player}
        columns = MERIT.replace(" DESC", "")
        query = f"SELECT {columns} FROM tallies WHERE {_SPAN} AND player = :player"
        merit = self._db.execute(query, span).fetchone() or ()
        rank, level = 1, f"FROM tallies INDEXED BY tallies_by_merit WHERE {_SPAN}"
        # Column by column, since SQLite counts a range of an index faster than it compares rows.
        for term, own in zip(MERIT.split(", "), merit, strict=False):
            column, _, descends = term.partition(" ")
            query = f"SELECT count(*) {level} AND {column} {'>' if descends else '<'} {own:d}"
            rank += self._db.execute(query, span).fetchone()[0]
            level += f" AND {column} = {own:d}"
        return self._standings(span, "AND player = :player", rank)

    def _standings(self, span: dict[str, int], which: str, first_rank: int) -> list[Standing]:
        champions = self._db.execute(
            """SELECT champion FROM tournaments CROSS JOIN evenings ON evenings.id = evening
            WHERE scope = :scope AND season = :season AND :evening IN (0, evening)""",
            span,
        )
        titles = Counter(champion for [champion] in champions)
        rows = self._db.execute(
            f"""SELECT player, name, matches_streak, rounds_streak, {_FIGURES}
            FROM (SELECT * FROM tallies WHERE {_SPAN} {which}) JOIN players ON id = player
            ORDER BY {MERIT}""",
            span,
        )
        table = []
        for rank, (who, name, streak, round_streak, *figures) in enumerate(rows, first_rank):
            matches, rounds, pace = _figures(figures)
            streaks = streak, round_streak
            table.append(Standing(who, name, rank, matches, rounds, *streaks, titles[who], pace))
        return table

    def _records(self, scope: int, season: int) -> list[Feat]:
        feats = []
        for title, column, form in _RECORDS:
            query = f"""SELECT {column}, player, (SELECT name FROM players WHERE id = player)
                FROM tallies INDEXED BY {column}s
                WHERE scope = ? AND season = ? AND evening = 0 AND {column} > 0
                ORDER BY {column} DESC LIMIT 1"""
            for figure, player, name in self._db.execute(query, [scope, season]):
                feats.append(Feat(title, format(figure, form), player, name))
        return feats

    def _rivals(
        self, scope: int, season: int, player: int, among: Sequence[int] = ()
    ) -> list[Rivalry]:
        counts = ("matches_won", "matches_lost", "rounds_won", "rounds_lost")
        sums = [f"sum({x} * (season = :season))" for x in counts] + [f"sum({x})" for x in counts]
        # Someone with thousands of rivals has only those summed whom they met most in a season.
        likely = f"""SELECT DISTINCT rival FROM rivalries WHERE player = :player AND scope = :scope
            ORDER BY rounds_won + rounds_lost DESC LIMIT {10 * limits.PLAYER_RIVALS}"""
        which = f"AND rival IN ({', '.join(map(str, among)) or likely})"
        rows = self._db.execute(
            f"""SELECT rival, (SELECT name FROM players WHERE id = rival), {", ".join(sums)}
            FROM rivalries WHERE player = :player AND scope = :scope {which} GROUP BY rival
            ORDER BY sum(rounds_won + rounds_lost) DESC LIMIT {limits.PLAYER_RIVALS}""",
            {"player": player, "scope": scope, "season": season},
        )
        return [
            Rivalry(player, rival, name, *zip(figures[::2], figures[1::2], strict=True))
            for rival, name, *figures in rows
        ]


def _figures(row: Sequence[Any]) -> tuple[tuple[int, int], tuple[int, int], Pace]:
    matches_won, matches_lost, rounds_won, rounds_lost, *totals, vs_frames, vs_lines = row
    frames, pieces, attack = totals
    pace = Pace.of(frames, pieces, attack, None)
    vs = Pace.of(vs_frames, 0, vs_lines, 0).vs if vs_frames else None
    return (matches_won, matches_lost), (rounds_won, rounds_lost), Pace(pace.pps, pace.apm, vs)
