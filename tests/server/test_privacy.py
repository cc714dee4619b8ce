"""What is played in private stays private, also in a database from before."""

import hashlib
import json
import sys
from base64 import b64encode
from contextlib import closing

import pytest

from tests.support.evenings import arrive, ask, beat
from tests.support.processes import run
from tests.support.rooms import world_in
from twinwell_protocol import messages as m
from twinwell_server.history.database import FILE_NAME, open_database
from twinwell_server.history.migrations import MIGRATIONS

SALT = bytes(range(16))
QUICK = SALT + hashlib.pbkdf2_hmac("sha256", b"sesame", SALT, 200)


def visible(client):
    ask(client, m.AskReplays())
    ask(client, m.AskTournaments())
    records = client.session.records
    return [each.id for each in records.page.rounds], [
        x.room for x in records.tournaments.tournaments
    ]


@pytest.mark.parametrize("how", ["banned", "removed", "left before a new password"])
def test_whoever_is_shut_out_sees_nothing_that_is_played_afterwards(world, how):
    options = m.RoomOptions(tournament="points", rounds=1)
    ann, bob, cy = (
        world.client(name, "den", options=options, room_password="a")
        for name in ("ann", "bob", "cy")
    )
    beat(ann, bob, cy)
    if how.startswith("left"):
        ask(cy, m.Leave())
    else:
        ask(ann, m.Kick(cy.session.id, ban=how == "banned"))
    ask(ann, m.Configure(options, "b"))
    beat(ann, bob)
    assert (visible(bob), visible(cy)) == (([2, 1], ["den"] * 2), ([1], ["den"]))
    ask(cy, m.AskReplay(2))
    assert cy.session.records.refusals["ask_replay"].endswith("private room")


def test_an_unlisted_room_is_named_only_to_those_who_were_in_it(world):
    ann, bob = arrive(world, "ann bob", "hideout", tournament="knockout", unlisted=True)
    beat(ann, bob)
    assert (visible(bob), visible(world.client("cy"))) == (([1], ["hideout"]), ([], []))


@pytest.fixture
def third_version(tmp_path):
    """A locked room from which bob was banned between two rounds, and an unlisted tournament."""

    def digest(name):
        return hashlib.sha256(name.encode()).digest()

    def who(name):
        return {"name": name, "identity": {"owner": b64encode(digest(name)).decode()}}

    standings = [{"number": 1, **who("ann")}]
    den = {"password": b64encode(QUICK).decode(), "bans": [{"id": 1, **who("bob")}], "options": {}}
    rooms = {"den": den, "hideout": {"options": {"unlisted": True}}}
    with closing(open_database(tmp_path / FILE_NAME, MIGRATIONS[:3])) as database:
        write = database.execute
        for number, (name, facts) in enumerate(rooms.items(), 1):
            state = json.dumps(
                {"id": number, "name": name, "standings": standings, "owner": 1} | facts
            )
            write("INSERT INTO rooms VALUES (?, ?, strftime('%s'), ?)", [name, number, state])
        for number, name in enumerate(("ann", "bob"), 1):
            columns = "id, name_key, name, owner, mu, sigma"
            write(
                f"INSERT INTO players ({columns}) VALUES (?, ?, ?, ?, 25, 8)",
                [number, name, name, digest(name)],
            )
            write("INSERT INTO guests VALUES (1, ?)", [digest(name)])
            write("INSERT INTO rounds VALUES (?, 1, 1, 'modern', 0, 0, 1, NULL, NULL)", [number])
            write(
                "INSERT INTO results VALUES (?, 0, ?, 'x', 0, 1, 1, 0, 0, 0, 0)",
                [number, 3 - number],
            )
        write(
            "INSERT INTO tournaments VALUES (1, 7, ?1, ?1, NULL, 'points', 1, 2, '', '')",
            ["hideout"],
        )
        write("INSERT INTO rounds VALUES (3, 1, 1, 'modern', 0, 0, NULL, 7, 0)")
        write("INSERT INTO results VALUES (3, 0, 1, 'ann', 0, 1, 1, 0, 0, 0, 0)")
    (tmp_path / FILE_NAME).chmod(0o644)
    return tmp_path


def test_an_older_database_keeps_its_passwords_under_a_slow_hash_and_for_its_owner(third_version):
    with world_in(third_version) as world:
        world.restart()
        assert world.client("cy", "den", room_password="wrong").refusal.code == "password"
        assert world.client("dee", "den", room_password="sesame").session.room
        assert visible(world.client("ann")) == ([3, 2, 1], ["hideout"])
        assert visible(world.client("bob")) == ([1], [])
        for path in third_version.glob(f"{FILE_NAME}*"):
            assert b64encode(QUICK) not in path.read_bytes()
            assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("upgraded", [False, True])
@pytest.mark.parametrize(
    "flag", ["--list-players", "--list-bans", "--list-claims", "--standings=den"]
)
def test_a_command_that_reads_writes_nothing(third_version, flag, upgraded):
    def contents():
        return {path: (path.read_bytes(), path.stat().st_mode) for path in third_version.iterdir()}

    if upgraded:
        open_database(third_version / FILE_NAME).close()
    before = contents()
    done = run("tetris-server", "--data-dir", third_version, flag)
    assert (done.returncode, bool(done.stdout), contents()) == (0, True, before)


@pytest.mark.parametrize("other", ["eve", "disguised"])
@pytest.mark.parametrize("has_left", [False, True])
def test_a_ban_reaches_the_players_other_windows(world, other, has_left):
    ann, bob, eve = (world.client(name, "den", room_password="a") for name in ("ann", "bob", "eve"))
    tab = world.client(other, "den", room_password="a", secret=b"eve")
    if has_left:
        ask(tab, m.Leave())
    ask(ann, m.Kick(eve.session.id, ban=True))
    assert tab.session.room is None
    beat(ann, bob)
    assert visible(tab) == visible(eve) == ([], [])
