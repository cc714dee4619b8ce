"""Running bots for the logic. Each stops when its input closes, so none outlives us."""

import logging
import subprocess
import sys
from contextlib import suppress

import msgspec
import trio

from twinwell_protocol.bot_order import BotOrder
from twinwell_protocol.text import tidy
from twinwell_system.loopback import own_address
from twinwell_system.process import DETACHED

from ..logic.ports import ServerLock

log = logging.getLogger(__name__)

_EXIT_SECONDS = 3.0
_KEPT_BYTES = 2000


def _lower_priority(pid: int) -> None:
    """So that a bot's thinking never delays a round."""
    import psutil  # slow to load, and most servers start no bot

    with suppress(psutil.Error):
        psutil.Process(pid).nice(
            psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else 5
        )


class _Child:
    def __init__(self, order: BotOrder) -> None:
        self.ended, self.failure = False, ""
        self._order = order
        self._wanted = trio.CancelScope()

    def stop(self) -> None:
        self._wanted.cancel()

    async def run(self) -> None:
        try:
            self.failure = await self._run_process()
        except (OSError, trio.BrokenResourceError) as error:
            self.failure = f"cannot start it: {error}"
        if self.failure:
            log.warning("a bot stopped: %s", self.failure)
        self.ended = True

    async def _run_process(self) -> str:
        process = await trio.lowlevel.open_process(
            [sys.executable, "-P", "-m", "twinwell_client.cli.room_bot"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            **DETACHED,
        )
        assert process.stdin
        assert process.stderr
        try:
            await trio.to_thread.run_sync(_lower_priority, process.pid)
            said = b""
            with self._wanted:
                await process.stdin.send_all(msgspec.json.encode(self._order) + b"\n")
                async for data in process.stderr:
                    said = (said + data)[-_KEPT_BYTES:]
                if status := await process.wait():
                    last_line = said.decode(errors="replace").strip().rpartition("\n")[2]
                    return tidy(last_line).removeprefix("tetris-bot: ") or f"status {status}"
            return ""
        finally:
            with trio.move_on_after(_EXIT_SECONDS, shield=True):
                await process.stdin.aclose()
                await process.wait()
            process.kill()
            with trio.CancelScope(shield=True):
                await process.wait()
                await process.stderr.aclose()


class BotProcesses:
    def __init__(self, most: int, host: str, port: int, fingerprint: str, lock: ServerLock) -> None:
        self.most = most
        self._server = {"host": own_address(host), "port": port}
        self._fingerprint, self._lock = fingerprint, lock
        self._new, self._waiting = trio.open_memory_channel[_Child](most)

    def start(self, order: BotOrder) -> _Child:
        secrets = {"fingerprint": self._fingerprint, "password": self._lock.password}
        child = _Child(msgspec.structs.replace(order, **self._server, **secrets))
        self._new.send_nowait(child)
        return child

    async def run(self) -> None:
        async with trio.open_nursery() as children:
            async for child in self._waiting:
                children.start_soon(child.run)
