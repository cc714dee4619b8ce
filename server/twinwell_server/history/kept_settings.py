"""Each player's settings, kept for their other devices. Only clients know what they mean."""

from twinwell_protocol import messages as m
from twinwell_protocol.limits import MAX_KEPT_SETTINGS_BYTES

from .. import limits
from .database import Subject

_NO_IDENTITY = "your client keeps no identity to keep settings under"


class KeptSettings(Subject):
    def read(self, owner: bytes) -> m.Message:
        if not owner:
            return m.Refused("ask_kept_settings", "no_identity", _NO_IDENTITY)
        query = "SELECT settings FROM kept_settings WHERE owner = ?"
        return m.KeptSettings(*self._db.execute(query, [owner]).fetchone() or ())

    def keep(self, owner: bytes, settings: str) -> m.Message:
        if not owner:
            return m.Refused("keep_settings", "no_identity", _NO_IDENTITY)
        if len(settings.encode()) > MAX_KEPT_SETTINGS_BYTES:
            most = f"the server keeps at most {MAX_KEPT_SETTINGS_BYTES} bytes of settings"
            return m.Refused("keep_settings", "length", most)
        with self._db.writing() as db:
            db.execute("REPLACE INTO kept_settings VALUES (?, ?)", [owner, settings])
            [stored] = db.execute("SELECT count(*) FROM kept_settings").fetchone()
            if stored > limits.MAX_STORED_SETTINGS:
                # First those with no record, so that passers-by cannot push a player's out.
                db.execute(
                    """DELETE FROM kept_settings WHERE rowid = (SELECT rowid FROM kept_settings
                    ORDER BY owner IN (SELECT owner FROM players WHERE owner NOTNULL), rowid)"""
                )
        return m.KeptSettings(settings)
