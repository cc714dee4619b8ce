"""Keeping passwords from a server whose fingerprint nobody has given us.

Whoever answers may be posing as the server, even at an address that we have met before. So a
password is sent only once the other end has proved that it knows it already, and a new room's is
sent as a hash that is of no use on any other server.
"""

import hmac
from collections import deque
from collections.abc import Callable, Generator
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from twinwell_protocol import messages as m
from twinwell_protocol import player_key, room_password
from twinwell_protocol.text import password_key

from ..errors import ClientError
from .session import Session

T = TypeVar("T")
# Yields a message and is sent the answer, or yields slow work and is sent the result.
_Steps = Generator[m.Message | Callable[[], Any], Any, T]

_NO_PROOF = (
    "that server did not prove that it knows the password or key, so it was not sent;"
    " join by the host's invitation, which has the server's fingerprint"
)


class PasswordGuard:
    """For one link. It stands between a session and the wire, and keeps their messages in order.

    `proven` is shared with later links. Any method may raise the ClientError that ends a login.
    """

    def __init__(
        self,
        fingerprint: str,
        proven: set[str],
        session: Session,
        send: Callable[[m.Message], None],
        refuse: Callable[[m.Refused], None],
        off_loop: Callable[[Callable[[], Any], Callable[[Any], None]], None],
    ) -> None:
        self._fingerprint, self._proven, self._session = fingerprint, proven, session
        self._send, self._refuse, self._off_loop = send, refuse, off_loop
        self._queue: deque[m.Message] = deque()
        self._steps: _Steps[None] | None = None
        self._asking = False
        self._join_refusal: m.Refused | None = None

    @property
    def busy(self) -> bool:
        return self._steps is not None

    def submit(self, message: m.Message) -> None:
        if isinstance(message, m.Ping | m.Batch | m.Quit):
            self._send(message)
            return
        self._queue.append(message)
        if not self._steps:
            self._steps = self._clear_queue()
            self._go_on(None)

    def receive(self, message: m.FromServer) -> m.FromServer | None:
        """Returns what the session should hear."""
        match message:
            case m.Challenge() | m.Proof() | m.Refused("ask_proof" | "answer") if self._asking:
                self._go_on(message)
                return None
            case m.Refused("join", "password") if self._join_refusal:
                return self._join_refusal
        return message

    def give_up(self) -> None:
        if self._asking:
            self._go_on(None)

    def _go_on(self, answer: object) -> None:
        step = self._steps.send(answer) if self._steps else None
        self._asking = isinstance(step, m.Message)
        if isinstance(step, m.Message):
            self._send(step)
        elif step:
            self._off_loop(step, self._go_on)
        else:
            self._steps = None

    def _clear_queue(self) -> Generator[Any, Any, None]:
        while self._queue:
            message = self._queue.popleft()
            try:
                self._send((yield from self._made_safe(message)))
            except ClientError as error:
                if isinstance(message, m.Login):
                    raise
                self._refuse(m.Refused(m.kind_of(message), error.code, str(error)))
        yield None

    def _made_safe(self, message: m.Message) -> _Steps[m.Message]:
        match message:
            case m.Login():
                password = yield from self._server_password(message.password)
                yield from self._check_key(message.player_key)
                return replace(message, password=password)
            case m.UsePlayerKey():
                yield from self._check_key(message.key)
            case m.Join():
                self._join_refusal = None
                return replace(message, password=(yield from self._pass_to_join(message)))
            case m.Configure(password=str(password)) if password:
                room = self._session.room.name if self._session.room else ""
                return replace(message, password=(yield from self._new_pass(password, room)))
        return message

    def _server_password(self, password: str) -> _Steps[str]:
        if password and password not in self._proven:
            if not (challenge := (yield from _ask(m.AskProof(), m.Challenge))).opening:
                return ""
            yield from self._prove(challenge, password_key(password))
            self._proven.add(password)
        return password

    def _check_key(self, key: str) -> _Steps[None]:
        if key:
            digest = player_key.digest(key)
            challenge = yield from _ask(m.AskProof(key=player_key.handle(digest)), m.Challenge)
            yield from self._prove(challenge, digest)

    def _pass_to_join(self, join: m.Join) -> _Steps[str]:
        if not (password := join.password):
            return ""
        challenge = yield from _ask(m.AskProof(join.room), m.Challenge)
        if not challenge.opening:
            return (yield from self._new_pass(password, join.room))
        hashed = room_password.from_pass(password) or (
            yield partial(room_password.hashed, password, challenge.salt)
        )
        try:
            yield from self._prove(challenge, hashed)
        except ClientError as error:
            self._join_refusal = m.Refused("join", error.code, str(error))
            return ""  # the room may know us, and need none
        return room_password.as_pass(hashed)

    def _new_pass(self, password: str, room: str) -> _Steps[str]:
        salt = room_password.salt_for(self._fingerprint, room)
        if room_password.from_pass(password).startswith(salt):
            return password  # it was made for this very certificate
        return room_password.as_pass((yield partial(room_password.hashed, password, salt)))

    def _prove(self, challenge: m.Challenge, secret: bytes) -> _Steps[None]:
        opening, expected = yield partial(_answer, secret, self._fingerprint, challenge.opening)
        if expected:
            proof = yield from _ask(m.Answer(opening, expected.client), m.Proof)
            if hmac.compare_digest(proof.confirmation, expected.server):
                return
        raise ClientError(_NO_PROOF, "unproven")


def _ask(question: m.Message, kind: type[T]) -> _Steps[T]:
    answer = yield question
    if isinstance(answer, m.Refused):
        raise ClientError(answer.reason, answer.code)
    if not isinstance(answer, kind):
        raise ClientError(_NO_PROOF, "unproven")
    return answer


def _answer(secret: bytes, fingerprint: str, their_opening: bytes) -> tuple[bytes, Any]:
    from twinwell_protocol.proof import Exchange  # slow to import, and a tab has no use for it

    exchange = Exchange(secret, fingerprint, as_server=False)
    return exchange.opening, exchange.finish(their_opening)
