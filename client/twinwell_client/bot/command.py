"""The `tetris-bot` command, and `run`, which gives a bot of one's own the same command line."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..errors import ClientError, reporting_errors
from .levels import LEVELS, LevelBrain
from .options import Options, parse_options
from .view import Brain, Placement, View

OWN_BOT_PIECES_PER_SECOND = 1.5


def main() -> None:
    options = parse_options("tetris-bot", built_in=True)
    level = LEVELS[options.level]
    options.name = options.name or f"Bot {options.level}"
    options.pps = options.pps or level.pieces_per_second
    _play("tetris-bot", options, LevelBrain(level))


def run(choose: Callable[[View], Placement], *, name: str = "Bot") -> None:
    """Play with `choose` as the command line directs. A failure exits the process."""
    program = Path(sys.argv[0]).name
    options = parse_options(program, built_in=False)
    options.name = options.name or name
    options.pps = options.pps or OWN_BOT_PIECES_PER_SECOND

    def brain(view: View) -> list[Placement]:
        choice, offered = choose(view), view.placements()
        if choice not in offered:
            raise ClientError(f"{choice!r:.120} is not one of view.placements()")
        return [offered[offered.index(choice)]]

    _play(program, options, brain)


def _play(program: str, options: Options, brain: Brain) -> None:
    with suppress(KeyboardInterrupt), reporting_errors(program):
        # Imported late, so that --help and bad usage need not wait for trio.
        from .lifetime import live

        live(options, brain)
