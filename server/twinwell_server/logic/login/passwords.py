"""The server's password, and the slow work that is done off the loop: hashes and proofs."""

import hmac
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple

from msgspec.structs import replace

from twinwell_protocol import checks, room_password
from twinwell_protocol import messages as m
from twinwell_protocol.proof import Confirmations, Exchange
from twinwell_protocol.text import password_key

from ... import limits
from ...bucket import Buckets
from ...errors import RefusalError, refusing
from ..people.guesses import Guesses, wrong_password
from ..people.keys import PlayerKeys, wrong_key
from ..people.person import Person
from ..ports import Link, OffLoop, ServerLock
from ..rooms.lobby import Lobby
from .visitor import Visitor

_KNOWN_PASSES = 1000


class SlowWork(NamedTuple):
    work: Callable[[], Any]
    then: Callable[[Any, float], m.FromClient | None]  # may give a request to go on with


class Passwords:
    def __init__(
        self,
        guesses: Guesses,
        lobby: Lobby,
        keys: PlayerKeys,
        lock: ServerLock,
        fingerprint: str,
        off_loop: OffLoop,
    ) -> None:
        self._guesses, self._lobby, self._keys = guesses, lobby, keys
        self._lock, self._fingerprint = lock, fingerprint
        self._off_loop, self._jobs = off_loop, 0
        self._rates = Buckets(*limits.PASSWORD_WORK_RATE)
        self._passes: dict[bytes, str] = {}  # so that a room full of friends costs one hash

    def check_servers(self, link: Link, given: str, now: float) -> None:
        """The server's own password, if this link needs it. It is compared in constant time."""
        if self._lock.is_asked_of(link):
            digests = (sha256(password_key(text)).digest() for text in (given, self._lock.password))
            opens = hmac.compare_digest(*digests)
            self._guesses.check_password(given, opens, "server", link.origin, now)

    def start(
        self, visitor: Visitor, slow: SlowWork, done: Callable[[object], None], now: float
    ) -> None:
        if not self._rates.of(visitor.link.origin, now).take(now):
            raise RefusalError("guesses", "too many passwords; wait a few seconds")
        if self._jobs >= limits.MAX_PASSWORD_JOBS:
            raise RefusalError("full", "the server is busy checking passwords; try again")

        def finish(result: object) -> None:
            self._jobs -= 1
            done(result)

        self._jobs += 1
        visitor.waiting = []
        self._off_loop(slow.work, finish)

    def with_pass(self, person: Person, request: m.FromClient) -> m.FromClient | SlowWork:
        """The same request, with any room's password in it replaced by its hash, the pass."""
        if not isinstance(request, m.Join | m.Configure):
            return request
        if not (password := request.password) or room_password.from_pass(password):
            return request
        room = request.room if isinstance(request, m.Join) else self._lobby.room_of[person].name
        with refusing("length"):
            checks.password(password)
            salt = self._salt_of(checks.room_name(room))
        known = sha256(salt + password_key(password)).digest()
        if known in self._passes:
            return replace(request, password=self._passes[known])

        def go_on(hashed: bytes, now: float) -> m.FromClient:
            if len(self._passes) >= _KNOWN_PASSES:
                del self._passes[next(iter(self._passes))]
            self._passes[known] = room_password.as_pass(hashed)
            return replace(request, password=self._passes[known])

        return SlowWork(partial(room_password.hashed, password, salt), go_on)

    def challenge(self, visitor: Visitor, request: m.AskProof, now: float) -> SlowWork | None:
        if request.room and not visitor.person:
            raise RefusalError("protocol", "log in before you ask about a room")
        link, salt = visitor.link, b""
        if request.key:
            ring = self._keys.with_handle(request.key)
            secret, wrong = ring.digest if ring else b"", wrong_key()
            self._guesses.check(ring is not None, wrong, link.origin, now)
        elif request.room:
            room = self._lobby.find(request.room)
            secret, wrong = room.door.password if room else b"", wrong_password("room")
            salt = secret[: room_password.SALT_BYTES]
        else:
            secret = password_key(self._lock.password) if self._lock.is_asked_of(link) else b""
            wrong = wrong_password("server")
        if not secret:
            link.send(m.Challenge())
            return None

        def send(exchange: Exchange, now: float) -> None:
            visitor.challenge = exchange, wrong
            link.send(m.Challenge(exchange.opening, salt))

        return SlowWork(partial(Exchange, secret, self._fingerprint, as_server=True), send)

    def prove(self, visitor: Visitor, answer: m.Answer, now: float) -> SlowWork:
        if not visitor.challenge:
            raise RefusalError("protocol", "your client answered a challenge that was not made")
        exchange, wrong = visitor.challenge
        visitor.challenge = None

        def judge(found: Confirmations | None, now: float) -> None:
            is_right = found is not None and hmac.compare_digest(found.client, answer.confirmation)
            self._guesses.check(is_right, wrong, visitor.link.origin, now)
            assert found
            visitor.link.send(m.Proof(found.server))

        return SlowWork(partial(exchange.finish, answer.opening), judge)

    def _salt_of(self, name: str) -> bytes:
        room = self._lobby.find(name)
        stored = room.door.password[: room_password.SALT_BYTES] if room else b""
        return stored or room_password.salt_for(self._fingerprint, name)
