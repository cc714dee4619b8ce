"""A brain as the network loop sees it: something to wait for, while all else goes on."""

import asyncio
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Protocol

from twinwell_engine import Rules

from .view import Brain, Placement, View


class Thinker(Protocol):
    def check_rules(self, rules: Rules) -> None:
        """Raises ClientError if it cannot play by them."""

    async def think(self, view: View) -> Sequence[Placement]:
        """Placements, best first."""

    async def rest(self) -> None:
        """Its round is over."""


class OnThread:
    """A Python brain, which plays by any rules and does nothing between questions."""

    def __init__(self, brain: Brain) -> None:
        self._brain = brain

    def check_rules(self, rules: Rules) -> None:
        pass

    async def think(self, view: View) -> Sequence[Placement]:
        answer: Future[Sequence[Placement]] = Future()
        answer.set_running_or_notify_cancel()

        def work() -> None:
            try:
                answer.set_result(self._brain(view))
            except BaseException as error:
                answer.set_exception(error)

        # Not in a pool, whose threads are waited for at exit, however long they think.
        threading.Thread(target=work, daemon=True).start()
        return await asyncio.wrap_future(answer)

    async def rest(self) -> None:
        pass
