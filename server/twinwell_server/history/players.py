"""Who is who: the owner of each name, players' devices and keys (as digests), and claims."""

import json
from collections.abc import Sequence

import msgspec

from twinwell_protocol.text import name_key

from ..logic.ports import Alias, KeyRing, PlayersChange
from ..logic.stored import StoredClaim
from .database import Database, Subject
from .merging import merge_players


def drop_idle_players(database: Database, players: Sequence[tuple[int]]) -> None:
    """Delete the record of each of these who has no round and no run of the daily left."""
    query = """SELECT 1 FROM results WHERE player = ?1
        UNION ALL SELECT 1 FROM daily_runs WHERE player = ?1 LIMIT 1"""
    idle = [player for player in players if not database.execute(query, player).fetchone()]
    for rows in (
        """kept_settings WHERE owner = (SELECT owner FROM players WHERE id = ?1)
        AND (SELECT count(*) FROM players WHERE owner = kept_settings.owner) = 1""",
        "players WHERE id = ?1",
        "head_to_head WHERE (winner = ?1 OR loser = ?1)",
        "tallies WHERE player = ?1",
        "rivalries WHERE (player = ?1 OR rival = ?1)",
    ):
        database.executemany(f"DELETE FROM {rows}", idle)
    for table, column in (("contenders", "player"), ("tournaments", "champion")):
        query = f"UPDATE {table} SET {column} = NULL WHERE {column} = ?1"
        database.executemany(query, idle)  # a new player may get the same id


class Players(Subject):
    def owners(self) -> dict[str, bytes]:
        """Of every record, by the key of its name. A released one has none."""
        return dict(self._db.execute("SELECT name_key, coalesce(owner, x'') FROM players"))

    def names(self) -> dict[bytes, str]:
        """The name under which each owner has played most."""
        query = "SELECT owner, name FROM players WHERE owner NOTNULL ORDER BY rounds"
        return dict(self._db.execute(query))

    def key_rings(self) -> list[KeyRing]:
        rings = []
        for owner, digest, listed in self._db.execute("SELECT * FROM player_keys"):
            devices = {bytes.fromhex(each): Alias(*alias) for each, *alias in json.loads(listed)}
            rings.append(KeyRing(owner, digest, devices))
        return rings

    def claims(self) -> list[tuple[StoredClaim, int]]:
        """With when each was made or refused, the oldest first."""
        rows = self._db.execute("SELECT state, made_at FROM claims ORDER BY made_at, rowid")
        return [(msgspec.json.decode(state, type=StoredClaim), at) for state, at in rows]

    def change(self, change: PlayersChange, now: int) -> None:
        with self._db.writing() as db:
            for owner, digest, devices in change.rings:
                listed = json.dumps([(device.hex(), *alias) for device, alias in devices.items()])
                db.execute("REPLACE INTO player_keys VALUES (?, ?, ?)", [owner, digest, listed])
            for merge in change.merges:
                merge_players(db, merge)
            for claim in change.closed_claims:
                db.execute("DELETE FROM claims WHERE code = ?", [claim.code])
            for claim in change.claims:
                state = msgspec.json.encode(claim).decode()
                db.execute("REPLACE INTO claims VALUES (?, ?, ?)", [claim.code, now, state])

    def release(self, name: str) -> bool:
        """Let the next player to finish a round under this name take over its record."""
        query = "UPDATE players SET owner = NULL WHERE name_key = ?"
        return self._db.execute(query, [name_key(name)]).rowcount > 0
