"""A data folder that a release wrote opens whole. If one of these fails, fix the code."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.stored.reading import (
    LAPTOP,
    PHONE,
    RELEASES,
    ROOM_PASSWORD,
    Visitor,
    beat_bob,
    part_of,
    read_server,
    secret_in,
    set_age,
)
from tests.support.install import Install
from tests.support.processes import Server
from twinwell_protocol import messages as m

every_schema = pytest.mark.parametrize("stored", [*RELEASES, "schema-2"], indirect=True)
with_rooms = pytest.mark.parametrize("stored", RELEASES[1:], indirect=True)
from_0_3_0 = pytest.mark.parametrize("stored", RELEASES[2:], indirect=True)
SCHEMA_2_KEY = "7GQ2-XK4M-0ZTB-9RHC"


@pytest.fixture
def server(stored):
    with Server(stored / "server") as running:
        yield running


def refuse_claims(server):
    """Or the question would cover bob's screen."""
    for claim in json.loads(server.operate("--list-claims", "--json").stdout):
        server.operate("--refuse", claim["code"])


def tables_of(folder):
    def opened(row):
        """A room's password is hashed again by an upgrade; it has a test of its own."""
        row = dict(row)
        if "state" in row:
            row["state"] = json.loads(row["state"])
            row["state"]["password"] = "password" in row["state"]
        return row

    with closing(sqlite3.connect(folder / "history.sqlite")) as database:
        database.row_factory = sqlite3.Row
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: [opened(row) for row in database.execute(f"SELECT * FROM {name}")]
            for [name] in names
        }


@every_schema
def test_the_upgrade_keeps_every_column_of_every_row(stored):
    then = tables_of(stored / "server")
    then.pop("orders", None)  # each lasts only until the server has carried it out
    assert all(then.values()), "the set has a row in each table"
    with Server(stored / "server"):
        now = tables_of(stored / "server")
    for name, rows in then.items():
        kept = [{column: row[column] for column in rows[0]} for row in now[name]]
        assert [row for row in rows if row not in kept] == [], name


@every_schema
def test_a_player_is_shown_all_that_the_release_showed(server, stored, shown):
    assert part_of(read_server(server, stored), shown["server"]) == shown["server"]
    assert "WARNING" not in server.log.upper()


@every_schema
def test_a_name_is_still_held_unless_it_was_released(server):
    for asked, given in (("Zoë", "Zoë-2"), ("bob", "bob-2"), ("cy", "cy")):
        with Visitor(server, asked, b"a stranger") as stranger:
            assert stranger.welcome.name == given


@pytest.mark.parametrize(
    ("stored", "lead", "ratings"),
    [
        ("0.1.0", 2, [1686, 1314]),
        ("0.2.0", 4, [1782, 1138]),
        ("0.3.0", 4, [1782, 1138]),
    ],  # as the release rates it
    indirect=["stored"],
)
def test_the_ladder_goes_on(server, stored, lead, ratings):
    (stored / "config/twinwell/config.toml").unlink()  # for the usual keys
    for seat in stored.glob("**/seat-*"):
        seat.unlink()
    refuse_claims(server)
    assert f"you lead {lead}-0" in beat_bob(Install(), server, stored, "anew")
    players = json.loads(server.operate("--list-players", "--json").stdout)
    assert [each["rating"] for each in players if each["name"] in ("Zoë", "bob")] == ratings


@pytest.mark.parametrize("stored", [*RELEASES[1:], "schema-2"], indirect=True)
def test_a_key_and_its_devices_are_still_the_players(server, stored):
    kept = [path.read_text() for path in stored.glob("data/twinwell/identities/*/player-key")]
    [key] = kept or [SCHEMA_2_KEY]
    for secret, login in ((PHONE, {}), (b"a new device", {"player_key": key})):
        with Visitor(server, "Zoë", secret, **login) as device:
            assert (device.welcome.stands_for or device.welcome.name) == "Zoë"
            assert device.ask(m.AskPlayerKey(key), m.PlayerKey).key == key


@with_rooms
def test_locks_and_bans_still_hold(server):
    def answer(name, password):
        with Visitor(server, name, name.encode()) as visitor:
            heard = visitor.ask(m.Join("den", password), m.RoomView | m.Refused)
            return getattr(heard, "code", "let in")

    assert answer("fay", "wrong") == "password"
    assert answer("fay", ROOM_PASSWORD) == "let in"
    assert answer("eve", ROOM_PASSWORD) == "banned"
    with pytest.raises(AssertionError, match="banned"):
        Visitor(server, "mal", b"mallory")
    assert json.loads(server.operate("--list-bans", "--json").stdout) == ["192.0.2.7", "mallory"]


@with_rooms
def test_a_locked_rooms_rounds_are_still_hidden_from_strangers(server, stored):
    def rounds(*login):
        with Visitor(server, *login) as visitor:
            return {each.id for each in visitor.ask(m.AskReplays(), m.Replays).rounds}

    assert rounds("Zoë", secret_in(stored)) - rounds("fay", b"fay") == {5}


@with_rooms
@pytest.mark.parametrize("age", [0, 10**8], ids=["at once", "years later"])
def test_the_tournament_that_was_under_way_is_played_to_its_end(stored, age):
    set_age(stored, age)
    (stored / "config/twinwell/config.toml").unlink()
    with Server(stored / "server") as server:
        refuse_claims(server)
        beat_bob(Install(), server, stored, "cup")
        table = json.loads(server.operate("--standings", "cup", "--json").stdout)
    assert table["finished"]
    assert [(row["name"], row["rounds_won"]) for row in table["standings"]] == [
        ("Zoë", 2),
        ("bob", 0),
    ]


@from_0_3_0
def test_a_claim_that_was_waiting_can_be_approved(server):
    [claim] = json.loads(server.operate("--list-claims", "--json").stdout)
    server.operate("--approve", claim["code"])
    with Visitor(server, "bob", LAPTOP) as laptop:
        assert laptop.welcome.name == "bob"


@from_0_3_0
def test_the_password_in_the_invitation_stays_the_same(stored):
    password = json.loads((stored / "server/password.json").read_text())["text"]
    with Server(stored / "server") as server:
        assert f"--password {password} " in server.operate("--invitation").stdout
