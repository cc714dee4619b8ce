"""Running a session over a link, and getting the link back when it drops."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import Any

from twinwell_protocol import messages as m
from twinwell_protocol.codec import ProtocolError, encode, server_decoder
from twinwell_protocol.limits import PROTOCOL_VERSION

from ..address import Address
from ..errors import ClientError
from ..profile.renewal import Change, Renewal, Verdict
from ..profile.trust import Trust
from ..runtime import NEVER, Alarm, Runtime, T
from .events import Closed
from .link import BrokenLinkError, Connect, Link, LinkError, not_our_server
from .password_guard import PasswordGuard
from .session import Session

PATIENCE_SECONDS = 75.0  # longer than a round will wait for us, and time for a server to restart
_DIAL_SECONDS = 8.0  # to connect, and again to be greeted
_PROOF_SECONDS = 8.0  # for each step of the server's proof that it knows a password
_FIRST_RETRY_SECONDS = 0.1
_LAST_RETRY_SECONDS = 1.0
_ASLEEP_SECONDS = 45.0  # longer than any one try: it was we who were gone, as a locked phone is
_GOODBYE_SECONDS = 0.5
_TEMPORARY_CODES = ("shutdown", "timeout", "full", "guesses", "signed_in", "unproven")


class _Step(Enum):
    WAITING = auto()  # to dial
    DIALLING = auto()  # nothing secret is sent until the server is trusted and has greeted us
    TALKING = auto()
    CLOSED = auto()


class Driver:
    """`wake` is called whenever the session may have changed. Its last event is `Closed`."""

    def __init__(
        self,
        runtime: Runtime,
        connect: Connect,
        session: Session,
        address: Address,
        trust: Trust,
        wake: Callable[[], object],
    ) -> None:
        self._runtime, self._connect, self._session = runtime, connect, session
        self._address, self._trust, self._wake = address, trust, wake
        self._alarm = Alarm(runtime, self._tick)
        self._link: Link | None = None
        self._renewal = Renewal()
        self._guard: PasswordGuard | None = None
        self._proven: set[str] = set()  # passwords that the server has shown that it knows
        self._proof_asked_at = 0.0
        self._decoder = server_decoder()
        self._step, self._step_ends = _Step.WAITING, 0.0
        self._give_up_at, self._retry_delay = NEVER, _FIRST_RETRY_SECONDS
        self._failed_at = NEVER

    def start(self) -> None:
        self._session.on_output = partial(self._alarm.set, -NEVER)
        self._alarm.set(-NEVER)

    def stop(self, error: ClientError | None = None) -> None:
        """With no goodbye. Unless the session has quit, its seat is kept for a later client."""
        if self._step is not _Step.CLOSED:
            self._hang_up(_Step.CLOSED, NEVER)
            self._alarm.cancel()
            release = partial(self._trust.seat.release, for_good=self._session.quitting)
            self._runtime.off_loop(release, lambda _: self._report(error), self._report)

    def opened(self, fingerprint: str, certificate: bytes = b"") -> None:
        self._step_ends = self._runtime.now() + _DIAL_SECONDS
        compare = partial(self._trust.compare, fingerprint)
        self._off_loop(compare, partial(self._greet_if_trusted, fingerprint, certificate))
        # A tab sees no certificate, and has to trust whoever sent it its code.
        if fingerprint and not self._trust.is_certain:
            self._guard = self._new_guard(fingerprint)

    def received(self, data: bytes) -> None:
        session, now = self._session, self._runtime.now()
        changes = session.changes
        session.note_life()
        try:
            for message in filter(None, self._decoder.feed(data)):
                if self._step is _Step.DIALLING:
                    _check_greeting(message)
                    self._off_loop(partial(self._trust.identify, session.name), self._log_in)
                    return
                if isinstance(message, m.Welcome) and message.resume != session.token:
                    self._off_loop(partial(self._trust.seat.keep, message.resume))
                if heard := self._guard.receive(message) if self._guard else message:
                    session.receive(heard, now)
        except ClientError as error:
            self.closed(error)
        except ProtocolError as error:
            faulty = ClientError(f"{self._address.server} sent {error}; it may be faulty")
            self.closed(faulty if self._step is _Step.TALKING else not_our_server(self._address))
        if session.round:
            self._alarm.set(session.round.next_due(now))
        if session.changes != changes:
            self._wake()

    def closed(self, error: ClientError) -> None:
        session, now = self._session, self._runtime.now()
        if self._step is _Step.DIALLING and isinstance(error, BrokenLinkError):
            error = not_our_server(self._address)
        temporary = isinstance(error, LinkError) or error.code in _TEMPORARY_CODES
        slept, self._failed_at = now > self._failed_at + _ASLEEP_SECONDS, now
        if session.quitting:
            self.stop()
        elif self._renewal.asking:
            self._renewal.link_failed()
            self._hang_up(_Step.WAITING, now)
        elif not session.token or not temporary:
            self.stop(error)
        elif not session.online and not slept and now > self._give_up_at:
            lost = f"lost {self._address.server} ({session.trouble})"
            self.stop(ClientError(f"{lost}; it did not come back", "lost"))
        else:
            if session.online or slept:
                self._give_up_at = now + PATIENCE_SECONDS
            if session.online:
                self._retry_delay = _FIRST_RETRY_SECONDS
                session.lose_link(str(error))
            self._hang_up(_Step.WAITING, now + self._retry_delay)
            self._retry_delay = min(2 * self._retry_delay, _LAST_RETRY_SECONDS)
            self._wake()

    def _tick(self) -> None:
        session, now = self._session, self._runtime.now()
        if self._step is _Step.CLOSED:
            return
        due = session.tick(now)
        if session.quitting:
            wait = _GOODBYE_SECONDS if session.online else 0
            self._step_ends = min(self._step_ends, now + wait)
        if self._step is _Step.TALKING and session.outbox:
            messages, session.outbox = session.outbox, []
            self._alarm.cancel()  # the session set it to have these sent, which is now done
            self._submit(messages)
        if self._guard and self._guard.busy and not session.quitting:
            due = min(due, self._await_proof(self._guard, now))
        if now < self._step_ends:
            if self._step is _Step.TALKING and session.link_is_dead(now):
                self.closed(LinkError("the server stopped answering"))
        elif self._step is _Step.WAITING and not session.quitting:
            self._step, self._step_ends = _Step.DIALLING, now + _DIAL_SECONDS
            self._decoder = server_decoder()
            address = self._address._replace(vouched=self._renewal.asking)
            self._link = self._connect(address, self)
        else:
            self.closed(not_our_server(self._address))
        self._alarm.set(min(due, self._step_ends))

    def _greet_if_trusted(self, fingerprint: str, certificate: bytes, change: Change) -> None:
        if (verdict := self._renewal.link_opened(change)) is Verdict.ASK:
            self._hang_up(_Step.WAITING, self._runtime.now())
        else:
            settle = partial(self._trust.settle, verdict, fingerprint, certificate)
            self._off_loop(settle, lambda _: self._send(m.Hello(m.APP, PROTOCOL_VERSION)))

    def _log_in(self, identity: tuple[bytes, bytes]) -> None:
        self._step, self._step_ends = _Step.TALKING, NEVER
        self._session.log_in(*identity, self._runtime.now())

    def _new_guard(self, fingerprint: str) -> PasswordGuard:
        session = self._session

        def send(message: m.Message) -> None:
            if not isinstance(message, m.Ping | m.Batch):
                self._proof_asked_at = self._runtime.now()
                session.wait_afresh(self._proof_asked_at)
                self._alarm.set(self._proof_asked_at + _PROOF_SECONDS)
            self._send(message)

        def refuse(refusal: m.Refused) -> None:
            session.receive(refusal, self._runtime.now())
            self._wake()

        def off_loop(work: Callable[[], Any], then: Callable[[Any], None]) -> None:
            self._off_loop(work, lambda result: self._closing_on_error(partial(then, result)))

        return PasswordGuard(fingerprint, self._proven, session, send, refuse, off_loop)

    def _submit(self, messages: list[m.Message]) -> None:
        if self._guard:
            for message in messages:
                self._guard.submit(message)
        else:
            self._send(*messages)

    def _await_proof(self, guard: PasswordGuard, now: float) -> float:
        """Returns when to look again."""
        self._session.wait_afresh(now)
        if now >= self._proof_asked_at + _PROOF_SECONDS:
            self._proof_asked_at = now
            self._closing_on_error(guard.give_up)
        return self._proof_asked_at + _PROOF_SECONDS

    def _closing_on_error(self, act: Callable[[], None]) -> None:
        try:
            act()
        except ClientError as error:
            self.closed(error)

    def _send(self, *messages: m.Message) -> None:
        if self._link:
            self._link.send(b"".join(map(encode, messages)))

    def _hang_up(self, step: _Step, until: float) -> None:
        if self._link:
            self._link.close()
        self._link, self._step, self._step_ends = None, step, until
        self._guard = None
        self._alarm.set(until)

    def _off_loop(
        self, work: Callable[[], T], then: Callable[[T], object] = lambda _: None
    ) -> None:
        """The answer counts only while the link that asked is still up."""
        link = self._link

        def if_still_up(hear: Callable[[Any], object]) -> Callable[[Any], object]:
            return lambda answer: self._link is link and hear(answer)

        self._runtime.off_loop(work, if_still_up(then), if_still_up(self.closed))

    def _report(self, error: ClientError | None) -> None:
        self._session.events.append(Closed(error))
        self._wake()


def _check_greeting(answer: m.FromServer) -> None:
    if isinstance(answer, m.Goodbye):
        raise ClientError(answer.reason, answer.code)
    if not isinstance(answer, m.Hello) or answer.app != m.APP:
        raise ProtocolError("no greeting")
    if answer.version != PROTOCOL_VERSION:
        versions = f"the server speaks protocol {answer.version} and this client {PROTOCOL_VERSION}"
        raise ClientError(f"{versions}; upgrade the older Twinwell")
