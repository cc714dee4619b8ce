"""Make the golden files that are missing: `python -m tests.golden.make`.

A file that exists is never made again. It stands for what players have already saved.
"""

import json
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.replays import bot_duel, fingerprints, made_up, owners_of
from twinwell_protocol.messages import RoomOptions
from twinwell_protocol.replay import encode_replay
from twinwell_protocol.rounds import Player
from twinwell_server.history.database import FILE_NAME
from twinwell_server.history.migrations import MIGRATIONS
from twinwell_server.history.store import Store
from twinwell_server.logic.formats import tournament_of
from twinwell_server.logic.formats.ledger import Entry, Ledger, Showing
from twinwell_server.logic.stored import Identity, StoredBan, StoredMember, StoredRoom

FOLDER = Path(__file__).parent
DUELS = {
    "modern": "modern",
    "league": "league,spawn=low,clutch=false,opener_pieces=0",
    "league-2": "league",
    "messy": "league,garbage_messiness=30,garbage_cap=3",
    "retro": "retro",
    "classic": "classic",
    "brawl": "brawl",
    "options": "modern,attack=multiplier,rotation=srs,gravity=marathon,margin_seconds=10",
}
LEAST_FRAMES = 3900  # past the minute at which gravity starts to rise


def make_replay(path, rules):
    speeds = (2.5, 1.0) if rules == "brawl" else (2.0, 1.8)  # a brawl needs knock-outs
    duels = (bot_duel(rules, seed, (8, 8), speeds) for seed in range(200))
    replay = next(duel for duel in duels if duel.frames >= LEAST_FRAMES)
    path.write_bytes(encode_replay(replay))
    path.with_suffix(".json").write_text(json.dumps(fingerprints(replay)) + "\n")


def make_room():
    """A locked room whose double knockout of three has had a draw, two rounds and an award."""
    names = ("ann", "bob", "ゆき")
    people = [StoredMember(n, name, Identity(name.encode())) for n, name in enumerate(names)]
    tournament = tournament_of(Ledger(7, "double-knockout", [*map(Entry, range(3), names)], 2))
    for places in ((1, 1), (2, 1), (2, 1)):
        tournament.record(1, tuple(map(Showing, (1, 2), places, (0, 1), (10, 20))))
    tournament.award(2, 2)
    options = RoomOptions({"hold": False}, first_to=2, tournament="double-knockout")
    bans = [StoredBan(1, "troll", Identity(b"troll"), "192.0.2.1")]
    return StoredRoom(5, "den", options, people, b"hashed", bans, 0, tournament=tournament.ledger)


def make_database(path):
    teams = [Player("ann", 1), Player("bob", 1), Player("ゆき", 2), Player("dee", 2)]
    rounds = [
        made_up("ann", "bob", pieces=120, attack=30, garbage_cleared=6),
        made_up("ann", "bob"),
        made_up("bob", "ann"),
        made_up("ゆき", "ann", "bob"),
        made_up(*teams, places=[2, 2, 1, 1]),
        made_up(Player("Bot 5", bot=True), "dee"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        with closing(Store(Path(folder), replay_cap_bytes=0)) as store:
            for replay in rounds:
                store.rounds.record(replay, owners_of(replay))
            store.players.release("dee")
            store.rooms.keep(make_room(), 1_700_000_000)
        shutil.copyfile(Path(folder, FILE_NAME), path)


if __name__ == "__main__":
    for name, rules in DUELS.items():
        if not (FOLDER / f"{name}.twr").exists():
            make_replay(FOLDER / f"{name}.twr", rules)
    if not (database := FOLDER / f"history-{len(MIGRATIONS)}.sqlite").exists():
        make_database(database)
