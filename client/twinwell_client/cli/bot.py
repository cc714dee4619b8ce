"""The `tetris-bot` command, and the same command line for a bot of one's own."""

import math
import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from twinwell_protocol.limits import MAX_SEATS, MAX_TEAMS
from twinwell_system.process import print_any_text

from ..bot.levels import LEVELS, LevelBrain
from ..bot.options import Options
from ..bot.view import Brain, Placement, View
from ..errors import ClientError
from ..invitation import Invitation
from .arguments import (
    Parser,
    accept_invitation,
    add_joining_flags,
    check_win_by,
    checked,
    number,
    reporting_errors,
)

OWN_BOT_PIECES_PER_SECOND = 1.5
DEFAULT_LEVEL = 5
SLOWEST, FASTEST = 0.1, 20  # pieces a second; the engine allows no more
_MOST_ROUNDS = 1_000_000


def main() -> None:
    print_any_text()
    options = _parse_options("tetris-bot", built_in=True)
    level = LEVELS[options.level]
    options.name = options.name or f"Bot {options.level}"
    options.pps = options.pps or level.pieces_per_second
    play("tetris-bot", options, LevelBrain(level))


def run_own_bot(choose: Callable[[View], Placement], name: str) -> None:
    program = Path(sys.argv[0]).name
    options = _parse_options(program, built_in=False)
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


def _parse_options(program: str, *, built_in: bool) -> Options:
    """Only the `built_in` bot has a choice of brains."""
    parser = Parser(
        prog=program,
        usage="%(prog)s ADDRESS [options]",
        description="Seat a bot in a room of a Twinwell server.",
    )
    parser.add_argument(
        "address",
        metavar="ADDRESS",
        type=checked(Invitation.parse),
        help="HOST[:PORT][/ROOM], or a link",
    )
    add = parser.add_argument_group("playing").add_argument
    if built_in:
        add(
            "--level",
            metavar=f"1-{max(LEVELS)}",
            type=number(1, max(LEVELS)),
            default=DEFAULT_LEVEL,
            help="skill and speed (default %(default)s)",
        )
        add(
            "--tbp",
            metavar="COMMAND",
            type=checked(_words),
            help="let this Tetris Bot Protocol program choose the moves",
        )
    add("--pps", metavar="N", type=checked(_speed), help="pieces a second")
    add("--rounds", metavar="N", type=number(1, _MOST_ROUNDS), help="exit after playing N rounds")
    add(
        "--wait-for",
        metavar="N",
        type=number(1, MAX_SEATS),
        default=Options.wait_for,
        help="ready up once N players are seated, counting this one (default %(default)s)",
    )
    add("--team", metavar="N", type=number(0, MAX_TEAMS), default=0, help="the team to join")
    add("--json", action="store_true", help="print each round's result as a line of JSON")
    add_joining_flags(parser)
    add("--exit-with-stdin", action="store_true", help="leave when standard input closes")
    parser.add_version()
    check_win_by(parser, parsed := parser.parse_args())
    options = Options(**vars(parsed))
    accept_invitation(options)
    return options


def _speed(text: str) -> float:
    try:
        speed = float(text)
    except ValueError:
        speed = math.nan
    if not SLOWEST <= speed <= FASTEST:
        raise ValueError(f"{text!r:.30} is not a number from {SLOWEST} to {FASTEST}")
    return speed


def _words(command: str) -> list[str]:
    # On Windows a backslash is part of a path, not an escape.
    words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    if not words:
        raise ValueError("the command is empty")
    return words
