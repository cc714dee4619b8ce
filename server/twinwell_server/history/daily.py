"""The runs of the daily that were a player's best when they came, and each day's table."""

from twinwell_protocol import messages as m
from twinwell_protocol.daily import CheckedRun
from twinwell_protocol.text import name_key

from .. import limits
from .database import Subject
from .ladder import Ladder
from .players import drop_idle_players

_COPIED = "another player has already entered that run"
_FULL = f"the day's table is full, at {limits.MAX_DAILY_PLAYERS:,} players"


class Daily(Subject):
    def table(self, day: int, asker: str = "", rows: int = limits.DAILY_ROWS) -> m.Daily:
        """The fastest `rows`, and the asker wherever they stand. `daily.day_at` gives a day."""
        ranked = self._ranked(day)
        own = [row for row in ranked[rows:] if name_key(row.name) == name_key(asker)]
        return m.Daily(day, ranked[:rows] + own, len(ranked))

    def enter(self, day: int, name: str, owner: bytes, run: CheckedRun) -> m.Message:
        """As a round does, it gives them a record under this name if they have none."""
        with self._db.writing() as db:
            query = """SELECT 1 FROM daily_runs JOIN players ON player = players.id
                WHERE day = ? AND stacking = ? AND name_key != ?"""
            if db.execute(query, [day, run.stacking, name_key(name)]).fetchone():
                return m.Refused("enter_daily", "copy", _COPIED)
            best, players = self._standing(day, name)
            if not best and players >= limits.MAX_DAILY_PLAYERS:
                return m.Refused("enter_daily", "full", _FULL)
            if not (player := Ladder(db).hold(name, owner)):
                return m.Refused("enter_daily", "name", f"{name} is another player's name here")
            if improved := not best or run.frames < best.frames:
                self._add(day, player, run)
                best, players = self._standing(day, name)
        assert best
        return m.DailyPlace(day, best.rank, players, best.frames, improved)

    def _standing(self, day: int, name: str) -> tuple[m.DailyRow | None, int]:
        ranked, key = self._ranked(day), name_key(name)
        return next((row for row in ranked if name_key(row.name) == key), None), len(ranked)

    def _ranked(self, day: int) -> list[m.DailyRow]:
        """Equal times share a rank, and the earlier is listed first."""
        query = """SELECT name, min(frames) AS best, pieces FROM daily_runs
            JOIN players ON player = players.id WHERE day = ?
            GROUP BY player ORDER BY best, daily_runs.id"""
        ranks: dict[int, int] = {}
        return [
            m.DailyRow(ranks.setdefault(frames, number), name, frames, pieces)
            for number, (name, frames, pieces) in enumerate(self._db.execute(query, [day]), 1)
        ]

    def _add(self, day: int, player: int, run: CheckedRun) -> None:
        """A few beaten runs stay, so that a copy of one of those is known too."""
        db = self._db
        query = (
            "INSERT INTO daily_runs (day, player, frames, pieces, stacking) VALUES (?, ?, ?, ?, ?)"
        )
        number = db.execute(query, [day, player, *run]).lastrowid or 0
        db.execute(
            """DELETE FROM daily_runs WHERE id IN (SELECT id FROM daily_runs
            WHERE day = ? AND player = ? ORDER BY frames LIMIT -1 OFFSET ?)""",
            [day, player, limits.DAILY_RUNS_OF_PLAYER],
        )
        old, through = "FROM daily_runs WHERE id <= ?", [number - limits.MAX_STORED_DAILY_RUNS]
        players = db.execute(f"SELECT DISTINCT player {old}", through).fetchall()
        db.execute(f"DELETE {old}", through)
        drop_idle_players(db, players)
