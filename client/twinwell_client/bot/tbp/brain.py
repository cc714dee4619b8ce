"""An outside bot as the brain of a seat."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from twinwell_engine import Rules

from ...errors import ClientError
from ..board import from_rows, height
from ..levels import LEVELS, LevelBrain
from ..view import Placement, View
from .frontend import Frontend, Message, rules_message
from .program import Program, deadline, quoted

LAUNCH_SECONDS = 20  # some bots load an opening book first
ANSWER_SECONDS = 5
THINKING_SECONDS = 0.05  # after a fresh start, and before asking again
# With a stack this high a bot may have no move that survives, and rightly offers none.
CORNERED_ROWS = 17
_STAND_IN_LEVEL = 6


class OutsideBrain:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._frontend = Frontend()
        self._agreed_rules: Message | None = None
        self._stand_in = LevelBrain(LEVELS[_STAND_IN_LEVEL])

    def check_rules(self, rules: Rules) -> None:
        srs = rules.shapes == "guideline" and rules.rotation != "one_way"
        if not (srs and rules.hold and rules.previews):
            needs = "a TBP bot needs SRS and hold, and a preview"
            raise ClientError(f"{needs}, which the rules {rules} lack; try modern or league")

    async def think(self, view: View) -> list[Placement]:
        """The bot's moves, then built-in ones in case the room's rules or gravity defeat them."""
        async with deadline(ANSWER_SECONDS, "answer the rules"):
            await self._agree(rules_message(view.rules))
        async with deadline(ANSWER_SECONDS, "suggest a move"):
            suggestion = await self._suggestion(view)
        return self._frontend.choices(view, suggestion) + self._stand_in(view)

    async def rest(self) -> None:
        """The round is over, so the bot need not keep a core busy."""
        async with deadline(ANSWER_SECONDS, "read its input"):
            await self._program.send(*self._frontend.stop())
        self._frontend = Frontend()

    async def _agree(self, rules: Message) -> None:
        if rules != self._agreed_rules:
            await self._program.send(*self._frontend.stop(), rules)
            answer = await self._program.receive("ready", "error")
            if answer["type"] == "error":
                reason = quoted(str(answer.get("reason")))
                raise ClientError(f"the TBP bot refused the room's rules: {reason}")
            self._agreed_rules = rules

    async def _suggestion(self, view: View) -> Message:
        news = self._frontend.catch_up(view)
        await self._program.send(*news)
        if news[-1]["type"] == "start":
            await asyncio.sleep(THINKING_SECONDS)
        suggestion = await self._ask()
        while suggestion.get("moves") == []:
            await asyncio.sleep(THINKING_SECONDS)
            suggestion = await self._ask()
            if height(from_rows(view.rows)) >= CORNERED_ROWS:
                break
        return suggestion

    async def _ask(self) -> Message:
        await self._program.send({"type": "suggest"})
        return await self._program.receive("suggestion")


@asynccontextmanager
async def outside_brain(command: Sequence[str]) -> AsyncIterator[OutsideBrain]:
    """However the block ends, the bot's process is gone afterwards."""
    program = await Program.start(command)
    try:
        async with deadline(LAUNCH_SECONDS, "introduce itself"):
            await program.receive("info")
        yield OutsideBrain(program)
    finally:
        await program.end()
