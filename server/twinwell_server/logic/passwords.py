"""The slow side of passwords, which is done off the loop: hashing a room's, and proofs."""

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

from .. import limits
from ..bucket import Buckets
from ..errors import RefusalError, refusing
from .admission import Admission, wrong_key, wrong_password
from .people.keys import PlayerKeys
from .people.person import Person
from .ports import Link, OffLoop, ServerLock
from .rooms.lobby import Lobby

_KNOWN_PASSES = 1000


class Slow(NamedTuple):
    work: Callable[[], Any]
    then: Callable[[Any, float], m.FromClient | None]  # may give a request to go on with


class _Proving(NamedTuple):
    exchange: Exchange
    wrong: RefusalError


class Passwords:
    def __init__(
        self,
        admission: Admission,
        lobby: Lobby,
        keys: PlayerKeys,
        lock: ServerLock,
        fingerprint: str,
        off_loop: OffLoop,
    ) -> None:
        self._admission, self._lobby, self._keys = admission, lobby, keys
        self._lock, self._fingerprint = lock, fingerprint
        self._off_loop, self._jobs = off_loop, 0
        self._rates = Buckets(*limits.PASSWORD_WORK_RATE)
        self._passes: dict[bytes, str] = {}  # so that a room full of friends costs one hash
        self._proving: dict[Link, _Proving] = {}

    def forget(self, link: Link) -> None:
        self._proving.pop(link, None)

    def prepare(
        self, link: Link, person: Person | None, message: m.FromClient, now: float
    ) -> m.FromClient | Slow | None:
        """Returns the request to go on with, or the work to be done first."""
        match message:
            case m.Join():
                return self._with_pass(message, message.room)
            case m.Configure() if person:
                return self._with_pass(message, self._lobby.room_of[person].name)
            case m.AskProof() if message.room and not person:
                raise RefusalError("protocol", "log in before you ask about a room")
            case m.AskProof():
                return self._challenge(link, message, now)
            case m.Answer():
                return self._prove(link, message)
        return message

    def check_allowance(self, link: Link, now: float) -> None:
        if not self._rates.of(link.origin, now).take(now):
            raise RefusalError("guesses", "too many passwords; wait a few seconds")
        if self._jobs >= limits.MAX_PASSWORD_JOBS:
            raise RefusalError("full", "the server is busy checking passwords; try again")

    def start(self, slow: Slow, done: Callable[[object], None]) -> None:
        def finish(result: object) -> None:
            self._jobs -= 1
            done(result)

        self._jobs += 1
        self._off_loop(slow.work, finish)

    def _with_pass(self, request: m.Join | m.Configure, room: str) -> m.FromClient | Slow:
        """The same request, with a pass in place of its password."""
        if not (password := request.password) or room_password.from_pass(password):
            return request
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

        return Slow(partial(room_password.hashed, password, salt), go_on)

    def _challenge(self, link: Link, request: m.AskProof, now: float) -> Slow | None:
        salt = b""
        if request.key:
            ring = self._admission.key_ring(self._keys.with_handle(request.key), link.origin, now)
            secret, wrong = ring.digest, wrong_key()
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
            self._proving[link] = _Proving(exchange, wrong)
            link.send(m.Challenge(exchange.opening, salt))

        return Slow(partial(Exchange, secret, self._fingerprint, as_server=True), send)

    def _prove(self, link: Link, answer: m.Answer) -> Slow:
        if not (proving := self._proving.pop(link, None)):
            raise RefusalError("protocol", "your client answered a challenge that was not made")

        def judge(found: Confirmations | None, now: float) -> None:
            is_right = found is not None and hmac.compare_digest(found.client, answer.confirmation)
            self._admission.count_guess(is_right, proving.wrong, link.origin, now)
            assert found
            link.send(m.Proof(found.server))

        return Slow(partial(proving.exchange.finish, answer.opening), judge)

    def _salt_of(self, name: str) -> bytes:
        room = self._lobby.find(name)
        stored = room.door.password[: room_password.SALT_BYTES] if room else b""
        return stored or room_password.salt_for(self._fingerprint, name)
