"""Player keys in the database, as digests only."""

import json
import sqlite3

from ..logic.ports import KeyRing


def read_key_rings(database: sqlite3.Connection) -> list[KeyRing]:
    return [
        KeyRing(owner, digest, {bytes.fromhex(each): name for each, name in json.loads(devices)})
        for owner, digest, devices in database.execute("SELECT * FROM player_keys")
    ]


def write_key_ring(database: sqlite3.Connection, ring: KeyRing) -> None:
    devices = json.dumps([(device.hex(), name) for device, name in ring.devices.items()])
    database.execute(
        "REPLACE INTO player_keys VALUES (?, ?, ?)", [ring.owner, ring.digest, devices]
    )


def read_names(database: sqlite3.Connection) -> dict[bytes, str]:
    """The name under which each owner has played most."""
    return dict(
        database.execute("SELECT owner, name FROM players WHERE owner NOTNULL ORDER BY rounds")
    )
