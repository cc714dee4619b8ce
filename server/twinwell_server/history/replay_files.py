"""The folder of replays, and its cap. The database says which of the files count."""

import sqlite3
from contextlib import suppress
from itertools import count
from pathlib import Path

from twinwell_protocol.replay import SUFFIX

from .database import size_of

FOLDER_NAME = "replays"
_KEPT = "FROM rounds INDEXED BY kept_replays WHERE replay_bytes > 0"


class ReplayFiles:
    def __init__(self, database: sqlite3.Connection, folder: Path, cap_bytes: int) -> None:
        self._db, self._folder, self.cap_bytes = database, folder / FOLDER_NAME, cap_bytes

    def path_of(self, round_id: int) -> Path:
        return self._folder / f"{round_id:08}{SUFFIX}"

    def next_id(self) -> int:
        """It skips ids that have a file, which a database from a backup may not know of."""
        [last] = self._db.execute("SELECT max(id) FROM rounds").fetchone()
        return next(n for n in count((last or 0) + 1) if not self.path_of(n).exists())

    def spoilt(self) -> list[Path]:
        """Those that should be kept, but are missing or not of the size that was saved."""
        sizes = self._db.execute(f"SELECT id, replay_bytes {_KEPT}")
        paths = ((self.path_of(round_id), size) for round_id, size in sizes)
        return [path for path, size in paths if size_of(path) != size]

    def past_the_cap(self, sparing: int = 0) -> list[int]:
        """Which to delete: oldest first, tournaments' last. A cap of 0 deletes none."""
        [total] = self._db.execute(f"SELECT total(replay_bytes) {_KEPT}").fetchone()
        doomed: list[int] = []
        for which in ("ISNULL", "NOTNULL") if self.cap_bytes else ():
            query = (
                f"SELECT id, replay_bytes {_KEPT} AND id != ? AND tournament {which} ORDER BY id"
            )
            for round_id, size in self._db.execute(query, [sparing]):
                if total <= self.cap_bytes:
                    return doomed
                doomed.append(round_id)
                total -= size
        return doomed

    def delete(self, round_ids: list[int]) -> None:
        """Call it after the commit, so that a save that fails deletes nothing."""
        for round_id in round_ids:
            with suppress(OSError):
                self.path_of(round_id).unlink()
