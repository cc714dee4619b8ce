"""A brain as the network loop sees it: something to wait for, while all else goes on."""

from collections.abc import Sequence
from typing import Protocol

import trio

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
        return await trio.to_thread.run_sync(self._brain, view, abandon_on_cancel=True)

    async def rest(self) -> None:
        pass
