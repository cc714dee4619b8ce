"""A bot's command line."""

import math
import shlex
import sys

from twinwell_protocol.limits import MAX_SEATS, MAX_TEAMS

from ..bot.levels import LEVELS
from ..bot.options import Options
from ..invitation import Invitation
from .arguments import Parser, accept_invitation, add_joining_flags, checked, number

DEFAULT_LEVEL = 5
SLOWEST, FASTEST = 0.1, 20  # pieces a second; the engine allows no more
_MOST_ROUNDS = 1_000_000


def parse_options(program: str, *, built_in: bool) -> Options:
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
    options = Options(**vars(parser.parse_args()))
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
