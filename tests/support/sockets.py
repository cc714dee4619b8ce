"""Real sockets on loopback: a server in the test's own process, clients, a proxy and a mock."""

import math
import ssl
from contextlib import suppress
from functools import partial

import trio

from tests.support.probes import HELLO
from tests.support.processes import PATIENCE
from twinwell_client.address import Address
from twinwell_client.errors import ClientError
from twinwell_client.net.dial import Wire
from twinwell_client.net.driver import stay_connected
from twinwell_client.net.session import Session
from twinwell_client.net.trust import Trust
from twinwell_protocol import messages as m
from twinwell_server import limits
from twinwell_server.certificate import own_context
from twinwell_server.history.keeper import History
from twinwell_server.listener import Listener, open_sockets
from twinwell_server.logic.hub import Hub

LOOPBACK = "127.0.0.1"


async def until(condition):
    """Returns the first true value of `condition()`."""
    with trio.fail_after(PATIENCE):
        while not (value := condition()):
            await trio.sleep(0.005)
    return value


class Host:
    """The server's listener, connections and hub, which start far sooner than its process."""

    def __init__(self, nursery, folder, *, most=100, per_address=100, **hub_options):
        context, self.fingerprint = own_context(folder)
        self.hub = Hub(History(folder, 10**8), **hub_options)
        self.listener = Listener(self.hub, context, most, per_address)
        (self._socket,) = open_sockets(LOOPBACK, 0)
        self.port = self._socket.getsockname()[1]
        nursery.start_soon(self._run)

    @property
    def now(self):
        return trio.current_time()

    async def _run(self):
        with self._socket:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self.listener.accept_from, self._socket, nursery)
                nursery.start_soon(self.listener.poller.run)
                while True:
                    await trio.sleep(limits.TICK_SECONDS)
                    self.hub.tick(self.now)


class Guest:
    """A real session under the real driver. `error` is what ended it."""

    def __init__(self, nursery, port, name="ada", *, room="main", trusting=None, **settings):
        self.session = Session(name, join=m.Join(room), **settings)
        self.error = None
        self.done = False
        self._life = trio.CancelScope()
        address = Address(LOOPBACK, port)
        nursery.start_soon(self._run, address, Trust(address, trusting))

    async def _run(self, address, trust):
        with self._life:
            try:
                await stay_connected(self.session, address, trust)
            except ClientError as error:
                self.error = error
        self.done = True

    async def seated(self):
        await until(lambda: self.session.me or self.done)
        assert not self.done, self.error
        return self

    async def failure(self):
        await until(lambda: self.done)
        assert "\n" not in str(self.error)
        return str(self.error)

    async def kill(self):
        self._life.cancel()
        await until(lambda: self.done)


def client_context():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class Raw(Wire):
    """A TLS connection that sends whatever it is told to."""

    @staticmethod
    async def open(port, name=None):
        """With a name, it logs in."""
        tcp = await trio.open_tcp_stream(LOOPBACK, port)
        raw = Raw(trio.SSLStream(tcp, client_context(), https_compatible=True))
        if name:
            await raw.send(HELLO, m.Login(name))
            await raw.expect(m.Welcome)
        return raw

    async def send_bytes(self, data):
        with suppress(trio.BrokenResourceError):
            await self._stream.send_all(data)

    async def expect(self, kind):
        with trio.fail_after(PATIENCE):
            while not isinstance(message := await self.receive(), kind):
                assert not isinstance(message, m.Goodbye), message
        return message

    async def is_answered(self):
        await self.send(m.Ping(7))
        return (await self.expect(m.Pong)).sent == 7


async def listen(nursery, handler):
    """Run `handler(stream)` for each connection to a free port, which is returned."""

    async def handle(stream):
        with suppress(trio.BrokenResourceError, trio.ClosedResourceError, OSError):
            await handler(stream)

    listeners = await nursery.start(partial(trio.serve_tcp, handle, 0, host=LOOPBACK))
    return listeners[0].socket.getsockname()[1]


async def mock_server(nursery, folder, *answers, heard=None):
    """Over TLS, answers the nth thing it hears with the nth bytes, and then with silence."""
    context, _ = own_context(folder)

    async def talk(tcp):
        stream = trio.SSLStream(tcp, context, server_side=True, https_compatible=True)
        left = list(answers)
        async for data in stream:
            if heard is not None:
                heard.append(bytes(data))
            if left:
                await stream.send_all(left.pop(0))

    return await listen(nursery, talk)


class Proxy:
    """Passes TCP on to a port, until `cut` makes it swallow everything, as dead Wi-Fi does."""

    def __init__(self, port):
        self.connections = 0
        self.swallowed = 0
        self._cut_up_to = 0
        self.port = port

    def cut(self):
        self._cut_up_to = math.inf

    def mend(self):
        """Only for new connections."""
        self._cut_up_to = self.connections

    async def carry(self, near):
        self.connections += 1
        number = self.connections

        async def pump(source, sink):
            with suppress(trio.BrokenResourceError):
                async for data in source:
                    if number > self._cut_up_to:
                        await sink.send_all(data)
                    else:
                        self.swallowed += len(data)
                if number > self._cut_up_to:
                    await sink.send_eof()

        far = await trio.open_tcp_stream(LOOPBACK, self.port)
        async with far, trio.open_nursery() as nursery:
            nursery.start_soon(pump, near, far)
            nursery.start_soon(pump, far, near)
