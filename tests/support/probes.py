"""A link straight into the hub, for saying exactly what a test wants said."""

from twinwell_protocol import messages as m
from twinwell_protocol.codec import encode, server_decoder
from twinwell_protocol.limits import PROTOCOL_VERSION

HELLO = m.Hello(m.APP, PROTOCOL_VERSION)


class Probe:
    """`world` is anything with a `hub` and a `now`."""

    def __init__(self, world, *messages, address="127.0.0.1", outsider=False):
        self.origin, self.outsider = address, outsider
        self.closed = False
        self.messages = []
        self._world = world
        self._decoder = server_decoder()
        world.hub.connect(self, world.now)
        self.say(*messages)

    def send(self, message):
        # Through the codec, so that what no client would accept fails the test.
        self.messages += self._decoder.feed(encode(message))

    def close(self):
        self.closed = True

    def say(self, *messages):
        for message in messages:
            self._world.hub.receive(self, message, self._world.now)

    def hang_up(self):
        self.closed = True
        self._world.hub.disconnect(self, self._world.now)

    def last(self, kind):
        return next((each for each in reversed(self.messages) if isinstance(each, kind)), None)


def fill_lobby(world, rooms, each=1):
    """Rooms and players whose names take the most bytes that names can."""
    heavy = "\U0001d400" + "\U0001d167" * 3
    for number in range(rooms):
        for member in range(each):
            name = f"{chr(0x4E00 + number * each + member)}{heavy * 14}"
            Probe(world, HELLO, m.Login(name), m.Join(chr(0x4E00 + number) + heavy * 22))
