"""Reading and writing the history. Every method blocks on the disk."""

import json
from collections.abc import Sequence
from contextlib import suppress
from itertools import count, permutations
from pathlib import Path

from twinwell_engine import FPS, Handicap, Rules
from twinwell_protocol import messages as m
from twinwell_protocol.replay import SUFFIX, Replay, encode_replay
from twinwell_protocol.rounds import Placing, winners
from twinwell_protocol.text import name_key

from .. import limits
from ..files import write_whole
from .database import FILE_NAME, check_version, open_database, transaction
from .ratings import Skill, is_fair, skills_after

_TREND_LENGTH = 12
_BEST_FRAMES = 20 * FPS  # a rate over a shorter round is luck
_LISTED_NAMES = 4


class Store:
    def __init__(self, folder: Path, replay_cap_bytes: int) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path = folder / FILE_NAME
        self._db = open_database(self._path)
        self._replays = folder / "replays"
        self._replay_cap_bytes = replay_cap_bytes
        self._seen_version: int | None = None

    def close(self) -> None:
        self._db.close()

    def owners_if_changed(self) -> dict[str, bytes] | None:
        """Who holds each name, unless no other process has written since the last call."""
        [version] = self._db.execute("PRAGMA data_version").fetchone()
        if version == self._seen_version:
            return None
        self._seen_version = version
        return dict(self._db.execute("SELECT name_key, owner FROM players WHERE owner NOTNULL"))

    def release(self, name: str) -> bool:
        """Let the next player to finish a round under this name take over its record."""
        query = "UPDATE players SET owner = NULL WHERE name_key = ?"
        return self._db.execute(query, [name_key(name)]).rowcount > 0

    def record(self, replay: Replay, owners: Sequence[bytes]) -> m.Saved:
        """When this returns, the result and its replay are on the disk."""
        file, path = encode_replay(replay), None
        size = len(file) if len(file) <= self._replay_cap_bytes else 0
        try:
            with transaction(self._db):
                check_version(self._db, self._path)  # a newer server may share the folder
                saved = self._add_round(replay, owners, size)
                self._make_room()
                if size:
                    path = self._replay_path(saved.replay)
                    self._replays.mkdir(exist_ok=True)
                    write_whole(path, file)
        except BaseException:
            # The cap counts only the files of committed rounds.
            if path:
                with suppress(OSError):
                    path.unlink()
            raise
        return saved

    def ladder(self, asker: str = "", rungs: int = limits.LADDER_RUNGS) -> m.Ladder:
        """The best `rungs` players, and the asker wherever they stand."""
        query = "SELECT id FROM players WHERE name_key = ?"
        [asker_id] = self._db.execute(query, [name_key(asker)]).fetchone() or [None]
        rows = self._db.execute(
            """SELECT * FROM (
                SELECT row_number() OVER (ORDER BY trend = '[]', mu DESC, wins DESC, id) AS rank,
                    id, name, mu, trend, rounds, wins, best_pps, best_apm, best_vs
                FROM players
            ) WHERE rank <= ? OR id = ?""",
            [rungs, asker_id],
        ).fetchall()
        return m.Ladder(
            [
                m.Rung(
                    *(rank, name, Skill(mu).rating, json.loads(trend), rounds, wins, pps, apm, vs),
                    self._head_to_head(asker_id, player),
                )
                for rank, player, name, mu, trend, rounds, wins, pps, apm, vs in rows
            ]
        )

    def past_rounds(self, before: int) -> m.Replays:
        rounds = []
        for round_id, played_at, frames, rules, size in self._db.execute(
            "SELECT id, played_at, frames, rules, replay_bytes FROM rounds"
            " WHERE id < ? ORDER BY id DESC LIMIT ?",
            [before or 2**63 - 1, limits.REPLAYS_PER_PAGE],
        ).fetchall():
            query = "SELECT name FROM results WHERE round = ? ORDER BY place, seat"
            names = [name for [name] in self._db.execute(query, [round_id])]
            listed = names[:_LISTED_NAMES]
            rounds.append(
                m.PastRound(round_id, played_at, frames, rules, listed, len(names), size > 0)
            )
        return m.Replays(rounds, before)

    def replay_chunk(self, round_id: int, offset: int) -> m.ReplayChunk | m.Refused:
        try:
            with self._replay_path(round_id).open("rb") as file:
                size = file.seek(0, 2)
                file.seek(min(offset, size))
                return m.ReplayChunk(round_id, offset, size, file.read(limits.REPLAY_CHUNK_BYTES))
        except FileNotFoundError:
            return m.Refused("ask_replay", "gone", "the server no longer keeps that replay")

    def _replay_path(self, round_id: int) -> Path:
        return self._replays / f"{round_id:08}{SUFFIX}"

    def _add_round(self, replay: Replay, owners: Sequence[bytes], size: int) -> m.Saved:
        header, round_id = replay.header, self._next_id()
        ids = [self._claim(p.name, who) for p, who in zip(header.players, owners, strict=True)]
        rated, rules = is_fair(replay) and None not in ids, str(Rules.from_data(header.rules))
        self._db.execute(
            "INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?)",
            [round_id, replay.played_at, replay.frames, rules, rated, size],
        )
        self._add_results(round_id, replay, ids)
        ratings = self._rate(replay, ids) if rated else []
        duel = self._head_to_head(*ids) if len(ids) == 2 and None not in ids else None
        return m.Saved(header.number, round_id, "", ratings, duel)

    def _next_id(self) -> int:
        """Never that of a file: a database restored from a backup is behind its replays."""
        [last] = self._db.execute("SELECT max(id) FROM rounds").fetchone()
        return next(n for n in count((last or 0) + 1) if not self._replay_path(n).exists())

    def _claim(self, name: str, owner: bytes) -> int | None:
        """The id of the record that this owner holds, or has just taken, under this name."""
        if not owner:
            return None
        rows = self._db.execute(
            """INSERT INTO players (name_key, name, owner, mu, sigma) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (name_key) DO UPDATE SET owner = excluded.owner, name = excluded.name
            WHERE owner ISNULL OR owner = excluded.owner RETURNING id""",
            [name_key(name), name, owner, *Skill()],
        ).fetchall()
        return int(rows[0][0]) if rows else None

    def _add_results(self, round_id: int, replay: Replay, ids: list[int | None]) -> None:
        won = winners(replay.header, replay.placings)
        for seat, (player, p) in enumerate(
            zip(replay.header.players, replay.placings, strict=True)
        ):
            figures = [p.place, p.frames, p.knockouts, p.pieces, p.lines, p.attack]
            self._db.execute(
                "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [round_id, seat, ids[seat], player.name, player.team, *figures],
            )
            counts = p.frames >= _BEST_FRAMES and player.handicap == Handicap()
            self._db.execute(
                """UPDATE players SET rounds = rounds + 1, wins = wins + ?,
                best_pps = max(best_pps, ?), best_apm = max(best_apm, ?), best_vs = max(best_vs, ?)
                WHERE id = ?""",
                [seat in won, *(_rates(p) if counts else (0, 0, 0)), ids[seat]],
            )
        places = [(who, p.place) for who, p in zip(ids, replay.placings, strict=True) if who]
        self._db.executemany(
            "INSERT INTO head_to_head VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET wins = wins + 1",
            [(a, b) for (a, a_place), (b, b_place) in permutations(places, 2) if a_place < b_place],
        )

    def _rate(self, replay: Replay, ids: list[int | None]) -> list[tuple[int, int, int]]:
        query = "SELECT mu, sigma, trend FROM players WHERE id = ?"
        rows = [self._db.execute(query, [player]).fetchone() for player in ids]
        before = [Skill(mu, sigma) for mu, sigma, _ in rows]
        changes = []
        for seat, after in enumerate(skills_after(replay, before)):
            trend = [*(json.loads(rows[seat][2]) or [before[seat].rating]), after.rating]
            self._db.execute(
                "UPDATE players SET mu = ?, sigma = ?, trend = ? WHERE id = ?",
                [*after, json.dumps(trend[-_TREND_LENGTH:]), ids[seat]],
            )
            changes.append((seat, before[seat].rating, after.rating))
        return changes

    def _head_to_head(self, first: int | None, second: int | None) -> tuple[int, int]:
        query = "SELECT total(wins) FROM head_to_head WHERE winner = ? AND loser = ?"
        [won] = self._db.execute(query, [first, second]).fetchone()
        [lost] = self._db.execute(query, [second, first]).fetchone()
        return int(won), int(lost)

    def _make_room(self) -> None:
        """Delete the oldest replays until all fit under the cap. Their results stay."""
        kept = "FROM rounds WHERE replay_bytes > 0"
        [total] = self._db.execute(f"SELECT total(replay_bytes) {kept}").fetchone()
        while total > self._replay_cap_bytes:
            query = f"SELECT id, replay_bytes {kept} ORDER BY id LIMIT 1"
            oldest, size = self._db.execute(query).fetchone()
            self._replay_path(oldest).unlink(missing_ok=True)
            self._db.execute("UPDATE rounds SET replay_bytes = 0 WHERE id = ?", [oldest])
            total -= size


def _rates(placing: Placing) -> list[int]:
    stats = placing.stats
    rates = (stats.pieces_per_second, stats.attack_per_minute, stats.vs_score)
    return [round(100 * rate(placing.frames)) for rate in rates]
