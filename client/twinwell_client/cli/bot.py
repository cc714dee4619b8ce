"""The `tetris-bot` command, and the same command line for a bot of one's own."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from twinwell_system.process import print_any_text

from ..bot.levels import LEVELS, LevelBrain
from ..bot.options import Options
from ..bot.view import Brain, Placement, View
from ..errors import ClientError
from .arguments import reporting_errors
from .bot_options import parse_options

OWN_BOT_PIECES_PER_SECOND = 1.5


def main() -> None:
    print_any_text()
    options = parse_options("tetris-bot", built_in=True)
    level = LEVELS[options.level]
    options.name = options.name or f"Bot {options.level}"
    options.pps = options.pps or level.pieces_per_second
    play("tetris-bot", options, LevelBrain(level))


def run_own_bot(choose: Callable[[View], Placement], name: str) -> None:
    program = Path(sys.argv[0]).name
    options = parse_options(program, built_in=False)
    options.name = options.name or name
    options.pps = options.pps or OWN_BOT_PIECES_PER_SECOND

    def brain(view: View) -> list[Placement]:
        choice, offered = choose(view), view.placements()
        if choice not in offered:
            raise ClientError(f"{choice!r:.120} is not one of view.placements()")
        return [offered[offered.index(choice)]]

    play(program, options, brain)


def play(program: str, options: Options, brain: Brain) -> None:
    with suppress(KeyboardInterrupt), reporting_errors(program):
        # Imported late, so that --help and bad usage need not wait for asyncio.
        from .bot_process import run_bot

        run_bot(options, brain)
