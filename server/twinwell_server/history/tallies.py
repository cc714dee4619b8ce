"""Running totals for each season and evening, so that no table costs more than it shows.

They follow from the stored rounds and matches, which are counted one by one and in order, by the
same SQL whether that is for one that has just ended or for all. Call these in a transaction.
"""

import sqlite3
from typing import NamedTuple

from twinwell_engine import FPS

from .. import limits

BEST_FRAMES = 20 * FPS  # a rate over a shorter round is luck


class _Games(NamedTuple):
    """Rounds or matches, as SQL. One is called `game`, and a player's part in it `own`."""

    table: str
    parts: str
    key: str  # of `parts`, to the game's id
    side: str  # of a part
    order: str
    stands: str

    def sides_differ(self, among: str) -> str:
        return f"""(SELECT min({self.side}) != max({self.side}) FROM {self.parts}
            WHERE {self.key} = game.id AND {among})"""

    def counted(self, which: str, joined: str = "") -> str:
        """Those that somebody won, with people on two sides: beating bots would top any table."""
        return f"""FROM {self.table} AS game JOIN evenings ON evenings.id = game.evening
            JOIN {self.parts} AS own ON own.{self.key} = game.id {joined}
            WHERE own.player NOTNULL AND {self.stands} AND {which}
            AND {self.sides_differ("player NOTNULL")} AND NOT {self.sides_differ("place = 1")}"""


def _side(player: str) -> str:
    return f"CASE WHEN team THEN -team ELSE {player} END"


_ROUNDS = _Games("rounds", "results", "round", _side("seat"), "game.id", "NOT void")
_MATCHES = _Games("matches", "contenders", "in_match", _side("member"), "number", "finished")

_IS_FOR_RECORDS = f"(own.frames >= {BEST_FRAMES} AND NOT coalesce(handicapped, NOT rated))"
_PER_SECOND = f"{_IS_FOR_RECORDS} * {FPS}.0 / max(own.frames, 1)"
_ROUND_SUMS = {
    "frames": "own.frames",
    "pieces": "own.pieces",
    "attack": "own.attack",
    "vs_frames": "own.frames * (garbage_cleared NOTNULL)",
    "vs_lines": "coalesce(own.attack + garbage_cleared, 0)",
}
_ROUND_BESTS = {
    "best_pps": f"{_PER_SECOND} * own.pieces",
    "best_apm": f"{_PER_SECOND} * 60 * own.attack",
    "best_vs": f"{_PER_SECOND} * 100 * {_ROUND_SUMS['vs_lines']}",
}


def count_rounds(database: sqlite3.Connection, which: str = "1", **values: int) -> None:
    """`which` is an SQL condition, with the parameters `values`."""
    _count(database, _ROUNDS, which, values, _ROUND_SUMS, _ROUND_BESTS)


def count_matches(database: sqlite3.Connection, which: str, **values: int) -> None:
    _count(database, _MATCHES, which, values, {}, {})


def _count(
    database: sqlite3.Connection,
    games: _Games,
    which: str,
    values: dict[str, int],
    sums: dict[str, str],
    bests: dict[str, str],
) -> None:
    won, lost, streak = (f"{games.table}_{what}" for what in ("won", "lost", "streak"))
    best_streak = f"{games.table}_best_streak"
    sums = {won: "own.place = 1", lost: "own.place > 1", **sums}
    columns = {streak: sums[won], best_streak: sums[won], **sums, **bests}
    changes = [
        f"{streak} = ({streak} + 1) * excluded.{won}",
        f"{best_streak} = max({best_streak}, ({streak} + 1) * excluded.{won})",
        *(f"{column} = {column} + excluded.{column}" for column in sums),
        *(f"{column} = max({column}, excluded.{column})" for column in bests),
    ]
    for evening in ("0", "game.evening"):  # 0 stands for the whole season
        database.execute(
            f"""INSERT INTO tallies (scope, season, evening, player, {", ".join(columns)})
            SELECT evenings.scope, evenings.season, {evening}, own.player,
                {", ".join(columns.values())}
            {games.counted(which)} ORDER BY {games.order}
            ON CONFLICT (scope, season, evening, player) DO UPDATE SET {", ".join(changes)}""",
            values,
        )
    rivals = f"""JOIN {games.parts} AS other ON other.{games.key} = game.id
        AND other.player != own.player AND other.place != own.place"""
    database.execute(
        f"""INSERT INTO rivalries (player, scope, rival, season, {won}, {lost})
        SELECT own.player, evenings.scope, other.player, evenings.season,
            own.place < other.place, own.place > other.place
        {games.counted(which, rivals)}
        ON CONFLICT (player, scope, rival, season) DO UPDATE
        SET {won} = {won} + excluded.{won}, {lost} = {lost} + excluded.{lost}""",
        values,
    )


def recount_matches(database: sqlite3.Connection, player: int, season: int) -> None:
    """After a correction. A streak cannot be taken back one match at a time."""
    values = {"player": player, "season": season}
    theirs, wiped = "player = :player AND season = :season", "matches_won = 0, matches_lost = 0"
    streaks = "matches_streak = 0, matches_best_streak = 0"
    database.execute(f"UPDATE tallies SET {wiped}, {streaks} WHERE {theirs}", values)
    database.execute(f"UPDATE rivalries SET {wiped} WHERE {theirs}", values)
    count_matches(database, "own.player = :player AND game.season = :season", **values)


def recount_merged(database: sqlite3.Connection, goes: int, stays: int) -> None:
    """Once the rounds and matches of the one have been given to the other."""
    database.execute("DELETE FROM tallies WHERE player IN (?, ?)", [goes, stays])
    query = "DELETE FROM rivalries WHERE player IN (?1, ?2) OR rival IN (?1, ?2)"
    database.execute(query, [goes, stays])
    count_rounds(database, "own.player = :stays", stays=stays)
    count_matches(database, "own.player = :stays", stays=stays)
    database.execute(
        """INSERT INTO rivalries SELECT rival, scope, player, season,
        matches_lost, matches_won, rounds_lost, rounds_won FROM rivalries WHERE player = ?""",
        [stays],
    )


def evening_for(database: sqlite3.Connection, scope: int, played_at: int) -> int:
    """The evening of a round that has just been played, which it may begin."""
    [season] = database.execute("SELECT max(id) FROM seasons").fetchone()
    last = database.execute(
        """SELECT id, started_at, ended_at FROM evenings WHERE scope = ? AND season = ?
        ORDER BY id DESC LIMIT 1""",
        [scope, season],
    ).fetchone()
    if last:
        evening, started_at, ended_at = last
        since_last_round, length = abs(played_at - ended_at), played_at - started_at
        if since_last_round < limits.EVENING_GAP_SECONDS and length < limits.EVENING_SECONDS:
            database.execute("UPDATE evenings SET ended_at = ? WHERE id = ?", [played_at, evening])
            return int(evening)
    query = "INSERT INTO evenings VALUES (NULL, ?1, ?2, ?3, ?3)"
    return database.execute(query, [scope, season, played_at]).lastrowid or 0


def credit_tournament(database: sqlite3.Connection, tournament: int) -> None:
    """Give it the evening of its last round, and a title to its winner if people played in it."""
    rounds = "FROM rounds JOIN results ON round = rounds.id WHERE tournament = :id AND NOT void"
    matches = "FROM matches JOIN contenders ON in_match = matches.id WHERE tournament = :id"
    matches += " AND tournament > 0"  # for the index
    is_first = "instr(podium || char(10), name || char(10)) = 1"
    database.execute(
        f"""UPDATE tournaments SET evening = (SELECT max(rounds.evening) {rounds}
            AND rounds.locked_in IS tournaments.locked_in
        ), champion = CASE
            WHEN NOT (SELECT min(player) != max(player) {rounds}) THEN NULL
            WHEN EXISTS (SELECT 1 {matches})
                THEN (SELECT player {matches} AND finished AND {is_first})
            ELSE (SELECT player {rounds} AND {is_first})  -- from before matches were stored
        END WHERE id = :id""",
        {"id": tournament},
    )
