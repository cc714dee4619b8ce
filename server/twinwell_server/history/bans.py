"""The operator's bans. A ban is its label and some marks: digests of a player, or an address."""

from collections.abc import Iterable

from twinwell_protocol.text import name_key

from .database import Subject
from .rooms import Rooms


class Bans(Subject):
    def marks(self) -> frozenset[bytes]:
        return frozenset(mark for [mark] in self._db.execute("SELECT mark FROM bans"))

    def labels(self) -> list[str]:
        query = "SELECT min(label) FROM bans GROUP BY label_key ORDER BY label_key"
        return [label for [label] in self._db.execute(query)]

    def marks_of(self, name: str) -> set[bytes]:
        """Of whoever holds this name, or else of those who have had it in a room."""
        key = name_key(name)
        query = "SELECT owner FROM players WHERE name_key = ? AND owner NOTNULL"
        return {owner for [owner] in self._db.execute(query, [key])} or {
            mark
            for room, _ in Rooms(self._db).read()
            for member in room.members
            if name_key(member.name) == key
            for mark in member.identity.marks
        }

    def add(self, label: str, marks: Iterable[bytes]) -> None:
        rows = [(mark, name_key(label), label) for mark in marks]
        self._db.executemany("REPLACE INTO bans VALUES (?, ?, ?)", rows)

    def lift(self, label: str) -> bool:
        query = "DELETE FROM bans WHERE label_key = ?"
        return self._db.execute(query, [name_key(label)]).rowcount > 0
