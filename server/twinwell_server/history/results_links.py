"""The keys in the links to the results pages: one for each scope."""

from ..logic.stored import Identity
from .database import Subject


class ResultsLinks(Subject):
    def scope_of(self, key: str) -> int | None:
        query = "SELECT max(scope) FROM links WHERE key = ?"
        scope: int | None = self._db.execute(query, [key]).fetchone()[0]
        return scope

    def key_of(self, scope: int) -> str:
        row = self._db.execute("SELECT key FROM links WHERE scope = ?", [scope]).fetchone()
        return str(row[0]) if row else ""

    def key_for(self, scope: int, identity: Identity) -> str:
        """A private room's is only for those who are still let in."""
        query = "SELECT 1 FROM guests WHERE room = ? AND mark IN (?, ?) AND last_round ISNULL"
        is_let_in = self._db.execute(query, [scope, identity.owner, identity.ticket]).fetchone()
        return self.key_of(scope) if is_let_in or not scope else ""

    def replace(self, scope: int, key: str) -> None:
        self._db.execute("REPLACE INTO links VALUES (?, ?)", [scope, key])
