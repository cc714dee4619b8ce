"""The options that each player has saved under a name."""

import msgspec

from twinwell_protocol import checks
from twinwell_protocol import messages as m
from twinwell_protocol.limits import MAX_SAVED_OPTIONS
from twinwell_protocol.text import name_key

from ..errors import RefusalError, refusing
from ..limits import MAX_STORED_OPTIONS
from ..logic.rooms.options import check_options
from .database import Subject


class SavedOptions(Subject):
    def read(self, owner: bytes) -> m.SavedOptions:
        query = "SELECT name, options FROM saved_options WHERE owner = ? ORDER BY name_key"
        rows = self._db.execute(query, [owner])
        return m.SavedOptions(
            [(name, msgspec.json.decode(options, type=m.RoomOptions)) for name, options in rows]
        )

    def save(self, owner: bytes, request: m.SaveOptions) -> m.Message:
        try:
            with self._db.writing():  # which a refusal rolls back
                self._write(owner, request)
        except RefusalError as refusal:
            return m.Refused("save_options", refusal.code, str(refusal))
        return self.read(owner)

    def _write(self, owner: bytes, request: m.SaveOptions) -> None:
        if not owner:
            raise RefusalError("no_identity", "your client keeps no identity to save options under")
        with refusing("length"):
            name = checks.options_name(request.name)
        key = name_key(name)
        self._db.execute("DELETE FROM saved_options WHERE owner = ? AND name_key = ?", [owner, key])
        if request.options is None:
            return
        check_options(request.options)
        query = "SELECT count(*), (SELECT count(*) FROM saved_options) FROM saved_options"
        theirs, in_all = self._db.execute(f"{query} WHERE owner = ?", [owner]).fetchone()
        if theirs >= MAX_SAVED_OPTIONS:
            raise RefusalError("full", f"you have {MAX_SAVED_OPTIONS} sets saved; forget one first")
        if in_all >= MAX_STORED_OPTIONS:
            raise RefusalError(
                "full", f"the server has its limit of {MAX_STORED_OPTIONS} saved sets"
            )
        options = msgspec.json.encode(request.options).decode()
        self._db.execute(
            "INSERT INTO saved_options VALUES (?, ?, ?, ?)", [owner, key, name, options]
        )
