"""Making two records one."""

import json
import sqlite3

from twinwell_protocol.text import name_key

from ..logic.ports import Merge
from .ratings import Skill, skills_after, trend_after
from .tallies import recount_merged


def merge_players(database: sqlite3.Connection, merge: Merge) -> None:
    """In a transaction."""
    query = "SELECT id, owner FROM players WHERE name_key = ?"
    goes, stays = (database.execute(query, [name_key(name)]).fetchone() for name in merge)
    if not goes or not stays:
        return
    ids = {"goes": goes[0], "stays": stays[0], "old": goes[1], "new": stays[1]}
    _leave_out_their_meetings(database, ids)
    _rate_again(database, ids)
    for statement in (
        """UPDATE players SET (rounds, wins, best_pps, best_apm, best_vs) =
            (SELECT sum(rounds), sum(wins), max(best_pps), max(best_apm), max(best_vs)
            FROM players WHERE id IN (:goes, :stays)) WHERE id = :stays""",
        """INSERT INTO head_to_head
            SELECT :stays, loser, wins FROM head_to_head WHERE winner = :goes AND loser != :stays
            UNION ALL
            SELECT winner, :stays, wins FROM head_to_head WHERE loser = :goes AND winner != :stays
            ON CONFLICT (winner, loser) DO UPDATE SET wins = wins + excluded.wins""",
        "DELETE FROM head_to_head WHERE winner = :goes OR loser = :goes",
        """UPDATE results SET player = :stays, name = (SELECT name FROM players WHERE id = :stays)
            WHERE player = :goes""",
        """UPDATE contenders SET player = NULL WHERE player = :goes
            AND in_match IN (SELECT in_match FROM contenders WHERE player = :stays)""",
        """UPDATE contenders SET player = :stays,
            name = (SELECT name FROM players WHERE id = :stays) WHERE player = :goes""",
        "UPDATE tournaments SET champion = :stays WHERE champion = :goes",
        "UPDATE daily_runs SET player = :stays WHERE player = :goes",
        "DELETE FROM players WHERE id = :goes",
        # Copied, since the old owner may hold other names too.
        """INSERT OR IGNORE INTO guests
            SELECT room, :new, last_round, last_tournament FROM guests WHERE mark = :old""",
        """INSERT OR IGNORE INTO saved_options
            SELECT :new, name_key, name, options FROM saved_options WHERE owner = :old""",
        """INSERT OR IGNORE INTO kept_settings
            SELECT :new, settings FROM kept_settings WHERE owner = :old""",
    ):
        database.execute(statement, ids)
    recount_merged(database, ids["goes"], ids["stays"])


def _leave_out_their_meetings(database: sqlite3.Connection, ids: dict[str, int]) -> None:
    """A round in which both played counts once, as it did for the record that stays."""
    met = "player = :goes AND round IN (SELECT round FROM results WHERE player = :stays)"
    database.execute(
        f"""UPDATE players SET (rounds, wins) = (
            SELECT players.rounds - count(*), players.wins - total(place = 1 AND NOT EXISTS (
                SELECT 1 FROM results AS rival WHERE rival.round = own.round AND rival.place = 1
                AND rival.seat != own.seat AND (rival.team != own.team OR NOT own.team)))
            FROM results AS own JOIN rounds ON round = rounds.id WHERE NOT void AND {met}
        ) WHERE id = :goes""",
        ids,
    )
    database.execute(f"UPDATE results SET player = NULL WHERE {met}", ids)


def _rate_again(database: sqlite3.Connection, ids: dict[str, int]) -> None:
    """Rate the moved rounds for the record that stays, against its rivals' skills of today."""
    query = "SELECT mu, sigma, trend FROM players WHERE id = :stays"
    mu, sigma, stored_trend = database.execute(query, ids).fetchone()
    skill, trend = Skill(mu, sigma), json.loads(stored_trend)
    query = """SELECT round, seat FROM results JOIN rounds ON round = id
        WHERE player = :goes AND rated ORDER BY round"""
    for round_id, seat in database.execute(query, ids).fetchall():
        query = """SELECT team, place, mu, sigma FROM results LEFT JOIN players ON player = id
            WHERE round = ? ORDER BY seat"""
        rows = database.execute(query, [round_id]).fetchall()
        skills = [Skill() if mu is None else Skill(mu, sigma) for _, _, mu, sigma in rows]
        skills[seat] = skill
        after = skills_after([row[0] for row in rows], [row[1] for row in rows], skills)[seat]
        skill, trend = after, trend_after(trend, skill, after)
    query = "UPDATE players SET mu = ?, sigma = ?, trend = ? WHERE id = ?"
    database.execute(query, [*skill, json.dumps(trend), ids["stays"]])
