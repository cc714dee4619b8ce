"""Rooms, their finished tournaments, and who may see what was played in private."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

import msgspec

from twinwell_protocol import messages as m
from twinwell_protocol.text import name_key
from twinwell_protocol.tournaments import PastTournament

from .. import limits
from ..errors import StartupError, damaged_room
from ..logic.formats import podium_of, tournament_of
from ..logic.formats.ledger import Ledger
from ..logic.formats.view import view_of
from ..logic.stored import Identity, StoredRoom
from .database import Subject
from .results_links import ResultsLinks
from .tallies import credit_tournament


def _visible(number: str, last: str) -> str:
    return f"""(locked_in ISNULL OR EXISTS (SELECT 1 FROM guests WHERE room = locked_in
        AND mark IN (:owner, :ticket) AND ({last} ISNULL OR {number} <= {last})))"""


# SQL conditions, which take the parameters that `asking` gives.
VISIBLE_ROUND = _visible("rounds.id", "last_round")
_VISIBLE_TOURNAMENT = _visible("tournaments.number", "last_tournament")
_FINISHED_IN_SCOPE = "FROM tournaments WHERE id = ? AND coalesce(locked_in, 0) = ?"


def asking(identity: Identity, **others: object) -> dict[str, object]:
    return {"owner": identity.owner, "ticket": identity.ticket, **others}


class Rooms(Subject):
    def keep(self, room: StoredRoom, now: int) -> None:
        with self._db.writing():
            self.write(room, now)

    def write(self, room: StoredRoom, now: int) -> None:
        """In the caller's transaction."""
        state = msgspec.json.encode(room).decode()
        self._db.execute(
            "REPLACE INTO rooms VALUES (?, ?, ?, ?)", [name_key(room.name), room.id, now, state]
        )
        self._note_guests(room)
        if room.results_key:
            ResultsLinks(self._db).replace(room.id, room.results_key)
        if (ledger := room.tournament) and ledger.finished:
            self._write_tournament(room, ledger, now)
        elif ledger:
            self._db.execute("DELETE FROM tournaments WHERE id = ?", [ledger.id])  # after an undo

    def forget(self, key: str, number: int) -> None:
        with self._db.writing():
            self._db.execute("DELETE FROM rooms WHERE name_key = ? AND id = ?", [key, number])
            self.forget_guests(number)

    def forget_guests(self, number: int) -> None:
        """Forget who may see this room's history, and its tables, if none of it is left."""
        is_left = self._db.execute(
            """SELECT 1 FROM rounds WHERE locked_in = ?1
            UNION ALL SELECT 1 FROM tournaments WHERE locked_in = ?1
            UNION ALL SELECT 1 FROM rooms WHERE id = ?1 LIMIT 1""",
            [number],
        ).fetchone()
        if not is_left:
            for rows in (
                "guests WHERE room = ?1",
                "links WHERE scope = ?1",
                """rivalries WHERE scope = ?1
                AND player IN (SELECT player FROM tallies WHERE scope = ?1)""",
                "tallies WHERE scope = ?1",
            ):
                self._db.execute(f"DELETE FROM {rows}", [number])

    def read(self, name: str | None = None) -> list[tuple[StoredRoom, int]]:
        """All, or the one of this name, with when each was written: the oldest first."""
        query = "SELECT name_key, state, saved_at FROM rooms WHERE ?1 ISNULL OR name_key = ?1"
        rooms = []
        for key, state, at in self._db.execute(f"{query} ORDER BY 3", [name and name_key(name)]):
            try:
                rooms.append((msgspec.json.decode(state, type=StoredRoom), at))
            except msgspec.DecodeError as error:
                raise StartupError(damaged_room(key, error)) from error
        return rooms

    def tournaments(self, skip: int, identity: Identity) -> m.Tournaments:
        most = limits.TOURNAMENTS_PER_PAGE
        past = self.list_tournaments(_VISIBLE_TOURNAMENT, asking(identity), most + 1, skip)
        return m.Tournaments(past[:most], skip, more=len(past) > most)

    def list_tournaments(
        self, which: str, values: Mapping[str, object], most: int, skip: int = 0
    ) -> list[PastTournament]:
        """Newest first. `which` is an SQL condition, with the parameters `values`."""
        rows = self._db.execute(
            f"""SELECT id, room, format, ended_at, entrants, podium FROM tournaments
            WHERE {which} ORDER BY number DESC LIMIT :most OFFSET :skip""",
            {**values, "most": most, "skip": skip},
        )
        return [
            PastTournament(number, room, format, ended_at, entrants, podium.split("\n"))
            for number, room, format, ended_at, entrants, podium in rows
        ]

    def standings(self, number: int, identity: Identity) -> m.Standings | m.Refused:
        query = f"""SELECT room, ledger, coalesce(locked_in, 0) FROM tournaments
            WHERE id = :id AND {_VISIBLE_TOURNAMENT}"""
        if row := self._db.execute(query, asking(identity, id=number)).fetchone():
            room, ledger, scope = row
            return m.Standings(_view(room, ledger), ResultsLinks(self._db).key_for(scope, identity))
        return m.Refused("ask_standings", "gone", "the server keeps no such standings for you")

    def tournament(self, scope: int, id: int) -> tuple[m.Tournament, int, int] | None:
        """Finished or under way, with when it last changed, and its evening if it has ended."""
        query = f"SELECT room, ledger, ended_at, coalesce(evening, 0) {_FINISHED_IN_SCOPE}"
        if row := self._db.execute(query, [id, scope]).fetchone():
            name, ledger, ended_at, evening = row
            return _view(name, ledger), ended_at, evening
        for room, saved_at in self._playing(scope, id):
            assert room.tournament
            return view_of(tournament_of(room.tournament), room.name), saved_at, 0
        return None

    def has_tournament(self, scope: int, id: int) -> bool:
        found = self._db.execute(f"SELECT 1 {_FINISHED_IN_SCOPE}", [id, scope]).fetchone()
        return bool(found or self.playing(scope, id))

    def playing(self, scope: int, tournament: int) -> str:
        """The name of the room in which it is under way, if any."""
        return next((room.name for room, _ in self._playing(scope, tournament)), "")

    def _playing(self, scope: int, tournament: int) -> Iterator[tuple[StoredRoom, int]]:
        query = "SELECT state, saved_at FROM rooms WHERE instr(state, ?)"  # to decode only a few
        for state, saved_at in self._db.execute(query, [f'"id":{tournament},']).fetchall():
            room = msgspec.json.decode(state, type=StoredRoom)
            ledger = room.tournament
            if ledger and ledger.id == tournament and not ledger.finished and room.scope == scope:
                yield room, saved_at

    def last_tournament(self, name: str) -> m.Tournament | None:
        query = "SELECT room, ledger FROM tournaments WHERE room_key = ? ORDER BY number DESC"
        row = self._db.execute(query, [name_key(name)]).fetchone()
        return _view(*row) if row else None

    def _note_guests(self, room: StoredRoom) -> None:
        """Whoever is no longer let in goes on seeing what was played until now, and no more."""
        admitted = [member for member in room.members if member.admitted]
        banned = {mark for ban in room.bans for mark in ban.identity.marks}
        marks = [mark for each in admitted for mark in each.identity.marks if mark not in banned]
        query = "SELECT mark FROM guests WHERE room = ? AND last_round ISNULL"
        seeing = {mark for [mark] in self._db.execute(query, [room.id])}
        self._db.executemany(
            """UPDATE guests SET last_round = (SELECT coalesce(max(id), 0) FROM rounds),
            last_tournament = (SELECT coalesce(max(number), 0) FROM tournaments)
            WHERE room = ? AND mark = ?""",
            [(room.id, mark) for mark in seeing.difference(marks)],
        )
        if room.scope:
            newcomers = [(room.id, mark) for mark in marks if mark not in seeing]
            self._db.executemany("REPLACE INTO guests (room, mark) VALUES (?, ?)", newcomers)
        newest_first = "SELECT rowid FROM guests WHERE room = ? ORDER BY rowid DESC"
        self._db.execute(
            f"DELETE FROM guests WHERE rowid IN ({newest_first} LIMIT -1 OFFSET ?)",
            [room.id, limits.MAX_GUESTS],
        )

    def _write_tournament(self, room: StoredRoom, ledger: Ledger, now: int) -> None:
        text = msgspec.json.encode(ledger).decode()
        query = "SELECT 1 FROM tournaments WHERE id = ? AND ledger = ?"
        if self._db.execute(query, [ledger.id, text]).fetchone():
            return
        podium = "\n".join(podium_of(ledger))
        where = [room.name, name_key(room.name), room.scope or None]
        self._db.execute(
            "REPLACE INTO tournaments VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
            [ledger.id, *where, ledger.format, now, len(ledger.entries), podium, text],
        )
        credit_tournament(self._db, ledger.id)
        newest_first = "SELECT number FROM tournaments ORDER BY number DESC"
        self._db.execute(
            f"DELETE FROM tournaments WHERE number IN ({newest_first} LIMIT -1 OFFSET ?)",
            [limits.MAX_STORED_TOURNAMENTS],
        )


@lru_cache(maxsize=8)  # the largest takes 30 ms, and slows the game loop meanwhile
def _view(room: str, ledger: str) -> m.Tournament:
    return view_of(tournament_of(msgspec.json.decode(ledger, type=Ledger)), room)
