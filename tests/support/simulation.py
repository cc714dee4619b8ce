"""The real server logic and real client sessions, joined by a network in virtual time."""

import heapq
import itertools
import logging
import math
from random import Random

from twinwell_client.errors import ClientError
from twinwell_client.net.session import Session
from twinwell_protocol import messages as m
from twinwell_protocol.codec import client_decoder, encode, server_decoder
from twinwell_protocol.limits import PROTOCOL_VERSION
from twinwell_server.history.keeper import History
from twinwell_server.limits import TICK_SECONDS
from twinwell_server.logic.hub import Hub

_DIAL_SECONDS = 6


class _InternalErrors(logging.Handler):
    """The lobby survives a fault in a room by logging it, which would hide it from a test."""

    def __init__(self):
        super().__init__()
        self.found = []

    def emit(self, record):
        if record.exc_info:
            self.found.append(record.exc_info[1])


_internal_errors = _InternalErrors()
logging.getLogger("twinwell_server").addHandler(_internal_errors)


class World:
    def __init__(self, folder, seed=0, **hub_options):
        self.now = 1000.0
        self.random = Random(seed)
        self.history = History(folder, 10**8)
        self.hub = Hub(self.history, random=Random(seed), **hub_options)
        self.server_stalled_until = 0.0
        self.expects_internal_errors = False
        _internal_errors.found.clear()
        self._agenda = []
        self._order = itertools.count()
        self._tick()

    def at(self, when, act):
        heapq.heappush(self._agenda, (max(when, self.now), next(self._order), act))

    def run(self, seconds):
        end = self.now + seconds
        while self._agenda[0][0] <= end:
            self.now, _, act = heapq.heappop(self._agenda)
            act()
            if _internal_errors.found and not self.expects_internal_errors:
                raise AssertionError("the server had a fault") from _internal_errors.found[0]
        self.now = end

    def run_until(self, condition, seconds=120):
        for _ in range(int(seconds / 0.05)):
            if condition():
                return
            self.run(0.05)
        raise AssertionError(f"still not true after {seconds} virtual seconds")

    def client(self, name, room="main", *, options=None, watch=False, **settings):
        """A client that has had time to log in and join."""
        join = m.Join(room, watch=watch, options=options) if room else None
        client = Client(self, name, join, **settings)
        self.run(8 * client.delay + 0.01)
        return client

    def _tick(self):
        if self.now >= self.server_stalled_until:
            self.hub.tick(self.now)
            while self.history.jobs:
                job = self.history.jobs.popleft()
                job.reply(self.history.perform(job))
        self.at(self.now + TICK_SECONDS, self._tick)


class Link:
    """One TCP connection: in order, late, and silent for good once it is cut."""

    def __init__(self, client):
        self.address = client.address
        self.cut = False
        self._client, self._world = client, client.world
        self._queues = {"up": [], "down": []}
        self._decoders = {"up": client_decoder(), "down": server_decoder()}

    def send(self, message):
        self._carry("down", encode(message))

    def close(self):
        self._carry("down", None)

    def send_up(self, message):
        self._carry("up", message and encode(message))

    def _carry(self, way, data):
        world, client = self._world, self._client
        self._queues[way].append(data)
        delay = client.delay + world.random.uniform(0, client.jitter)
        world.at(world.now + delay, lambda: self._deliver(way))

    def _deliver(self, way):
        world, client = self._world, self._client
        stalled_until = max(client.stalled_until[way], world.server_stalled_until * (way == "up"))
        if world.now < stalled_until:
            world.at(stalled_until, lambda: self._deliver(way))
            return
        data = self._queues[way].pop(0)
        if self.cut:
            return
        if data is None:
            world.hub.disconnect(self, world.now)
            if way == "down" and client.link is self:
                client.reconnect()
            return
        for message in filter(None, self._decoders[way].feed(data)):
            if way == "up":
                world.hub.receive(self, message, world.now)
            elif client.link is self:
                client.receive(message)


class Client:
    """Does for a session what the driver does. `delay` and `jitter` are one way, in seconds."""

    def __init__(
        self, world, name, join, *, delay=0.0, jitter=0.0, secret=None, token=b"", **settings
    ):
        self.world, self.delay, self.jitter = world, delay, jitter
        self.address = settings.pop("address", "127.0.0.1")
        self.session = Session(name, join=join, **settings)
        self.session.on_output = lambda: self._wake(world.now)
        self.stalled_until = {"up": 0.0, "down": 0.0}
        self.tamper = lambda message: [message]  # what a misbehaving client sends instead
        self.goodbye = None
        self.link = None
        self._secret = name.encode() if secret is None else secret
        self._token = token
        self._skew = world.random.uniform(-500, 500)
        self._wakes_at = math.inf
        self._killed = False
        self.frozen_until = 0.0
        self._connect()

    @property
    def now(self):
        """The client's own clock, which has nothing to do with the server's."""
        return self.world.now + self._skew

    @property
    def round(self):
        return self.session.round

    @property
    def well(self):
        return self.round.own.track.well

    def send(self, message):
        """Send a request, and let its answer come back."""
        self.session.send(message)
        self.world.run(2 * (self.delay + self.jitter) + 0.001)

    def act(self, *actions):
        return all(self.round.act(action, self.now) for action in actions)

    def stall(self, seconds, ways=("up", "down")):
        for way in ways:
            self.stalled_until[way] = self.world.now + seconds

    def cut(self, seconds=0.0):
        """Lose the connection without either end being told, and have no other for a while."""
        if self.link:
            self.link.cut = True
        self.stall(seconds)

    def freeze(self, seconds):
        """Stop the process, as a laptop's lid or Ctrl-Z does."""
        self.frozen_until = self.world.now + seconds
        self.stall(seconds, ["down"])

    def kill(self):
        """End the process: the server sees the connection close."""
        self._killed = True
        if self.link:
            self.link.send_up(None)
        self.link = None

    def reconnect(self):
        self.link = None
        self.session.lose_link("the link dropped")
        if not self.goodbye and not self.session.quitting:
            self.world.at(max(self.world.now + 0.1, *self.stalled_until.values()), self._connect)

    def receive(self, message):
        if isinstance(message, m.Hello):
            self.session.log_in(self._secret, self._token, self.now)
        try:
            self.session.receive(message, self.now)
        except ClientError as error:
            self.goodbye = error
        self._wake(self.world.now)

    def _connect(self):
        if not self._killed:
            self.link = Link(self)
            self.world.hub.connect(self.link, self.world.now)
            self.link.send_up(m.Hello(m.APP, PROTOCOL_VERSION))
            link = self.link
            self.world.at(self.world.now + _DIAL_SECONDS, lambda: self._give_up_dialling(link))

    def _give_up_dialling(self, link):
        if self.link is link and not self.session.online:
            link.send_up(None)
            self.reconnect()

    def _wake(self, when):
        if when < self._wakes_at:
            self._wakes_at = when
            self.world.at(when, lambda: when == self._wakes_at and self._tick())

    def _tick(self):
        session = self.session
        if self._killed:
            return
        if self.world.now < self.frozen_until:
            self._wakes_at = math.inf
            self._wake(self.frozen_until)
            return
        due = session.tick(self.now) - self._skew
        if self.link and session.online and session.link_is_dead(self.now):
            self.link.send_up(None)
            self.reconnect()
        outbox, session.outbox = session.outbox, []
        for message in outbox if self.link else ():
            for sent in self.tamper(message):
                self.link.send_up(sent)
        self._wakes_at = math.inf
        self._wake(max(min(due, self.world.now + 1), self.world.now + 0.001))


def start_round(world, clients):
    """Everyone readies, and the countdown runs out."""
    earlier = clients[0].round
    for client in clients:
        client.session.send(m.SetReady(True))
    world.run_until(
        lambda: (
            all(c.round and c.round.own and not c.round.result for c in clients)
            and clients[0].round is not earlier
            and not any(client.round.standing_still(client.now) for client in clients)
        )
    )
