"""Real sockets on loopback: a server in the test's own process, clients, a proxy and a mock."""

import asyncio
import math
import ssl
from collections import deque
from contextlib import suppress
from functools import partial

import trio

from tests.support.probes import HELLO
from tests.support.processes import PATIENCE
from twinwell_client.address import Address
from twinwell_client.asyncio_runtime import AsyncioRuntime
from twinwell_client.cli.folders import data_folder
from twinwell_client.net.driver import Driver
from twinwell_client.net.events import Closed
from twinwell_client.net.link import LinkError
from twinwell_client.net.routes import dial
from twinwell_client.net.session import Session
from twinwell_client.profile.trust import Trust
from twinwell_protocol import messages as m
from twinwell_protocol.codec import encode, server_decoder
from twinwell_server import limits
from twinwell_server.history.history import History
from twinwell_server.logic.hub import Hub
from twinwell_server.transport.certificate import own_context
from twinwell_server.transport.gateway import Gateway
from twinwell_server.transport.listener import Listener, open_sockets

LOOPBACK = "127.0.0.1"


async def until(condition):
    """Returns the first true value of `condition()`."""
    with trio.fail_after(PATIENCE):
        while not (value := condition()):
            await trio.sleep(0.005)
    return value


class Host:
    """The server's listener, connections and hub, which start far sooner than its process."""

    def __init__(self, nursery, folder, *, most=100, per_address=100, http=None, **hub_options):
        context, self.fingerprint = own_context(folder)
        self._history = History(folder, 10**8)
        self.hub = Hub(self._history, fingerprint=self.fingerprint, **hub_options)
        self.gateway = Gateway(self.hub, most, per_address)
        self.listener = Listener(self.gateway, context, http)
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
                    self._history.do_jobs(self.now)


_runtime = trio.lowlevel.RunVar("the clients' runtime", None)


def client_runtime():
    """The client's real asyncio runtime, which takes turns with this trio run."""

    async def take_turns(loop):
        errors = []
        loop.set_exception_handler(lambda _, why: errors.append(why.get("exception")))
        try:
            while not errors:
                loop.call_soon(loop.stop)
                loop.run_forever()
                await trio.sleep(0.0005)
            raise errors[0]
        finally:
            while tasks := asyncio.all_tasks(loop):
                for task in tasks:
                    task.cancel()
                loop.run_until_complete(asyncio.wait(tasks))
            loop.close()

    if not _runtime.get():
        _runtime.set(AsyncioRuntime(asyncio.new_event_loop()))
        trio.lowlevel.spawn_system_task(take_turns, _runtime.get().loop)
    return _runtime.get()


class Guest:
    """A real session under the real driver, over TCP and TLS. `error` is what ended it."""

    def __init__(
        self, port, name="ada", *, join=None, trusting=None, identify=True, folder=None, **settings
    ):
        self.session = Session(name, join=join or m.Join("main"), **settings)
        self.error = None
        self.done = False
        address = port if isinstance(port, Address) else Address(LOOPBACK, port)
        runtime, trust = (
            client_runtime(),
            Trust(folder or data_folder(), address, trusting, identify=identify),
        )
        connect = partial(dial, runtime)
        self._driver = Driver(runtime, connect, self.session, address, trust, self._listen)
        self._driver.start()

    def _listen(self):
        if self.session.events and isinstance(last := self.session.events[-1], Closed):
            self.error, self.done = last.error, True

    async def seated(self):
        await until(lambda: self.session.me or self.done)
        assert not self.done, self.error
        return self

    async def failure(self):
        await until(lambda: self.done)
        assert "\n" not in str(self.error)
        return str(self.error)

    async def kill(self):
        self._driver.stop()
        await until(lambda: self.done)


def client_context():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class Raw:
    """A TLS connection that sends whatever it is told to."""

    def __init__(self, stream):
        self._stream, self._decoder, self._received = stream, server_decoder(), deque()

    async def send(self, *messages):
        try:
            await self._stream.send_all(b"".join(map(encode, messages)))
        except trio.BrokenResourceError as error:
            raise LinkError("the connection broke") from error

    async def receive(self):
        while not self._received:
            try:
                data = await self._stream.receive_some()
            except trio.BrokenResourceError as error:
                raise LinkError("the connection broke") from error
            if not data:
                raise LinkError("the server closed the connection")
            self._received.extend(filter(None, self._decoder.feed(data)))
        return self._received.popleft()

    def close(self):
        self._stream.transport_stream.socket.close()

    @staticmethod
    async def open(port, name=None, password=""):
        """With a name, it logs in."""
        tcp = await trio.open_tcp_stream(LOOPBACK, port)
        raw = Raw(trio.SSLStream(tcp, client_context(), https_compatible=True))
        if name:
            await raw.send(HELLO, m.Login(name, password=password))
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
        self._stalled_until = -math.inf
        self.port = port

    def cut(self):
        self._cut_up_to = math.inf

    def stall(self, seconds):
        self._stalled_until = trio.current_time() + seconds

    def mend(self):
        """Only for new connections."""
        self._cut_up_to = self.connections

    def note(self, data):
        pass

    async def carry(self, near):
        self.connections += 1
        number = self.connections

        async def pump(source, sink):
            with suppress(trio.BrokenResourceError):
                async for data in source:
                    self.note(data)
                    if trio.current_time() < self._stalled_until:
                        await trio.sleep_until(self._stalled_until)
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
