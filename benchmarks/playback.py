"""Hundreds of players in one thread, each sending a recorded stream on time."""

import heapq
import itertools
import math
import selectors
import socket
import ssl
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from random import Random
from time import perf_counter as now
from time import sleep

from msgspec.structs import replace
from wsproto import ConnectionType, WSConnection, events

from benchmarks.recording import Cue, Recordings
from twinwell_protocol import messages as m
from twinwell_protocol.clock import RoundClock
from twinwell_protocol.codec import encode, server_decoder
from twinwell_protocol.limits import PROTOCOL_VERSION

_NAP_SECONDS = 0.0003


class _WebSocket:
    """Stands in for a socket. Its messages are plain, as a tab's are behind a tunnel."""

    def __init__(self, sock: socket.socket) -> None:
        self._socket, self._frames = sock, WSConnection(ConnectionType.CLIENT)
        self.fileno, self.close, self.setblocking = sock.fileno, sock.close, sock.setblocking
        sock.sendall(self._frames.send(events.Request("127.0.0.1", "/")))
        self._frames.receive_data(sock.recv(4096))
        assert isinstance(next(self._frames.events()), events.AcceptConnection)

    def sendall(self, data: bytes) -> None:
        self._socket.sendall(self._frames.send(events.BytesMessage(data)))

    def recv(self, size: int) -> bytes:
        data = self._socket.recv(size)
        self._frames.receive_data(data)
        news = [each for each in self._frames.events() if isinstance(each, events.BytesMessage)]
        if data and not news:
            raise BlockingIOError
        return b"".join(each.data for each in news)


class Stage:
    def __init__(self, port: int, recordings: Recordings, websockets: bool = False) -> None:
        self.recordings = recordings
        self.random = Random(0)
        self.delays: list[float] = []  # from a batch's sending to its arrival at the rival
        self.saves: list[float] = []  # from a result to the news that it is saved
        self.counts: Counter[str] = Counter()
        self.dropped = 0
        self.asked_for_fewer_batches = False
        self._port, self._websockets = port, websockets
        self._context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._context.check_hostname, self._context.verify_mode = False, ssl.CERT_NONE
        self._selector = selectors.DefaultSelector()
        self._agenda: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._actors: list[Actor] = []

    def add_duel(self) -> None:
        room = f"duel{len(self._actors) // 2}"
        a, b = pair = [Actor(self, self._connect(), f"{room}{side}", room) for side in "ab"]
        a.rival, b.rival = b, a
        for actor in pair:
            self._selector.register(actor.socket, selectors.EVENT_READ, actor)
        self._actors += pair

    def begin(self) -> None:
        for actor in self._actors:
            actor.ready_after(0)

    def drop(self, actor: "Actor") -> None:
        """A recording cannot adapt, so a duel that is held up for long turns illegal."""
        self._selector.unregister(actor.socket)
        self.dropped += 1

    def at(self, when: float, act: Callable[[], None]) -> None:
        heapq.heappush(self._agenda, (when, next(self._order), act))

    def run(self, seconds: float) -> None:
        end = now() + seconds
        while now() < end:
            # Waiting in `select` would have the server's `send` pay for waking us, which a
            # player on another machine does not cost it.
            sleep(_NAP_SECONDS)
            for key, _ in self._selector.select(0):
                key.data.read()
            while self._agenda[0][0] <= now():
                heapq.heappop(self._agenda)[2]()

    def close(self) -> None:
        self._selector.close()
        for actor in self._actors:
            actor.socket.close()

    def _connect(self):
        plain = socket.create_connection(("127.0.0.1", self._port), 30)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return _WebSocket(plain) if self._websockets else self._context.wrap_socket(plain)


class Actor:
    def __init__(self, stage: Stage, sock, name: str, room: str) -> None:
        self.socket = sock
        self.rival = self
        self.unrelayed: deque[tuple[tuple[int, int], float]] = deque()
        self._stage = stage
        self._decoder = server_decoder()
        self._offset = -math.inf  # the server's clock, less ours
        self._cues: deque[Cue] = deque()
        self._clock = RoundClock(0, 0)
        self._seat = self._round = self._lease = self._garbage = 0
        self._asleep = False
        self._result_at = 0.0
        greeting = m.Hello(m.APP, PROTOCOL_VERSION), m.Login(name, name.encode()), m.Join(room)
        for message in greeting:
            self._send(message)
        sock.setblocking(False)
        stage.at(now() + stage.random.random(), self._ping)

    def read(self) -> None:
        try:
            data = self.socket.recv(65536)
        except (ssl.SSLWantReadError, BlockingIOError):
            return
        except OSError:
            data = b""
        if not data:
            self._stage.drop(self)
        for message in self._decoder.feed(data):
            self._receive(message)
        self._send_cues()

    def _receive(self, message: m.FromServer | None) -> None:
        match message:
            case m.Update():
                self._lease = max(self._lease, message.lease)
                for part in message.parts:
                    self._time_relay(part)
            case m.Welcome() | m.Pong():
                self._offset = max(self._offset, message.time / 1000 - now())
                if isinstance(message, m.Pong):
                    self._stage.asked_for_fewer_batches = message.batch_frames > 0
            case m.Incoming():
                self._garbage = message.number
                self._stage.counts["attacks"] += 1
            case m.RoundStart():
                self._cues = deque(self._stage.recordings[message.header.seed][message.seat])
                self._seat, self._round = message.seat, message.header.number
                self._lease = self._garbage = 0
            case m.Resume():
                self._clock = RoundClock(message.frame, message.starts_at / 1000)
            case m.Result():
                self._result_at = now()
                self._cues.clear()
                self.unrelayed.clear()
                self.ready_after(2)
            case m.Saved():
                self._stage.counts["saved"] += message.replay > 0
                if not message.error:
                    self._stage.saves.append(now() - self._result_at)
            case m.Refused():
                raise ConnectionError(message.reason)

    def _time_relay(self, part: m.Part) -> None:
        if part.seat != self._seat:
            waiting, reached = self.rival.unrelayed, (part.through, part.offset + len(part.data))
            while waiting and waiting[0][0] <= reached:
                self._stage.delays.append(now() - waiting.popleft()[1])

    def _send_cues(self) -> None:
        while self._cues and not self._asleep:
            batch, garbage = self._cues[0]
            if batch.through > self._lease or garbage > self._garbage:
                return
            due = self._clock.time_of(batch.through) - self._offset
            if due > now():
                self._asleep = True
                self._stage.at(due, self._wake)
                return
            self._cues.popleft()
            self.unrelayed.append(((batch.through, batch.offset + len(batch.data)), now()))
            self._send(replace(batch, round=self._round))

    def _wake(self) -> None:
        self._asleep = False
        self._send_cues()

    def ready_after(self, seconds: float) -> None:
        when = now() + seconds + self._stage.random.random()
        self._stage.at(when, lambda: self._send(m.SetReady(True)))

    def _ping(self) -> None:
        self._send(m.Ping(0))
        self._stage.at(now() + 1, self._ping)

    def _send(self, message: m.Message) -> None:
        with suppress(OSError):  # reading finds the break
            self.socket.sendall(encode(message))
