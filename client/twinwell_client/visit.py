"""One stay on a server: the connection, our own server if we host, and the bots we bring."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass

import trio

from twinwell_engine import Rules
from twinwell_protocol.limits import DEFAULT_ROOM
from twinwell_protocol.messages import Join, RoomOptions

from . import recent
from .address import Address
from .children import child, hosted_server
from .errors import ClientError, first_error
from .net.driver import stay_connected
from .net.session import Session
from .net.trust import Trust


@dataclass(frozen=True)
class Plan:
    """With no address we run the server: a throwaway one if there is a `bot_level`."""

    name: str
    address: Address | None = None
    server_flags: Sequence[str] = ()
    bot_level: int | None = None
    fingerprint: str | None = None
    password: str = ""
    room_password: str = ""
    rules: Rules | None = None
    ready: bool = False
    watch: bool = False


class Visit:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.address = plan.address
        self.invitation: list[str] = []
        self.on_bot_failure: Callable[[str], None] = lambda why: None
        room = plan.address.room if plan.address else ""
        options = RoomOptions(plan.rules.to_data()) if plan.rules else None
        join = Join(room or DEFAULT_ROOM, plan.room_password, plan.watch, options=options)
        ready = plan.ready or plan.bot_level is not None
        self.session = Session(plan.name, join=join, ready=ready, password=plan.password)
        self._fingerprint = plan.fingerprint
        self._lifetime = trio.CancelScope()
        self._bots: trio.Nursery | None = None
        self._bot_scopes: set[trio.CancelScope] = set()

    async def run(self) -> ClientError | None:
        """Until `end`. Returns what went wrong, if anything did."""
        try:
            with self._lifetime:
                async with AsyncExitStack() as stack:
                    await self._stay(self.address or await self._host(stack))
        except (ClientError, ExceptionGroup) as raised:
            return first_error(raised)
        return None

    def end(self, *, on_purpose: bool) -> None:
        """Unless it is on purpose, the seat is kept for a client that is started again."""
        if on_purpose and self.session.online:
            self.session.quit()
        else:
            self._lifetime.cancel()

    def add_bot(self, level: int, team: int = 0) -> None:
        if self._bots and self.address and (joined := self.session.joining):
            where = str(self.address._replace(room=joined.room))
            flags = [where, f"--level={level}", f"--fingerprint={self._fingerprint}"]
            flags += [f"--team={team}"] if team else []
            scope = trio.CancelScope()
            self._bot_scopes.add(scope)
            self._bots.start_soon(self._run_bot, flags, joined.password, scope)

    def dismiss_bots(self) -> None:
        for scope in self._bot_scopes:
            scope.cancel()

    async def _host(self, stack: AsyncExitStack) -> Address:
        flags = self.plan.server_flags
        if self.plan.bot_level:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="twinwell-"))
            flags = ["--host=127.0.0.1", "--port=0", f"--data-dir={folder}"]
        hosted = await stack.enter_async_context(hosted_server(flags, self.plan.password))
        self.address, self._fingerprint = hosted.address, hosted.fingerprint
        self.invitation = [] if self.plan.bot_level else hosted.invitation
        return hosted.address

    async def _stay(self, address: Address) -> None:
        plan, session = self.plan, self.session
        remote = plan.address is not None
        trust = Trust(address, self._fingerprint, pin=remote, identify=not plan.bot_level)
        notify = session.on_change

        def on_first_room() -> None:
            # A bot that came first would set the rules, and hold the host's role.
            if session.room:
                session.on_change, self._fingerprint = notify, trust.fingerprint
                if remote:
                    recent.add(address)
                if plan.bot_level:
                    self.add_bot(plan.bot_level)
            notify()

        session.on_change = on_first_room
        async with trio.open_nursery() as self._bots:
            await stay_connected(session, address, trust)
            self._bots.cancel_scope.cancel()

    async def _run_bot(self, flags: list[str], room_password: str, scope: trio.CancelScope) -> None:
        secrets = {"TWINWELL_PASSWORD": self.plan.password, "TWINWELL_ROOM_PASSWORD": room_password}
        try:
            with scope:
                async with child("twinwell_client.bot", flags, secrets) as bot:
                    if why := await bot.last_words():
                        self.on_bot_failure(why)
        except ClientError as error:
            self.on_bot_failure(str(error))
        finally:
            self._bot_scopes.discard(scope)
