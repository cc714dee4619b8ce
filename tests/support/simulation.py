"""The real server and real clients, joined by a network in virtual time."""

import heapq
import itertools
import logging
from random import Random
from weakref import WeakSet

from tests.support.machine import FINGERPRINT, Machine
from twinwell_client.address import Address
from twinwell_client.net.driver import Driver
from twinwell_client.net.events import Called, Closed, Downloaded, JoinRefused
from twinwell_client.net.session import Session
from twinwell_client.profile.renewal import Change
from twinwell_client.profile.seat_file import SeatFile
from twinwell_protocol import messages as m
from twinwell_server.history.history import History
from twinwell_server.limits import MAX_CONNECTIONS, MAX_PER_ADDRESS, TICK_SECONDS
from twinwell_server.logic.hub import Hub
from twinwell_server.transport.gateway import Gateway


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
        self.folder = folder
        self.history = History(folder, 10**8)
        self.server_ends = WeakSet()
        self.disk_seconds = 0.0  # until a job is done, unless a tick comes first
        self.start_server(random=Random(seed), **hub_options)
        self.server_stalled_until = 0.0
        self.expects_internal_errors = False
        self.whole_clients = []
        _internal_errors.found.clear()
        self._agenda = []
        self._order = itertools.count()
        self._tick()

    def start_server(self, most=MAX_CONNECTIONS, per_address=MAX_PER_ADDRESS, **hub_options):
        """In place of the one that was running, on the same history."""
        self.hub = Hub(self.history, fingerprint=FINGERPRINT, **hub_options)
        self.gateway = Gateway(self.hub, most, per_address)
        self.history.queue.on_job = lambda: self.at(self.now + self.disk_seconds, self._do_jobs)

    def restart(self, down=1.0, **hub_options):
        """As `kill -9` does: nobody is told, and what was not yet written is lost."""
        for end in sorted(self.server_ends, key=lambda end: end.number):
            end.die()
        self.history.close()
        self.gateway, self.server_stalled_until = None, self.now + down
        self.run(down - 0.001)
        self.history = History(self.folder, 10**8)
        self.start_server(random=Random(self.random.random()), **hub_options)
        self.hub.restore(self.history.take_rooms(), self.now)
        self.run(0.001)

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

    def client(self, name, room="main", *, options=None, watch=False, room_password="", **settings):
        """A client that has had time to log in and join."""
        join = m.Join(room, room_password, watch=watch, options=options) if room else None
        client = Client(self, name, join, **settings)
        self.run(9 * client.delay + 0.01)
        return client

    def heed_the_operator(self):
        """What the server does every second."""
        if news := self.history.look():
            for number, order in self.history.learn(news).items():
                self.history.report_command(number, self.hub.run_command(order, self.now))

    def _do_jobs(self):
        if self.now >= self.server_stalled_until:
            self.history.do_jobs(self.now)

    def _tick(self):
        if self.now >= self.server_stalled_until:
            self.hub.tick(self.now)
            self._do_jobs()
        self.at(self.now + TICK_SECONDS, self._tick)


class _InMemory:
    """A `Trust` with no disk: any server is trusted."""

    is_certain, seat = True, SeatFile()

    def __init__(self, secret, token):
        self._identity = secret, token

    def identify(self, name):
        return self._identity

    def compare(self, found):
        return Change.NONE

    def settle(self, verdict, found, certificate):
        pass


class Client(Machine):
    """A real session under the real driver."""

    def __init__(
        self, world, name, join, *, delay=0.0, jitter=0.0, secret=None, token=b"", **settings
    ):
        route = {key: settings.pop(key) for key in ("address", "websocket") if key in settings}
        super().__init__(world, delay=delay, jitter=jitter, **route)
        self.session = Session(name, join=join, **settings)
        self.refusal = None  # the last, for a test to read and clear
        self.downloaded = None
        self.calls = []
        self.goodbye = None  # the error that ended it
        credentials = _InMemory(name.encode() if secret is None else secret, token)
        self.driver = Driver(
            self.runtime, self.connect, self.session, Address("server"), credentials, self._listen
        )
        self.driver.start()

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

    def _listen(self):
        while self.session.events:
            match self.session.events.popleft():
                case JoinRefused(_, refusal) | (m.Refused() | m.Removed() as refusal):
                    self.refusal = refusal
                case Downloaded(replay):
                    self.downloaded = replay
                case Called(match):
                    self.calls.append(match)
                case Closed(error):
                    self.goodbye = error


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
