"""Reading and writing the history. Every method blocks on the disk."""

import errno
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import permutations
from pathlib import Path
from typing import Any

from twinwell_engine import FPS, Handicap, Rules
from twinwell_protocol import messages as m
from twinwell_protocol.replay import Replay, encode_replay
from twinwell_protocol.rounds import Placing, winners
from twinwell_protocol.text import name_key
from twinwell_system.files import make_folder, write_whole

from .. import limits
from ..errors import RefusalError
from ..logic.ports import Filing, KeyRing, PlayersChange
from ..logic.stored import Identity, StoredClaim, StoredRoom
from .bans import Bans
from .database import FILE_NAME, check_version, open_database, read_database, transaction
from .orders import Orders
from .players import read_claims, read_key_rings, read_names, write_change
from .ratings import Seating, Skill, is_fair, skills_after, trend_after
from .replay_files import ReplayFiles, size_of
from .rooms import VISIBLE_ROUND, Rooms, asking, locked_in
from .saved_options import read_options, write_options

_BEST_FRAMES = 20 * FPS  # a rate over a shorter round is luck
_LISTED_NAMES = 4
STRANGER = Identity()


class Store:
    def __init__(self, folder: Path, replay_cap_bytes: int, *, read_only: bool = False) -> None:
        make_folder(folder)
        self._path = folder / FILE_NAME
        self._db = (read_database if read_only else open_database)(self._path)
        self.rooms, self.bans, self.orders = Rooms(self._db), Bans(self._db), Orders(self._db)
        self.replays = ReplayFiles(self._db, folder, replay_cap_bytes)
        self._inode = self._path.stat().st_ino
        self._seen_version: int | None = None

    def close(self) -> None:
        self._db.close()

    def was_changed(self) -> bool:
        """By another process, since the last call. The first call says that it was."""
        seen = self._seen_version
        [self._seen_version] = self._db.execute("PRAGMA data_version").fetchone()
        return bool(seen != self._seen_version)

    def owners(self) -> dict[str, bytes]:
        """Of every record, by the key of its name. A released one has none."""
        return dict(self._db.execute("SELECT name_key, coalesce(owner, x'') FROM players"))

    def ratings(self) -> dict[str, int]:
        rows = self._db.execute("SELECT name_key, mu FROM players")
        return {key: Skill(mu).rating for key, mu in rows}

    def keep_room(self, room: StoredRoom, now: int) -> None:
        with self._writing():
            self.rooms.write(room, now)

    def forget_room(self, key: str, number: int) -> None:
        with self._writing():
            self.rooms.forget(key, number)

    def saved_options(self, owner: bytes, change: m.SaveOptions | None) -> m.Message:
        try:
            if change:
                with self._writing():
                    write_options(self._db, owner, change)
        except RefusalError as refusal:
            return m.Refused("save_options", refusal.code, str(refusal))
        return read_options(self._db, owner)

    def key_rings(self) -> list[KeyRing]:
        return read_key_rings(self._db)

    def names(self) -> dict[bytes, str]:
        return read_names(self._db)

    def claims(self) -> list[tuple[StoredClaim, int]]:
        return read_claims(self._db)

    def change_players(self, change: PlayersChange, now: int) -> None:
        with self._writing():
            write_change(self._db, change, now)

    def release(self, name: str) -> bool:
        """Let the next player to finish a round under this name take over its record."""
        query = "UPDATE players SET owner = NULL WHERE name_key = ?"
        return self._db.execute(query, [name_key(name)]).rowcount > 0

    def record(
        self,
        replay: Replay,
        owners: Sequence[bytes],
        fair: bool = True,
        filing: Filing | None = None,
        names: Sequence[str] = (),
        *,
        overtaken: bool = False,  # by a later state of its room
    ) -> m.Saved:
        """When this returns, the result and its replay are on the disk.

        One that is not `fair` counts for nothing. `names` are of the records that it counts for.
        """
        file, path = encode_replay(replay), None
        size = len(file) if len(file) <= self.replays.cap_bytes else 0
        names = names or [each.name for each in replay.header.players]
        try:
            with self._writing():
                if filing and not overtaken:
                    # First, so that whoever has just been shut out does not see this round.
                    self.rooms.write(filing.room, replay.played_at)
                ids = [self._hold(name, owner) for name, owner in zip(names, owners, strict=True)]
                saved = self._add_round(replay, names, ids, size, fair)
                if filing:
                    self._file(saved.replay, filing)
                doomed = self.replays.past_the_cap(sparing=saved.replay)
                query = "UPDATE rounds SET replay_bytes = 0 WHERE id = ?"
                self._db.executemany(query, [[each] for each in doomed])
                doomed += self._drop_old_rounds(through=saved.replay - limits.MAX_STORED_ROUNDS)
                if size:
                    path = self.replays.path_of(saved.replay)
                    write_whole(path, file)
        except BaseException:
            # The cap counts only the files of committed rounds.
            if path:
                with suppress(OSError):
                    path.unlink()
            raise
        self.replays.delete(doomed)
        return saved

    def ladder(self, asker: str = "", rungs: int = limits.LADDER_RUNGS) -> m.Ladder:
        """The best `rungs` players, and the asker wherever they stand."""
        query = "SELECT id, trend = '[]', -mu, -wins FROM players WHERE name_key = ?"
        me, *my_order = self._db.execute(query, [name_key(asker)]).fetchone() or [None]
        order = "trend = '[]', -mu, -wins, id"
        query = """SELECT id, name, mu, trend, rounds, wins, best_pps, best_apm, best_vs,
            (SELECT wins FROM head_to_head WHERE winner = ?1 AND loser = id),
            (SELECT wins FROM head_to_head WHERE winner = id AND loser = ?1) FROM players"""
        best = f"WHERE id IN (SELECT id FROM players ORDER BY {order} LIMIT ?2) ORDER BY {order}"
        rows = dict(enumerate(self._db.execute(f"{query} {best}", [me, rungs]), 1))
        if me and all(row[0] != me for row in rows.values()):
            ahead = f"SELECT count(*) FROM players WHERE ({order}) <= (?, ?, ?, ?)"
            [rank] = self._db.execute(ahead, [*my_order, me]).fetchone()
            rows[rank] = self._db.execute(f"{query} WHERE id = ?1", [me]).fetchone()
        return m.Ladder([_rung(rank, row) for rank, row in rows.items()])

    def past_rounds(
        self, before: int, tournament: int = 0, identity: Identity = STRANGER
    ) -> m.Replays:
        wanted = "AND tournament = :tournament" if tournament else ""
        rows = self._db.execute(
            f"""SELECT id, played_at, frames, rules, replay_bytes, match_id,
                (SELECT count(*) FROM results WHERE round = id),
                (SELECT group_concat(name, char(10)) FROM (SELECT name FROM results
                    WHERE round = id ORDER BY place, seat LIMIT {_LISTED_NAMES}))
            FROM rounds WHERE id < :before {wanted} AND {VISIBLE_ROUND}
            ORDER BY id DESC LIMIT {limits.REPLAYS_PER_PAGE}""",
            asking(identity, before=before or 2**63 - 1, tournament=tournament),
        )
        rounds = [
            m.PastRound(number, at, frames, rules, names.split("\n"), players, size > 0, match)
            for number, at, frames, rules, size, match, players, names in rows
        ]
        return m.Replays(rounds, before, tournament)

    def replay_chunk(
        self, round_id: int, offset: int, identity: Identity = STRANGER
    ) -> m.ReplayChunk | m.Refused:
        query = f"SELECT {VISIBLE_ROUND}, replay_bytes FROM rounds WHERE id = :id"
        row = self._db.execute(query, asking(identity, id=round_id)).fetchone()
        visible, kept = row or (True, 0)
        if not visible:
            return m.Refused("ask_replay", "locked", "that round was played in a private room")
        path = self.replays.path_of(round_id)
        if not (size := kept and size_of(path)):
            return m.Refused("ask_replay", "gone", "the server no longer keeps that replay")
        with path.open("rb") as file:
            file.seek(min(offset, size))
            return m.ReplayChunk(round_id, offset, size, file.read(limits.REPLAY_CHUNK_BYTES))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        if not size_of(self._path) or self._path.stat().st_ino != self._inode:
            # SQLite would go on writing to its log, for a file that is gone.
            raise OSError(errno.ESTALE, f"{FILE_NAME} was removed, emptied or replaced")
        with transaction(self._db):
            check_version(self._db, self._path)  # a newer install's command may have upgraded it
            yield

    def _file(self, round_id: int, filing: Filing) -> None:
        room, match = filing
        tournament = room.tournament.id if room.tournament and match is not None else None
        self._db.execute(
            "UPDATE rounds SET locked_in = ?, tournament = ?, match_id = ? WHERE id = ?",
            [locked_in(room), tournament, match, round_id],
        )

    def _add_round(
        self, replay: Replay, names: Sequence[str], ids: list[int | None], size: int, fair: bool
    ) -> m.Saved:
        header, round_id = replay.header, self.replays.next_id()
        rated, rules = fair and is_fair(replay) and None not in ids, Rules.from_data(header.rules)
        self._db.execute(
            "INSERT INTO rounds (id, played_at, frames, rules, rated, replay_bytes, void)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            [round_id, replay.played_at, replay.frames, str(rules), rated, size, not fair],
        )
        for seat, (player, p) in enumerate(zip(header.players, replay.placings, strict=True)):
            figures = [p.place, p.frames, p.knockouts, p.pieces, p.lines, p.attack]
            self._db.execute(
                "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [round_id, seat, ids[seat], names[seat], player.team, *figures],
            )
        if fair:
            self._count(replay, ids)
        ratings = self._rate(replay, ids) if rated else []
        duel = self._head_to_head(*ids) if len(ids) == 2 and None not in ids else None
        return m.Saved(header.number, round_id, "", ratings, duel)

    def _hold(self, name: str, owner: bytes) -> int | None:
        """The id of the record that this owner holds, or has just taken, under this name."""
        if not owner:
            return None
        self._db.execute(
            """INSERT INTO players (name_key, name, owner, mu, sigma) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (name_key) DO UPDATE SET owner = excluded.owner, name = excluded.name
            WHERE owner ISNULL OR owner = excluded.owner""",
            [name_key(name), name, owner, *Skill()],
        )
        query = "SELECT max(id) FROM players WHERE name_key = ? AND owner = ?"
        held: int | None = self._db.execute(query, [name_key(name), owner]).fetchone()[0]
        return held

    def _count(self, replay: Replay, ids: list[int | None]) -> None:
        won = winners(replay.header, replay.placings)
        for seat, (player, p) in enumerate(
            zip(replay.header.players, replay.placings, strict=True)
        ):
            counts = p.frames >= _BEST_FRAMES and player.handicap == Handicap()
            self._db.execute(
                """UPDATE players SET rounds = rounds + 1, wins = wins + ?,
                best_pps = max(best_pps, ?), best_apm = max(best_apm, ?), best_vs = max(best_vs, ?)
                WHERE id = ?""",
                [seat in won, *(_rates(p) if counts else (0, 0, 0)), ids[seat]],
            )
        places = [(who, p.place) for who, p in zip(ids, replay.placings, strict=True) if who]
        self._db.executemany(
            "INSERT INTO head_to_head VALUES (?, ?, 1)"
            " ON CONFLICT (winner, loser) DO UPDATE SET wins = wins + 1",
            [(a, b) for (a, a_place), (b, b_place) in permutations(places, 2) if a_place < b_place],
        )

    def _rate(self, replay: Replay, ids: list[int | None]) -> list[tuple[int, int, int]]:
        query = "SELECT mu, sigma, trend FROM players WHERE id = ?"
        rows = [self._db.execute(query, [player]).fetchone() for player in ids]
        before = [Skill(mu, sigma) for mu, sigma, _ in rows]
        players = zip(replay.header.players, replay.placings, strict=True)
        seatings, changes = [Seating(player.team, p.place) for player, p in players], []
        for seat, after in enumerate(skills_after(seatings, before)):
            trend = trend_after(json.loads(rows[seat][2]), before[seat], after)
            self._db.execute(
                "UPDATE players SET mu = ?, sigma = ?, trend = ? WHERE id = ?",
                [*after, json.dumps(trend), ids[seat]],
            )
            changes.append((seat, before[seat].rating, after.rating))
        return changes

    def _head_to_head(self, first: int | None, second: int | None) -> tuple[int, int]:
        query = "SELECT total(wins) FROM head_to_head WHERE winner = ? AND loser = ?"
        [won] = self._db.execute(query, [first, second]).fetchone()
        [lost] = self._db.execute(query, [second, first]).fetchone()
        return int(won), int(lost)

    def _drop_old_rounds(self, through: int) -> list[int]:
        """A few at a time, each with the record of any player who has played nothing since."""
        query = "SELECT id, locked_in FROM rounds WHERE id <= ? ORDER BY id LIMIT 10"
        dropped = self._db.execute(query, [through]).fetchall()
        for number, room in dropped:
            query = "SELECT player FROM results WHERE round = ? AND player NOTNULL"
            players = self._db.execute(query, [number]).fetchall()
            self._db.execute("DELETE FROM results WHERE round = ?", [number])
            self._db.execute("DELETE FROM rounds WHERE id = ?", [number])
            idle = "AND NOT EXISTS (SELECT 1 FROM results WHERE player = ?1)"
            for rows in ("players WHERE id = ?1", "head_to_head WHERE (winner = ?1 OR loser = ?1)"):
                self._db.executemany(f"DELETE FROM {rows} {idle}", players)
            if room:
                self.rooms.forget_guests(room)
        return [number for number, _ in dropped]


def _rung(rank: int, row: Sequence[Any]) -> m.Rung:
    _, name, mu, trend, rounds, wins, pps, apm, vs, won, lost = row
    rating, duels = Skill(mu).rating, (won or 0, lost or 0)
    return m.Rung(rank, name, rating, json.loads(trend), rounds, wins, pps, apm, vs, duels)


def _rates(placing: Placing) -> list[int]:
    stats = placing.stats
    rates = (stats.pieces_per_second, stats.attack_per_minute, stats.vs_score)
    return [round(100 * rate(placing.frames)) for rate in rates]
