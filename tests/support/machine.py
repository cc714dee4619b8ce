"""A client's computer in virtual time: its runtime, and its links to the world's server."""

import itertools
from functools import partial

import h11

from twinwell_client.errors import ClientError
from twinwell_client.net.link import BrokenLinkError
from twinwell_client.net.websocket import WebSocketLink
from twinwell_protocol.codec import client_decoder, encode
from twinwell_server.transport.connection import Caller
from twinwell_server.transport.origins import is_inside
from twinwell_server.transport.websocket import WebSocket

FINGERPRINT = "00000000-00000000-00000000-00000001"
_PACKET_BYTES = 1400
_ROUNDING = 1e-9  # so that a timer never finds its time still to come
_numbers = itertools.count()


class ServerEnd:
    """The server's real connection, with no socket: `deliver` is given its bytes, then None."""

    def __init__(self, world, origin, deliver, websocket=False):
        self._world, self._gateway, self._deliver = world, world.gateway, deliver
        self._caller = Caller(origin, not is_inside(origin.partition("/")[0]))
        self.number = next(_numbers)
        self.connection = None  # a WebSocket has none until it is asked for
        world.server_ends.add(self)
        self._open = True
        if not self._gateway:
            self.die()
        elif not websocket:
            self._let_in(self)

    def receive(self, data):
        """Bytes from the client, or None when it has hung up."""
        if self._open and data is None:
            self._open = False
            if self.connection:
                self._gateway.release(self.connection, self._world.now)
        elif self._open and self.connection:
            self.connection.receive(data, self._world.now)
        elif self._open:
            http = h11.Connection(h11.SERVER)
            http.receive_data(data)
            self._let_in(WebSocket(self, http.next_event()))

    def die(self):
        """The server's process has ended, so its system closes the socket."""
        if self._open:
            self._open = False
            self._deliver(None)

    def unwrap(self, data):
        return [data]

    def write(self, data):
        self._deliver(data)

    def close(self):
        self._deliver(None)
        self._world.at(self._world.now, lambda: self.receive(None))

    def _let_in(self, carrier):
        self.connection = self._gateway.open(carrier, self._caller, self._world.now)
        if not self.connection:
            self.die()


class Link:
    """One TCP connection: in order, late, and silent for good once it is cut."""

    def __init__(self, machine, receiver):
        self.cut = False
        self._machine, self._world, self._receiver = machine, machine.world, receiver
        self._queues = {"up": [], "down": []}
        self._decoder = client_decoder()
        self._busy_until = 0.0
        self._carry("down", lambda: receiver.opened(FINGERPRINT))
        self.server = ServerEnd(self._world, machine.address, self._send_down, machine.websocket)

    def send(self, data):
        if tamper := self._machine.tamper:
            messages = self._decoder.feed(data)
            data = b"".join(encode(sent) for message in messages for sent in tamper(message))
        self._carry("up", lambda: self.server.receive(data))

    def send_up(self, message):
        self._carry("up", lambda: self.server.receive(encode(message)))

    def close(self):
        self._receiver = None
        self._carry("up", lambda: self.server.receive(None))

    def _send_down(self, data):
        if data is None:
            error = BrokenLinkError("the server closed the connection")
            self._carry("down", lambda: self._receiver.closed(error))
        else:
            for start in range(0, len(data), _PACKET_BYTES):
                self._carry(
                    "down",
                    partial(self._hand_over, data[start : start + _PACKET_BYTES]),
                    min(_PACKET_BYTES, len(data) - start),
                )

    def _hand_over(self, packet):
        self._receiver.received(packet)

    def _carry(self, way, arrive, size=0):
        world, machine = self._world, self._machine
        self._queues[way].append(arrive)
        delay = machine.delay + world.random.uniform(0, machine.jitter)
        if size and machine.bytes_a_second:
            self._busy_until = max(self._busy_until, world.now) + size / machine.bytes_a_second
            delay += self._busy_until - world.now
        world.at(world.now + delay, lambda: self._deliver(way))

    def _deliver(self, way):
        world, machine = self._world, self._machine
        stalled_until = max(machine.stalled_until[way], world.server_stalled_until * (way == "up"))
        if world.now < stalled_until:
            world.at(stalled_until, lambda: self._deliver(way))
            return
        arrive = self._queues[way].pop(0)
        if not self.cut and (way == "up" or self._receiver):
            arrive()


class _Timer:
    def __init__(self, machine, when, act):
        self._machine, self._act = machine, act
        machine.world.at(when, self._fire)

    def cancel(self):
        self._act = None

    def _fire(self):
        machine = self._machine
        if machine.world.now < machine.frozen_until:
            # As in a real loop, what has arrived meanwhile is read before any timer fires.
            machine.world.at(machine.frozen_until + 0.001, self._fire)
        elif self._act and not machine.killed:
            self._act()


class Machine:
    """`delay` and `jitter` are one way, in seconds."""

    def __init__(self, world, *, delay=0.0, jitter=0.0, address="127.0.0.1", websocket=False):
        self.world, self.delay, self.jitter, self.address = world, delay, jitter, address
        self.websocket = websocket
        self.connect = partial(WebSocketLink, self._open_link) if websocket else self._open_link
        self.stalled_until = {"up": 0.0, "down": 0.0}
        self.tamper = None  # gives the messages that a misbehaving client sends in place of one
        self.bytes_a_second = None  # towards us
        self.link = None
        self.killed = False
        self.frozen_until = 0.0
        self.runtime = _Runtime(self, world.random.uniform(-500, 500))

    @property
    def now(self):
        """Its own clock, which has nothing to do with the server's."""
        return self.runtime.now()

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
        self.killed = True
        if self.link:
            self.link.close()

    def _open_link(self, address, receiver):
        self.link = Link(self, receiver)
        return self.link


class _Runtime:
    def __init__(self, machine, skew):
        self._machine, self._skew = machine, skew
        self.working = False  # whether what runs now would be off the loop

    def now(self):
        return self._machine.world.now + self._skew

    def call_at(self, when, act):
        return _Timer(self._machine, when - self._skew + _ROUNDING, act)

    def off_loop(self, work, done, failed):
        def run():
            self.working = True
            try:
                answer, result = done, work()
            except ClientError as error:
                answer, result = failed, error
            self.working = False
            answer(result)

        _Timer(self._machine, self._machine.world.now, run)
