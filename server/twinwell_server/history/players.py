"""Who is who: players' devices and keys, as digests only, and the claims of new devices."""

import json
import sqlite3

import msgspec

from ..logic.ports import Alias, KeyRing, PlayersChange
from ..logic.stored import StoredClaim
from .merging import merge_players


def read_key_rings(database: sqlite3.Connection) -> list[KeyRing]:
    return [
        KeyRing(owner, digest, {bytes.fromhex(x): Alias(*rest) for x, *rest in json.loads(devices)})
        for owner, digest, devices in database.execute("SELECT * FROM player_keys")
    ]


def read_claims(database: sqlite3.Connection) -> list[tuple[StoredClaim, int]]:
    """With when each was made or refused, the oldest first."""
    rows = database.execute("SELECT state, made_at FROM claims ORDER BY made_at, rowid")
    return [(msgspec.json.decode(state, type=StoredClaim), at) for state, at in rows]


def write_change(database: sqlite3.Connection, change: PlayersChange, now: int) -> None:
    """In a transaction."""
    for owner, digest, devices in change.rings:
        listed = json.dumps([(device.hex(), *alias) for device, alias in devices.items()])
        database.execute("REPLACE INTO player_keys VALUES (?, ?, ?)", [owner, digest, listed])
    for merge in change.merges:
        merge_players(database, merge)
    for claim in change.closed_claims:
        database.execute("DELETE FROM claims WHERE code = ?", [claim.code])
    for claim in change.claims:
        state = msgspec.json.encode(claim).decode()
        database.execute("REPLACE INTO claims VALUES (?, ?, ?)", [claim.code, now, state])


def read_names(database: sqlite3.Connection) -> dict[bytes, str]:
    """The name under which each owner has played most."""
    return dict(
        database.execute("SELECT owner, name FROM players WHERE owner NOTNULL ORDER BY rounds")
    )
