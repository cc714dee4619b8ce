"""The ladder: each player's record of rating, wins and bests, and their head to head."""

import json
from collections.abc import Sequence
from itertools import permutations
from typing import Any

from twinwell_engine import Handicap
from twinwell_protocol import messages as m
from twinwell_protocol.replay import Replay
from twinwell_protocol.rounds import Placing, winners
from twinwell_protocol.text import name_key

from .. import limits
from .database import Subject
from .ratings import Skill, skills_after, trend_after
from .tallies import BEST_FRAMES


class Ladder(Subject):
    def top(self, asker: str = "", rungs: int = limits.LADDER_RUNGS) -> m.Ladder:
        """The best `rungs` players, and the asker wherever they stand."""
        query = "SELECT id, trend = '[]', -mu, -wins FROM players WHERE name_key = ?"
        me, *my_order = self._db.execute(query, [name_key(asker)]).fetchone() or [None]
        order = "trend = '[]', -mu, -wins, id"
        query = """SELECT id, name, mu, trend, rounds, wins, best_pps, best_apm, best_vs,
            (SELECT wins FROM head_to_head WHERE winner = ?1 AND loser = id),
            (SELECT wins FROM head_to_head WHERE winner = id AND loser = ?1) FROM players"""
        best = f"WHERE id IN (SELECT id FROM players ORDER BY {order} LIMIT ?2) ORDER BY {order}"
        rows = dict(enumerate(self._db.execute(f"{query} {best}", [me, rungs]), 1))
        if me and all(row[0] != me for row in rows.values()):
            ahead = f"SELECT count(*) FROM players WHERE ({order}) <= (?, ?, ?, ?)"
            [rank] = self._db.execute(ahead, [*my_order, me]).fetchone()
            rows[rank] = self._db.execute(f"{query} WHERE id = ?1", [me]).fetchone()
        return m.Ladder([_rung(rank, row) for rank, row in rows.items()])

    def ratings(self) -> dict[str, int]:
        rows = self._db.execute("SELECT name_key, mu FROM players")
        return {key: Skill(mu).rating for key, mu in rows}

    def hold(self, name: str, owner: bytes) -> int | None:
        """The id of the record that this owner holds, or has just taken, under this name."""
        if not owner:
            return None
        self._db.execute(
            """INSERT INTO players (name_key, name, owner, mu, sigma) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (name_key) DO UPDATE SET owner = excluded.owner, name = excluded.name
            WHERE owner ISNULL OR owner = excluded.owner""",
            [name_key(name), name, owner, *Skill()],
        )
        query = "SELECT max(id) FROM players WHERE name_key = ? AND owner = ?"
        held: int | None = self._db.execute(query, [name_key(name), owner]).fetchone()[0]
        return held

    def count(self, replay: Replay, ids: list[int | None]) -> None:
        won = winners(replay.header, replay.placings)
        for seat, (player, p) in enumerate(
            zip(replay.header.players, replay.placings, strict=True)
        ):
            counts = p.frames >= BEST_FRAMES and player.handicap == Handicap()
            self._db.execute(
                """UPDATE players SET rounds = rounds + 1, wins = wins + ?,
                best_pps = max(best_pps, ?), best_apm = max(best_apm, ?), best_vs = max(best_vs, ?)
                WHERE id = ?""",
                [seat in won, *(_rates(p) if counts else (0, 0, 0)), ids[seat]],
            )
        places = [(who, p.place) for who, p in zip(ids, replay.placings, strict=True) if who]
        self._db.executemany(
            "INSERT INTO head_to_head VALUES (?, ?, 1)"
            " ON CONFLICT (winner, loser) DO UPDATE SET wins = wins + 1",
            [(a, b) for (a, a_place), (b, b_place) in permutations(places, 2) if a_place < b_place],
        )

    def rate(self, replay: Replay, ids: list[int | None]) -> list[tuple[int, int, int]]:
        query = "SELECT mu, sigma, trend FROM players WHERE id = ?"
        rows = [self._db.execute(query, [player]).fetchone() for player in ids]
        before = [Skill(mu, sigma) for mu, sigma, _ in rows]
        teams, changes = [player.team for player in replay.header.players], []
        places = [placing.place for placing in replay.placings]
        for seat, after in enumerate(skills_after(teams, places, before)):
            trend = trend_after(json.loads(rows[seat][2]), before[seat], after)
            self._db.execute(
                "UPDATE players SET mu = ?, sigma = ?, trend = ? WHERE id = ?",
                [*after, json.dumps(trend), ids[seat]],
            )
            changes.append((seat, before[seat].rating, after.rating))
        return changes

    def head_to_head(self, first: int | None, second: int | None) -> tuple[int, int]:
        query = "SELECT total(wins) FROM head_to_head WHERE winner = ? AND loser = ?"
        [won] = self._db.execute(query, [first, second]).fetchone()
        [lost] = self._db.execute(query, [second, first]).fetchone()
        return int(won), int(lost)


def _rung(rank: int, row: Sequence[Any]) -> m.Rung:
    _, name, mu, trend, rounds, wins, pps, apm, vs, won, lost = row
    rating, duels = Skill(mu).rating, (won or 0, lost or 0)
    return m.Rung(rank, name, rating, json.loads(trend), rounds, wins, pps, apm, vs, duels)


def _rates(placing: Placing) -> list[int]:
    stats = placing.stats
    rates = (stats.pieces_per_second, stats.attack_per_minute, stats.vs_score)
    return [round(100 * rate(placing.frames)) for rate in rates]
