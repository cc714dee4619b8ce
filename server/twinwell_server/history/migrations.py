"""The database's schema, as the steps from each version to the next."""

import json
import sqlite3
import time
from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from random import SystemRandom

import msgspec

from twinwell_protocol.room_password import SALT_BYTES, strengthened

from ..logic.formats import podium_of
from ..logic.formats.ledger import Ledger
from ..logic.records import new_results_key
from .tallies import count_rounds, credit_tournament, evening_for

Step = str | Callable[[sqlite3.Connection], None]

_QUICK_HASH_BYTES = SALT_BYTES + 32


def _place_afresh(database: sqlite3.Connection) -> None:
    """Standings are worked out from the ledger, whose rules for leavers have changed."""
    with_leavers = "ledger LIKE '%withdrawn%' OR ledger LIKE '%no-show%'"
    for number, text in database.execute(
        f"SELECT id, ledger FROM tournaments WHERE {with_leavers}"
    ):
        podium = "\n".join(podium_of(msgspec.json.decode(text, type=Ledger)))
        database.execute("UPDATE tournaments SET podium = ? WHERE id = ?", [podium, number])


def _guard_rooms(database: sqlite3.Connection) -> None:
    """It reads the JSON itself, since the classes of rooms may go on changing."""
    for key, number, state in database.execute("SELECT name_key, id, state FROM rooms").fetchall():
        room = json.loads(state)
        if len(old := b64decode(room.get("password", ""))) == _QUICK_HASH_BYTES:
            room["password"] = b64encode(strengthened(old[:SALT_BYTES], old[SALT_BYTES:])).decode()
            database.execute(
                "UPDATE rooms SET state = ? WHERE name_key = ?", [json.dumps(room), key]
            )
        if room["options"].get("unlisted"):
            marks = (mark for each in room["standings"] for mark in each["identity"].values())
            _hide_tournaments(database, key, number, [b64decode(mark) for mark in marks])
        for ban in room.get("bans", ()):
            _shut_out(database, number, [b64decode(mark) for mark in ban["identity"].values()])


def _hide_tournaments(
    database: sqlite3.Connection, key: str, room: int, marks: list[bytes]
) -> None:
    public = "room_key = ? AND locked_in ISNULL"
    players = database.execute(
        f"""SELECT DISTINCT owner FROM rounds JOIN results ON round = rounds.id
        JOIN players ON player = players.id
        WHERE owner NOTNULL AND tournament IN (SELECT id FROM tournaments WHERE {public})""",
        [key],
    )
    guests = [(room, mark) for mark in (*marks, *(owner for [owner] in players))]
    database.executemany("INSERT OR IGNORE INTO guests (room, mark) VALUES (?, ?)", guests)
    theirs = f"tournament IN (SELECT id FROM tournaments WHERE {public})"
    database.execute(f"UPDATE rounds SET locked_in = ? WHERE {theirs}", [room, key])
    database.execute(f"UPDATE tournaments SET locked_in = ? WHERE {public}", [room, key])


def _shut_out(database: sqlite3.Connection, room: int, marks: list[bytes]) -> None:
    """When they were banned was not kept, so they see up to the last round that they played."""
    query = """SELECT max(round), max(played_at) FROM players JOIN results ON player = players.id
        JOIN rounds ON round = rounds.id WHERE locked_in = ? AND owner = ?"""
    played = [database.execute(query, [room, mark]).fetchone() for mark in marks]
    last_round, at = max((each for each in played if each[0]), default=(0, 0))
    database.executemany(
        """UPDATE guests SET last_round = ?, last_tournament =
        (SELECT coalesce(max(number), 0) FROM tournaments WHERE ended_at <= ?)
        WHERE room = ? AND mark = ?""",
        [(last_round, at, room, mark) for mark in marks],
    )


def _begin_the_first_season(database: sqlite3.Connection) -> None:
    """It takes in every stored round and tournament. Which rounds made a match was not kept."""
    query = "INSERT INTO seasons SELECT 1, 'Season 1', coalesce(min(played_at), ?) FROM rounds"
    database.execute(query, [int(time.time())])
    database.execute("INSERT INTO links VALUES (0, ?)", [new_results_key(SystemRandom())])
    query = "SELECT id, coalesce(locked_in, 0), played_at FROM rounds WHERE NOT void ORDER BY id"
    for number, scope, played_at in database.execute(query):
        evening = evening_for(database, scope, played_at)
        database.execute("UPDATE rounds SET evening = ? WHERE id = ?", [evening, number])
    count_rounds(database)
    for [number] in database.execute("SELECT id FROM tournaments").fetchall():
        credit_tournament(database, number)


# Entry n takes the schema from version n to n + 1. Add to the end; never edit a released one.
MIGRATIONS: Sequence[Sequence[Step]] = (
    (
        """CREATE TABLE players (
            id INTEGER PRIMARY KEY,
            name_key TEXT NOT NULL UNIQUE,
            name TEXT NOT NULL,
            owner BLOB,
            mu REAL NOT NULL,
            sigma REAL NOT NULL,
            trend TEXT NOT NULL DEFAULT '[]',
            rounds INTEGER NOT NULL DEFAULT 0,
            wins INTEGER NOT NULL DEFAULT 0,
            best_pps INTEGER NOT NULL DEFAULT 0,
            best_apm INTEGER NOT NULL DEFAULT 0,
            best_vs INTEGER NOT NULL DEFAULT 0
        )""",
        """CREATE TABLE rounds (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            played_at INTEGER NOT NULL,
            frames INTEGER NOT NULL,
            rules TEXT NOT NULL,
            rated INTEGER NOT NULL,
            replay_bytes INTEGER NOT NULL
        )""",
        "CREATE INDEX kept_replays ON rounds (id, replay_bytes) WHERE replay_bytes > 0",
        """CREATE TABLE results (
            round INTEGER NOT NULL REFERENCES rounds,
            seat INTEGER NOT NULL,
            player INTEGER REFERENCES players,
            name TEXT NOT NULL,
            team INTEGER NOT NULL,
            place INTEGER NOT NULL,
            frames INTEGER NOT NULL,
            knockouts INTEGER NOT NULL,
            pieces INTEGER NOT NULL,
            lines INTEGER NOT NULL,
            attack INTEGER NOT NULL,
            PRIMARY KEY (round, seat)
        ) WITHOUT ROWID""",
        """CREATE TABLE head_to_head (
            winner INTEGER NOT NULL REFERENCES players,
            loser INTEGER NOT NULL REFERENCES players,
            wins INTEGER NOT NULL,
            PRIMARY KEY (winner, loser)
        ) WITHOUT ROWID""",
    ),
    (
        """CREATE TABLE player_keys (
            owner BLOB PRIMARY KEY,
            digest BLOB NOT NULL,
            devices TEXT NOT NULL
        ) WITHOUT ROWID""",
    ),
    (
        """CREATE TABLE rooms (
            name_key TEXT PRIMARY KEY,
            id INTEGER NOT NULL,
            saved_at INTEGER NOT NULL,
            state TEXT NOT NULL
        )""",
        """CREATE TABLE tournaments (
            number INTEGER PRIMARY KEY,
            id INTEGER NOT NULL UNIQUE,
            room TEXT NOT NULL,
            room_key TEXT NOT NULL,
            locked_in INTEGER,
            format TEXT NOT NULL,
            ended_at INTEGER NOT NULL,
            entrants INTEGER NOT NULL,
            podium TEXT NOT NULL,
            ledger TEXT NOT NULL
        )""",
        "CREATE TABLE guests (room INTEGER NOT NULL, mark BLOB NOT NULL, UNIQUE (room, mark))",
        "CREATE TABLE bans (mark BLOB PRIMARY KEY, label_key TEXT NOT NULL, label TEXT NOT NULL)",
        """CREATE TABLE saved_options (
            owner BLOB NOT NULL,
            name_key TEXT NOT NULL,
            name TEXT NOT NULL,
            options TEXT NOT NULL,
            PRIMARY KEY (owner, name_key)
        )""",
        "ALTER TABLE rounds ADD COLUMN locked_in INTEGER",
        "ALTER TABLE rounds ADD COLUMN tournament INTEGER",
        "ALTER TABLE rounds ADD COLUMN match_id INTEGER",
        "CREATE INDEX locked_rounds ON rounds (locked_in) WHERE locked_in NOTNULL",
        "CREATE INDEX tournament_rounds ON rounds (tournament, id) WHERE tournament NOTNULL",
        "CREATE INDEX results_of_players ON results (player)",
        "CREATE INDEX losses ON head_to_head (loser)",
    ),
    (
        "ALTER TABLE rounds ADD COLUMN void INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE guests ADD COLUMN last_round INTEGER",
        "ALTER TABLE guests ADD COLUMN last_tournament INTEGER",
        """CREATE TABLE claims (
            code TEXT PRIMARY KEY,
            made_at INTEGER NOT NULL,
            state TEXT NOT NULL
        )""",
        """CREATE TABLE orders (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            state TEXT NOT NULL,
            failure TEXT
        )""",
        _guard_rooms,
        _place_afresh,
    ),
    ("CREATE TABLE kept_settings (owner BLOB NOT NULL UNIQUE, settings TEXT NOT NULL)",),
    (
        """CREATE TABLE seasons (
            id INTEGER PRIMARY KEY,
            name TEXT NOT NULL,
            started_at INTEGER NOT NULL
        )""",
        """CREATE TABLE evenings (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            scope INTEGER NOT NULL,
            season INTEGER NOT NULL REFERENCES seasons,
            started_at INTEGER NOT NULL,
            ended_at INTEGER NOT NULL
        )""",
        "CREATE INDEX evenings_of_seasons ON evenings (scope, season, id)",
        """CREATE TABLE matches (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            id INTEGER NOT NULL UNIQUE,
            scope INTEGER NOT NULL,
            season INTEGER NOT NULL REFERENCES seasons,
            evening INTEGER NOT NULL REFERENCES evenings,
            room TEXT NOT NULL,
            played_at INTEGER NOT NULL,
            finished INTEGER NOT NULL,
            verdict TEXT NOT NULL,
            first_to INTEGER NOT NULL,
            win_by INTEGER NOT NULL,
            tournament INTEGER NOT NULL,
            fixture INTEGER
        )""",
        "CREATE INDEX matches_of_evenings ON matches (evening, number)",
        "CREATE INDEX finished_matches ON matches (scope, season, number) WHERE finished",
        "CREATE INDEX matches_of_tournaments ON matches (tournament) WHERE tournament > 0",
        """CREATE TABLE contenders (
            in_match INTEGER NOT NULL REFERENCES matches (id),
            member INTEGER NOT NULL,
            name TEXT NOT NULL,
            place INTEGER NOT NULL,
            wins INTEGER NOT NULL,
            points INTEGER NOT NULL,
            team INTEGER NOT NULL,
            bot INTEGER NOT NULL,
            player INTEGER REFERENCES players,
            PRIMARY KEY (in_match, member)
        ) WITHOUT ROWID""",
        "CREATE INDEX contenders_of_players ON contenders (player)",
        """CREATE TABLE tallies (
            scope INTEGER NOT NULL,
            season INTEGER NOT NULL,
            evening INTEGER NOT NULL,
            player INTEGER NOT NULL REFERENCES players,
            matches_won INTEGER NOT NULL DEFAULT 0,
            matches_lost INTEGER NOT NULL DEFAULT 0,
            matches_streak INTEGER NOT NULL DEFAULT 0,
            matches_best_streak INTEGER NOT NULL DEFAULT 0,
            rounds_won INTEGER NOT NULL DEFAULT 0,
            rounds_lost INTEGER NOT NULL DEFAULT 0,
            rounds_streak INTEGER NOT NULL DEFAULT 0,
            rounds_best_streak INTEGER NOT NULL DEFAULT 0,
            frames INTEGER NOT NULL DEFAULT 0,
            pieces INTEGER NOT NULL DEFAULT 0,
            attack INTEGER NOT NULL DEFAULT 0,
            vs_frames INTEGER NOT NULL DEFAULT 0,
            vs_lines INTEGER NOT NULL DEFAULT 0,
            best_pps REAL NOT NULL DEFAULT 0,
            best_apm REAL NOT NULL DEFAULT 0,
            best_vs REAL NOT NULL DEFAULT 0,
            PRIMARY KEY (scope, season, evening, player)
        ) WITHOUT ROWID""",
        "CREATE INDEX tallies_of_players ON tallies (player, scope, evening)",
        """CREATE TABLE rivalries (
            player INTEGER NOT NULL REFERENCES players,
            scope INTEGER NOT NULL,
            rival INTEGER NOT NULL REFERENCES players,
            season INTEGER NOT NULL,
            matches_won INTEGER NOT NULL DEFAULT 0,
            matches_lost INTEGER NOT NULL DEFAULT 0,
            rounds_won INTEGER NOT NULL DEFAULT 0,
            rounds_lost INTEGER NOT NULL DEFAULT 0,
            PRIMARY KEY (player, scope, rival, season)
        ) WITHOUT ROWID""",
        "CREATE INDEX rivalries_of_rivals ON rivalries (rival)",
        "CREATE TABLE links (scope INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE)",
        "ALTER TABLE rounds ADD COLUMN evening INTEGER",
        "ALTER TABLE rounds ADD COLUMN in_match INTEGER",
        "ALTER TABLE rounds ADD COLUMN nth INTEGER",
        "ALTER TABLE results ADD COLUMN garbage_cleared INTEGER",
        "ALTER TABLE results ADD COLUMN handicapped INTEGER",
        "ALTER TABLE results ADD COLUMN member INTEGER",
        "ALTER TABLE tournaments ADD COLUMN evening INTEGER",
        "ALTER TABLE tournaments ADD COLUMN champion INTEGER",
        _begin_the_first_season,
        "CREATE INDEX rounds_of_evenings ON rounds (evening, in_match, id)",
        "CREATE INDEX rounds_of_matches ON rounds (in_match, nth) WHERE in_match NOTNULL",
        "CREATE INDEX tournaments_of_evenings ON tournaments (evening, champion)",
        """CREATE INDEX tallies_by_merit ON tallies (scope, season, evening,
            matches_won DESC, rounds_won DESC, matches_lost, rounds_lost)""",
        *(
            f"CREATE INDEX {x}s ON tallies (scope, season, {x} DESC) WHERE evening = 0"
            for x in (
                "best_apm",
                "best_pps",
                "best_vs",
                "matches_best_streak",
                "rounds_best_streak",
            )
        ),
        "CREATE INDEX most_played ON rivalries (player, scope, rounds_won + rounds_lost)",
    ),
    (
        """CREATE TABLE daily_runs (
            id INTEGER PRIMARY KEY,
            day INTEGER NOT NULL,
            player INTEGER NOT NULL REFERENCES players,
            frames INTEGER NOT NULL,
            pieces INTEGER NOT NULL,
            stacking BLOB NOT NULL
        )""",
        "CREATE INDEX runs_of_days ON daily_runs (day, player, frames)",
        "CREATE INDEX runs_of_players ON daily_runs (player)",
    ),
    (
        # The preset has gained three rules that these rounds were played without.
        """UPDATE rounds SET rules = rules || ',spawn=low,clutch=false,opener_pieces=0'
            WHERE rules = 'league' OR rules LIKE 'league,%'""",
    ),
)
