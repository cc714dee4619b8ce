"""One property, on the real store: under random requests, full and read-only disks, kills and
restarts, all that was confirmed is there afterwards, and every ban and lock holds."""

import os
import sys
import tempfile
from contextlib import closing, nullcontext
from pathlib import Path
from random import Random

import pytest

from tests.support.disks import files_limited_to, read_only
from tests.support.probes import HELLO, Probe
from twinwell_protocol import messages as m
from twinwell_protocol.replay import decode_replay, verify
from twinwell_protocol.room_password import as_pass
from twinwell_server.cli.administer import opened
from twinwell_server.errors import StartupError
from twinwell_server.history.history import History
from twinwell_server.logic.hub import Hub

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits and modes")

SEEDS = int(os.environ.get("TWINWELL_EXAMPLES", "0")) // 20 or 25
ROOMS, GUESTS = ("main", "den"), ("ann", "bob", "cy", "dee")
OPEN = ("", frozenset())  # a door: its pass, and who is banned


class Server:
    """The real logic and history, with the disk's work done a job at a time."""

    def __init__(self, folder, random):
        self.folder, self.random, self.now = folder, random, 1000.0
        self.disk = nullcontext
        self.start()

    def start(self):
        with self.disk():
            self.history = History(self.folder, 10**8)
        self.hub = Hub(self.history, random=Random(self.random.random()))
        self.hub.restore(self.history.take_rooms(), self.now)

    def work(self, most=1000):
        for _ in range(most):
            if not (job := self.history.queue.next(self.now)):
                return
            with self.disk():
                outcome = self.history.perform(job)
            self.history.queue.finish(job, outcome, self.now)

    def wait(self, seconds):
        self.now += seconds
        self.hub.tick(self.now)
        with self.disk():
            news = self.history.look()
        if news:
            self.history.learn(news)


class Evening:
    def __init__(self, folder, seed):
        self.random = Random(seed)
        self.server = Server(folder, self.random)
        self.probes = []
        # What has been confirmed. Of each room's doors the first is, and the rest were asked for.
        self.doors = {room: [OPEN] for room in ROOMS}
        self.rounds, self.keys, self.devices = {}, {}, {}
        self.holders = {}
        self.gather()
        self.server.work()

    def visitor(self, name, secret=None, key=""):
        """From an address of their own, so that no limit on guesses is met."""
        login = m.Login(name, secret or name.encode(), player_key=key)
        probe = Probe(self.server, HELLO, login, address=str(self.random.random()))
        probe.name, probe.secret = name, login.secret
        self.probes.append(probe)
        return probe

    def gather(self):
        self.owners = {room: self.visitor(f"{room}'s") for room in ROOMS}
        for room, owner in self.owners.items():
            owner.say(m.Join(room))
            owner.room, owner.warned, owner.awaits = room, False, None

    def enter(self, name, room, password=None, secret=None):
        guest = self.visitor(name, secret)
        guest.say(m.Join(room, self.doors[room][-1][0] if password is None else password))
        return guest

    def change_door(self, room, request, door, confirmed_by):
        owner = self.owners[room]
        self.listen()
        owner.say(request)
        assert not owner.last(m.Refused)
        if door != self.doors[room][-1]:
            self.doors[room].append(door)
            owner.awaits = confirmed_by

    def lock(self):
        room = self.random.choice(ROOMS)
        new = self.random.choice(["", as_pass(self.random.randbytes(32))])
        request, door = m.Configure(m.RoomOptions(), new), (new, self.doors[room][-1][1])
        self.change_door(room, request, door, lambda x: getattr(x, "room_pass", None) == new)

    def ban(self):
        room, name = self.random.choice(ROOMS), f"troll{self.random.randrange(1000)}"
        password, banned = self.doors[room][-1]
        if name not in banned:
            troll = self.enter(name, room)
            request = m.Kick(troll.last(m.Welcome).member, ban=True)
            self.change_door(
                room,
                request,
                (password, banned | {name}),
                lambda x: isinstance(x, m.Bans) and name in [ban.name for ban in x.bans],
            )
            troll.say(m.Quit())

    def play(self):
        names, room = self.random.sample(GUESTS, 2), f"table{self.random.randrange(3)}"
        for probe in self.probes:
            if hasattr(probe, "beat"):
                probe.say(m.Quit())  # the last winner, who has waited to hear of the save
        winner, loser = (self.visitor(name) for name in names)
        self.server.wait(2)
        for request in (m.Join(room), m.SetReady(True)):
            for each in (winner, loser):
                each.say(request)
        loser.say(m.Quit())
        winner.beat = names
        self.server.work(self.random.randrange(5))

    def make_key(self):
        player = self.visitor(f"keyed{self.random.randrange(10**6)}")
        player.say(m.AskPlayerKey())

    def claim(self):
        if self.holders:
            name = self.random.choice(sorted(self.holders))
            guest, holder = self.visitor(name, self.random.randbytes(8)), self.visitor(name)
            guest.say(m.Claim())
            for claim in getattr(holder.last(m.Claims), "claims", ())[-1:]:
                holder.say(m.JudgeClaim(claim.code, True))
            self.server.work(self.random.randrange(5))
            for each in (guest, holder):
                each.say(m.Quit())

    def change_disk(self):
        size, folder = self.random.choice([0, 4096, 40_000, 200_000]), self.server.folder
        disks = [
            nullcontext,
            nullcontext,
            lambda: files_limited_to(size),
            lambda: read_only(folder),
        ]
        self.server.disk = self.random.choice(disks)

    def let_the_disk_work(self):
        self.server.wait(self.random.choice([0.1, 1.5]))
        self.server.work(self.random.choice([1, 2, 1000]))

    def listen(self):
        for probe in self.probes:
            for message in probe.messages[getattr(probe, "heard", 0) :]:
                self.note(probe, message)
            probe.heard = len(probe.messages)

    def note(self, probe, message):
        match message:
            case m.Saved(error="") if hasattr(probe, "beat"):
                self.rounds[message.replay] = probe.beat
                self.holders |= dict.fromkeys(probe.beat)
            case m.PlayerKey() if probe.name.startswith("keyed"):
                self.keys[message.key] = probe.secret
            case m.ClaimState(outcome="approved"):
                self.devices[probe.secret] = probe.name
            case m.Chat(text) if hasattr(probe, "room") and text.startswith("This room is"):
                probe.warned = "not saved" in text
                if not probe.warned:
                    del self.doors[probe.room][:-1]
            case _ if getattr(probe, "awaits", None) and probe.awaits(message):
                if not probe.warned:
                    del self.doors[probe.room][:-1]
                probe.awaits = None

    def kill_and_restart(self):
        self.listen()
        server, self.probes = self.server, []
        server.history.close()
        try:
            server.start()
        except StartupError:
            server.disk = nullcontext
            server.start()
        for room in ROOMS:
            door = server.hub.lobby.find(room).door
            found = door.room_pass, frozenset(ban.name for ban in door.bans)
            assert found in self.doors[room]
            self.doors[room] = [found]
        self.check_what_is_stored()
        self.gather()

    def check_what_is_stored(self):
        people = self.server.hub.people
        for key, secret in self.keys.items():
            assert people.keys.find(key).owner in people.marks_of(m.Login("", secret))
        for secret, name in self.devices.items():
            assert self.visitor(name, secret).last(m.Welcome).held == ""
        for name in self.holders:
            assert self.visitor(name, b"impostor").last(m.Welcome).held == name
        for probe in self.probes:
            probe.say(m.Quit())
        with opened(self.server.folder) as store:
            listed = {each.id: each.names for each in store.rounds.page(0).rounds}
            assert self.rounds.items() <= listed.items()
            for number in self.rounds:
                verify(decode_replay(store.rounds.replay_chunk(number, 0).data))

    def check_the_doors(self):
        for room in ROOMS:
            password, banned = self.doors[room][-1]
            tried = {name: (self.enter(name, room), "banned") for name in sorted(banned)[:2]}
            if password:
                tried["stranger"] = self.enter("x", room, "", self.random.randbytes(8)), "password"
            for probe, code in tried.values():
                assert probe.last(m.Refused).code == code
                probe.say(m.Quit())

    def run(self, steps):
        acts = [
            self.lock,
            self.ban,
            self.play,
            self.play,
            self.make_key,
            self.claim,
            self.change_disk,
        ]
        acts += [self.let_the_disk_work] * 3 + [self.kill_and_restart]
        for _ in range(steps):
            self.random.choice(acts)()
            self.server.now += 0.2
            for owner in self.owners.values():
                owner.say(m.Ping(0))
            self.listen()
            self.check_the_doors()


@pytest.mark.parametrize("seed", range(SEEDS))
def test_all_that_was_confirmed_is_there_afterwards(seed):
    with tempfile.TemporaryDirectory() as folder:
        evening = Evening(Path(folder), seed)
        with closing(evening.server.history):
            evening.run(steps=80)
        # Once the disk is well, nothing is left unsaved, whether it was confirmed or not.
        evening.server.disk = nullcontext
        evening.server.wait(1.5)
        evening.server.work()
        assert not evening.server.history.queue
        for doors in evening.doors.values():
            del doors[:-1]
        evening.kill_and_restart()
        evening.server.history.close()
