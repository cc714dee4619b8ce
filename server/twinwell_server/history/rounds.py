"""The rounds that were played: saving each with its replay, and listing them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from twinwell_engine import Handicap, Rules
from twinwell_protocol import messages as m
from twinwell_protocol.replay import Replay, encode_replay
from twinwell_system.files import write_whole

from .. import limits
from ..logic.ports import Filing
from ..logic.stored import Identity
from .database import Database, size_of
from .ladder import Ladder
from .matches import Matches
from .players import drop_idle_players
from .ratings import is_fair
from .replay_files import ReplayFiles
from .rooms import VISIBLE_ROUND, Rooms, asking
from .tallies import count_rounds, evening_for

_LISTED_NAMES = 4
_IN_SCOPE = """(coalesce(locked_in, 0) = :scope
    OR EXISTS (SELECT 1 FROM matches WHERE matches.id = in_match AND scope = :scope))"""
STRANGER = Identity()


def record_names(replay: Replay, filing: Filing | None) -> Sequence[str]:
    return filing.names if filing and filing.names else [p.name for p in replay.header.players]


def list_rounds(
    database: Database, which: str, values: Mapping[str, object], most: int, skip: int = 0
) -> list[m.PastRound]:
    """Newest first. `which` is an SQL condition, with the parameters `values`."""
    rows = database.execute(
        f"""SELECT id, played_at, frames, rules, replay_bytes, match_id,
            (SELECT count(*) FROM results WHERE round = id),
            (SELECT group_concat(name, char(10)) FROM (SELECT name FROM results
                WHERE round = id ORDER BY place, seat LIMIT {_LISTED_NAMES}))
        FROM rounds WHERE {which} ORDER BY id DESC LIMIT :most OFFSET :skip""",
        {**values, "most": most, "skip": skip},
    )
    return [
        m.PastRound(number, at, frames, rules, names.split("\n"), players, size > 0, match)
        for number, at, frames, rules, size, match, players, names in rows
    ]


class Rounds:
    def __init__(self, database: Database, replays: ReplayFiles) -> None:
        self._db, self._replays = database, replays
        self._ladder, self._rooms = Ladder(database), Rooms(database)
        self._matches = Matches(database)

    def record(
        self,
        replay: Replay,
        owners: Sequence[bytes],
        fair: bool = True,
        filing: Filing | None = None,
        *,
        overtaken: bool = False,  # a later state of its room has been written already
    ) -> m.Saved:
        """When this returns it is on the disk. One that is not `fair` counts for nothing."""
        file, path = encode_replay(replay), None
        size = len(file) if len(file) <= self._replays.cap_bytes else 0
        try:
            with self._db.writing():
                if filing and not overtaken:
                    # First, so that whoever has just been shut out does not see this round.
                    self._rooms.write(filing.room, replay.played_at)
                saved = self._add_round(replay, owners, fair, filing, size)
                doomed = self._replays.past_the_cap(sparing=saved.replay)
                query = "UPDATE rounds SET replay_bytes = 0 WHERE id = ?"
                self._db.executemany(query, [[each] for each in doomed])
                doomed += self._drop_old_rounds(through=saved.replay - limits.MAX_STORED_ROUNDS)
                if size:
                    path = self._replays.path_of(saved.replay)
                    write_whole(path, file)
        except BaseException:
            # The cap counts only the files of committed rounds.
            if path:
                with suppress(OSError):
                    path.unlink()
            raise
        self._replays.delete(doomed)
        return saved

    def page(self, before: int, tournament: int = 0, identity: Identity = STRANGER) -> m.Replays:
        wanted = "AND tournament = :tournament" if tournament else ""
        values = asking(identity, before=before or 2**63 - 1, tournament=tournament)
        which = f"id < :before {wanted} AND {VISIBLE_ROUND}"
        rounds = list_rounds(self._db, which, values, limits.REPLAYS_PER_PAGE)
        return m.Replays(rounds, before, tournament)

    def replay_chunk(
        self, round_id: int, offset: int, identity: Identity = STRANGER
    ) -> m.ReplayChunk | m.Refused:
        query = f"SELECT {VISIBLE_ROUND}, replay_bytes FROM rounds WHERE id = :id"
        row = self._db.execute(query, asking(identity, id=round_id)).fetchone()
        visible, kept = row or (True, 0)
        if not visible:
            return m.Refused("ask_replay", "locked", "that round was played in a private room")
        path = self._replays.path_of(round_id)
        if not (size := kept and size_of(path)):
            return m.Refused("ask_replay", "gone", "the server no longer keeps that replay")
        with path.open("rb") as file:
            file.seek(min(offset, size))
            return m.ReplayChunk(round_id, offset, size, file.read(limits.REPLAY_CHUNK_BYTES))

    def replay_bytes(self, scope: int, round_id: int) -> int | None:
        """0 if its replay is no longer kept, and None if that scope has no such round."""
        query = f"SELECT max(replay_bytes) FROM rounds WHERE id = :id AND {_IN_SCOPE}"
        size: int | None = self._db.execute(query, {"id": round_id, "scope": scope}).fetchone()[0]
        return size

    def _add_round(
        self, replay: Replay, owners: Sequence[bytes], fair: bool, filing: Filing | None, size: int
    ) -> m.Saved:
        names = record_names(replay, filing)
        ids = [self._ladder.hold(name, owner) for name, owner in zip(names, owners, strict=True)]
        header, round_id = replay.header, self._replays.next_id()
        rated, rules = fair and is_fair(replay) and None not in ids, Rules.from_data(header.rules)
        self._db.execute(
            "INSERT INTO rounds (id, played_at, frames, rules, rated, replay_bytes, void)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            [round_id, replay.played_at, replay.frames, str(rules), rated, size, not fair],
        )
        if filing:
            room, match = filing.room, filing.match
            tournament = room.tournament.id if room.tournament and match is not None else None
            query = "UPDATE rounds SET locked_in = ?, tournament = ?, match_id = ? WHERE id = ?"
            self._db.execute(query, [room.scope or None, tournament, match, round_id])
        for seat, (player, p) in enumerate(zip(header.players, replay.placings, strict=True)):
            figures = [p.place, p.frames, p.knockouts, p.pieces, p.lines, p.attack]
            figures += [p.garbage_cleared, player.handicap != Handicap()]
            self._db.execute(
                "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
                [round_id, seat, ids[seat], names[seat], player.team, *figures],
            )
        if fair:
            self._ladder.count(replay, ids)
            self._count_in_the_season(round_id, replay.played_at, filing)
        ratings = self._ladder.rate(replay, ids) if rated else []
        duel = self._ladder.head_to_head(*ids) if len(ids) == 2 and None not in ids else None
        return m.Saved(header.number, round_id, "", ratings, duel)

    def _count_in_the_season(self, round_id: int, played_at: int, filing: Filing | None) -> None:
        evening = evening_for(self._db, filing.room.scope if filing else 0, played_at)
        self._db.execute("UPDATE rounds SET evening = ? WHERE id = ?", [evening, round_id])
        count_rounds(self._db, "game.id = :id", id=round_id)
        if filing and filing.part:
            self._matches.add_round(round_id, filing.part, filing.room.name)

    def _drop_old_rounds(self, through: int) -> list[int]:
        """Delete a few rounds, and the record of any player who has no others."""
        query = (
            "SELECT id, locked_in, in_match, evening FROM rounds WHERE id <= ? ORDER BY id LIMIT 10"
        )
        dropped = self._db.execute(query, [through]).fetchall()
        for number, room, match, evening in dropped:
            query = "SELECT player FROM results WHERE round = ? AND player NOTNULL"
            players = self._db.execute(query, [number]).fetchall()
            self._db.execute("DELETE FROM results WHERE round = ?", [number])
            self._db.execute("DELETE FROM rounds WHERE id = ?", [number])
            drop_idle_players(self._db, players)
            self._matches.forget_if_empty(match)
            self._forget_evening_if_empty(evening)
            if room:
                self._rooms.forget_guests(room)
        return [number for number, *_ in dropped]

    def _forget_evening_if_empty(self, evening: int) -> None:
        """Its season keeps what it counted."""
        query = """SELECT 1 FROM rounds WHERE evening = ?1
            UNION ALL SELECT 1 FROM matches WHERE evening = ?1 LIMIT 1"""
        if not self._db.execute(query, [evening]).fetchone():
            self._db.execute(
                """DELETE FROM tallies WHERE (scope, season, evening) =
                (SELECT scope, season, id FROM evenings WHERE id = ?)""",
                [evening],
            )
            self._db.execute("DELETE FROM evenings WHERE id = ?", [evening])
