"""A bot's command line."""

import argparse
import math
import shlex
import sys

from twinwell_engine import Rules
from twinwell_protocol.limits import MAX_SEATS, MAX_TEAMS

from ..address import Address
from ..arguments import Parser, add_joining_flags, checked, number
from .levels import LEVELS

DEFAULT_LEVEL = 5
SLOWEST, FASTEST = 0.1, 20  # pieces a second; the engine allows no more
_MOST_ROUNDS = 1_000_000


class Options(argparse.Namespace):
    address: Address
    name: str
    rules: Rules | None
    password: str
    room_password: str
    fingerprint: str | None
    level: int
    tbp: list[str] | None = None
    pps: float
    rounds: int | None
    wait_for: int
    team: int
    json: bool
    exit_with_stdin: bool


def parse_options(program: str, *, built_in: bool) -> Options:
    """Only the `built_in` bot has a choice of brains."""
    parser = Parser(prog=program, description="Seat a bot in a room of a Twinwell server.")
    add = parser.add_argument
    add("address", metavar="HOST[:PORT][/ROOM]", type=checked(Address.parse))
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
        default=2,
        help="ready up once N players are seated, counting this one (default %(default)s)",
    )
    add("--team", metavar="N", type=number(0, MAX_TEAMS), default=0, help="the team to join")
    add("--json", action="store_true", help="print each round's result as a line of JSON")
    add_joining_flags(parser)
    add("--exit-with-stdin", action="store_true", help="leave when standard input closes")
    return parser.parse_args(namespace=Options())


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
