"""Running a session over a real connection, and getting the connection back when it drops."""

import math
from contextlib import closing
from time import perf_counter as now

import trio

from twinwell_protocol import messages as m
from twinwell_protocol.codec import ProtocolError

from ..address import Address
from ..errors import ClientError
from .dial import LinkError, Wire, dial
from .session import DEAD_LINK_SECONDS, Session
from .trust import Trust

__all__ = ["now", "stay_connected"]

ROUND_PATIENCE_SECONDS = 75.0  # longer than a round will wait for us
PATIENCE_SECONDS = 30.0  # time for a server to restart
_FIRST_RETRY_SECONDS = 0.1
_LAST_RETRY_SECONDS = 1.0
_GOODBYE_SECONDS = 0.5
_PASSING_CODES = ("shutdown", "timeout", "full", "guesses")
_ADVICE = {"password": "; give it with --password", "name": "; choose one with --name"}


async def stay_connected(session: Session, address: Address, trust: Trust) -> None:
    """Returns after `session.quit()`. Raises ClientError when there is no point in going on."""
    try:
        await _Driver(session, address, trust).run()
    finally:
        trust.release_seat(for_good=session.quitting)


class _Driver:
    def __init__(self, session: Session, address: Address, trust: Trust) -> None:
        self._session = session
        self._address = address
        self._trust = trust
        self._lifetime = trio.CancelScope()
        self._nap = trio.CancelScope()
        self._napping_until = -math.inf
        session.on_output = self._wake

    async def run(self) -> None:
        session, give_up_at, delay, cause = self._session, 0.0, 0.0, ""
        with self._lifetime:
            while not session.quitting:
                error = await self._connect_and_talk()
                if session.quitting:
                    return
                passing = isinstance(error, LinkError) or error.code in _PASSING_CODES
                if not session.token or not passing:
                    raise ClientError(f"{error}{_ADVICE.get(error.code, '')}", error.code)
                if session.online:
                    waits = isinstance(error, LinkError) and session.round and session.round.playing
                    patience = ROUND_PATIENCE_SECONDS if waits else PATIENCE_SECONDS
                    give_up_at = trio.current_time() + patience
                    delay, cause = _FIRST_RETRY_SECONDS, str(error)
                    session.lose_link(cause)
                elif trio.current_time() > give_up_at:
                    raise ClientError(
                        f"lost {self._address.server} ({cause}); it did not come back"
                    )
                session.tick(now())
                await trio.sleep(delay)
                delay = min(2 * delay, _LAST_RETRY_SECONDS)

    def _wake(self) -> None:
        self._nap.cancel()
        if self._session.quitting:
            wait = _GOODBYE_SECONDS if self._session.online else 0
            self._lifetime.deadline = min(self._lifetime.deadline, trio.current_time() + wait)

    async def _connect_and_talk(self) -> ClientError:
        """Returns why the connection ended."""
        errors: list[BaseException] = []
        try:
            with closing(await dial(self._address, self._trust)) as wire:
                secret, token = await trio.to_thread.run_sync(self._identify)
                self._session.log_in(secret, token, now())
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._speak, wire)
                    await self._listen(wire)
        except* (ClientError, ProtocolError) as group:
            errors += group.exceptions
        # The server's own last words say more than the broken pipe that follows them.
        error = min(errors, key=lambda error: isinstance(error, LinkError))
        if isinstance(error, ClientError):
            return error
        return ClientError(f"{self._address.server} sent {error}; it may be faulty")

    def _identify(self) -> tuple[bytes, bytes]:
        self._trust.remember_server()
        return self._trust.secret(), self._trust.take_seat(self._session.name)

    async def _listen(self, wire: Wire) -> None:
        session = self._session
        while True:
            message = await wire.receive()
            if isinstance(message, m.Welcome) and message.resume != session.token:
                self._trust.keep_token(message.resume)
            session.receive(message, now())
            if session.round and session.round.next_due(now()) < self._napping_until - 0.02:
                self._nap.cancel()

    async def _speak(self, wire: Wire) -> None:
        session = self._session
        while True:
            due = session.tick(now())
            if session.link_is_dead(now()):
                raise LinkError("the server stopped answering")
            if session.outbox:
                messages, session.outbox = session.outbox, []
                with trio.move_on_after(DEAD_LINK_SECONDS) as sending:
                    await wire.send(*messages)
                if sending.cancelled_caught:
                    raise LinkError("the server stopped answering")
            else:
                self._napping_until = min(due, now() + DEAD_LINK_SECONDS)
                self._nap = trio.CancelScope()
                with self._nap:
                    await trio.sleep(max(0, self._napping_until - now()))
