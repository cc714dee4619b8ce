"""When results are posted: together, at the pace that the receiver asks for, and not for ever."""

import logging
import math
from collections.abc import Awaitable, Callable, Iterable

import trio

from twinwell_protocol.counting import counted

from .. import limits
from ..history.new_results import Result
from .text import Item, Link, item_of, post_of
from .webhook import Answer, Outcome

log = logging.getLogger(__name__)


class Poster:
    def __init__(self, send: Callable[[str], Awaitable[Answer]], link: Link) -> None:
        self._send, self._link = send, link
        self._waiting: list[Item] = []
        self._lines: dict[tuple[str, int], str] = {}  # the latest, to know a correction by
        self._left_out = 0
        self._quiet_until = -math.inf  # as the receiver asked
        self._arrived, self._stopping = trio.Event(), trio.Event()
        self._running = trio.CancelScope()

    def add(self, results: Iterable[Result]) -> None:
        for item in map(item_of, results):
            before = self._lines.pop((item.kind, item.id), None)
            self._lines[item.kind, item.id] = item.line
            if len(self._lines) > limits.MAX_WAITING_RESULTS:
                del self._lines[next(iter(self._lines))]
            if before != item.line:
                corrected = item._replace(line=f"Corrected. {item.line}")
                self._waiting.append(corrected if before else item)
                self._arrived.set()
        self._left_out += len(self._waiting[: -limits.MAX_WAITING_RESULTS])
        del self._waiting[: -limits.MAX_WAITING_RESULTS]

    def stop(self) -> None:
        """`run` posts what it can in a moment, and returns."""
        self._stopping.set()
        self._arrived.set()
        self._running.relative_deadline = limits.LAST_POST_SECONDS

    async def run(self) -> None:
        with self._running:
            while self._waiting or not self._stopping.is_set():
                if not self._waiting:
                    self._arrived = trio.Event()
                    await self._arrived.wait()
                    await self._rest(limits.POST_GATHER_SECONDS)
                elif not await self._post():
                    return
        if self._waiting:
            log.warning("the webhook had not taken %s", counted(len(self._waiting), "result"))

    async def _post(self) -> bool:
        """Returns whether the webhook is still there."""
        for attempt in range(1, limits.POST_ATTEMPTS + 1):
            await trio.sleep_until(self._quiet_until)
            content, count = post_of(self._waiting, self._link)
            sent = self._waiting[:count]
            outcome, why, wait = await self._send(content)
            self._quiet_until = trio.current_time() + wait
            if outcome is not Outcome.TRY_AGAIN or attempt == limits.POST_ATTEMPTS:
                break
            if attempt == 1:
                log.warning("the webhook will be tried again: %s", why)
            await trio.sleep(limits.POST_RETRY_SECONDS)  # even while stopping
            await self._rest(limits.POST_RETRY_SECONDS * (2**attempt - 1))
        if outcome is Outcome.GONE:
            log.error("nothing more will be posted: %s. Check --webhook, and restart", why)
            return False
        self._waiting = [each for each in self._waiting if each not in sent]
        if outcome is not Outcome.POSTED:
            log.warning("gave up posting %s to the webhook: %s", counted(count, "result"), why)
        if self._left_out:
            log.warning("the webhook fell behind, and missed %s", counted(self._left_out, "result"))
            self._left_out = 0
        await self._rest(limits.POST_GAP_SECONDS)
        return True

    async def _rest(self, seconds: float) -> None:
        """A wait of our own choosing, which stopping cuts short."""
        with trio.move_on_after(seconds):
            await self._stopping.wait()
