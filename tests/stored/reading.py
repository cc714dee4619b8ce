"""All that an install shows of one set of stored files, asked through its public interfaces."""

import hashlib
import json
import socket
import sqlite3
import time
import tomllib
from collections import deque
from contextlib import closing, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tests.support.by_sight import drop_until, leave
from tests.support.probes import HELLO
from tests.support.processes import PATIENCE
from tests.support.sockets import LOOPBACK, client_context
from twinwell_protocol import messages as m
from twinwell_protocol.codec import encode, server_decoder

RELEASES = sorted(path.parent.name for path in Path(__file__).parent.glob("*/shown.json"))
ROOM_PASSWORD = "treacle"
PHONE = b"the secret of Zoe's other device"
LAPTOP = b"the secret of a device that claims to be bob"
_PASSING = {"member", "host", "terms"}  # fields that hold only for one run of a server


class Visitor:
    """Logs in over the wire, which is the same in every release."""

    def __init__(self, server, name, secret=b"", **login):
        plain = socket.create_connection((LOOPBACK, server.port), PATIENCE)
        self._socket = client_context().wrap_socket(plain)
        self._decoder, self._heard = server_decoder(), deque()
        self.send(HELLO)
        self.welcome = self.ask(m.Login(name, secret, brackets=True, **login), m.Welcome)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with self._socket, suppress(OSError):
            self.send(m.Quit())
            while self._socket.recv(2**16):
                pass

    def send(self, message):
        self._socket.sendall(encode(message))

    def ask(self, request, kind):
        self.send(request)
        return self.expect(kind)

    def expect(self, kind):
        while True:
            while not self._heard:
                data = self._socket.recv(2**16)
                assert data, "the server closed the connection"
                self._heard.extend(self._decoder.feed(data))
            if isinstance(message := self._heard.popleft(), kind):
                return message
            assert not isinstance(message, m.Refused | m.Goodbye), message


def folders(home):
    """Where a client whose home this is keeps its settings and its data, on any system."""
    return {"XDG_CONFIG_HOME": str(home / "config"), "XDG_DATA_HOME": str(home / "data")}


def secret_in(home):
    [path] = home.glob("data/twinwell/identities/*/secret")
    return path.read_bytes()


def set_age(home, seconds):
    """Of the stored rooms and claims. They lapse with time, and no test may depend on the date."""
    with closing(sqlite3.connect(home / "server/history.sqlite")) as database, database:
        for table, column in (("rooms", "saved_at"), ("claims", "made_at")):
            if database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone():
                database.execute(f"UPDATE {table} SET {column} = ?", [int(time.time() - seconds)])


def beat_bob(install, server, home, room, *flags):
    """Zoë wins a round. Returns her last screen."""
    flags = f"{server.address}/{room}", "--ready", *flags
    with install.client(*flags, "--name=Zoë", **folders(home)) as zoe:
        zoe.wait_for(f"Room {room}")
        with install.client(*flags, "--name=bob", **folders(home / "bob")) as bob:
            bob.wait_for("NEXT")
            drop_until(bob, "YOU LOSE")
            zoe.wait_for("YOU WIN", "Saved")
            bob.wait_for("Saved")
            shown = zoe.text
            if room != "cup":  # where leaving would end the tournament
                leave(zoe)
                leave(bob)
    return shown


def read_settings(install, home):
    path = home / "config/twinwell/config.toml"
    return tomllib.loads(install.output("tetris-client", "--show-config", "--config", path))


def read_replays(install, home):
    found = {}
    for path in sorted(home.rglob("*.twr")):
        install.output("tetris-replay", "verify", path)
        figures = json.loads(install.output("tetris-replay", "info", "--json", path))
        found[path.relative_to(home).as_posix()] = figures
    return found


def read_server(server, home):
    token = b"".join(path.read_bytes() for path in home.glob("data/twinwell/identities/*/seat-*"))
    with Visitor(server, "Zoë", secret_in(home), resume=token) as zoe:
        found = {"fingerprint": server.fingerprint, "name": zoe.welcome.name}
        if zoe.welcome.room:
            found["resumed"] = _read_room(zoe, zoe.welcome.room)
        found["ladder"] = zoe.ask(m.AskLadder(), m.Ladder).rungs
        found["rounds"] = zoe.ask(m.AskReplays(), m.Replays).rounds
        found["replays"] = [
            hashlib.sha256(zoe.ask(m.AskReplay(each.id), m.ReplayChunk).data).hexdigest()
            for each in found["rounds"]
        ]
        if m.EVENINGS in zoe.welcome.features:
            found["seasons"] = [zoe.ask(m.AskSeason(number), m.Season) for number in (1, 0)]
            found["kept settings"] = zoe.ask(m.AskKeptSettings(), m.KeptSettings).settings
            found |= _read_evenings(zoe)
    return _lasting(json.loads(msgspec.json.encode(found)))


def _read_evenings(zoe):
    past = zoe.ask(m.AskTournaments(), m.Tournaments).tournaments
    found = {
        "tournaments": past,
        "standings": [zoe.ask(m.AskStandings(each.id), m.Standings) for each in past],
        "saved options": zoe.ask(m.AskSavedOptions(), m.SavedOptions).saved,
    }
    for name in ("den", "final"):
        zoe.send(m.Join(name))
        found[name] = _read_room(zoe, name)
    return found


def _read_room(zoe, name):
    while (room := zoe.expect(m.RoomView)).name != name:
        pass
    tournament = zoe.expect(m.Tournament) if room.tournament else None
    if tournament:
        matches = [replace(each, until=0) for each in tournament.matches]  # a call starts afresh
        tournament = replace(tournament, matches=matches)
    return {"room": room, "tournament": tournament, "bans": zoe.ask(m.AskBans(), m.Bans).bans}


def _lasting(data):
    if isinstance(data, list):
        return [_lasting(each) for each in data]
    if not isinstance(data, dict):
        return data
    passing = _PASSING | {"id"} if "name" in data else _PASSING  # a member's id, not a round's
    return {key: _lasting(value) for key, value in data.items() if key not in passing}


def part_of(whole, like):
    """`whole`, without the fields that it has gained since `like`."""
    if isinstance(like, dict):
        return {key: part_of(whole[key], value) for key, value in like.items()}
    if isinstance(like, list):
        return [part_of(*pair) for pair in zip(whole, like, strict=True)]
    return whole
