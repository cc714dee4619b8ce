"""What the commands share: arguments, and how they fail."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from twinwell_engine import PRESETS
from twinwell_protocol.checks import password, player_name
from twinwell_protocol.counting import parse_number
from twinwell_protocol.fingerprint import parse_fingerprint
from twinwell_protocol.formats import FORMATS, traits_of
from twinwell_protocol.limits import MAX_FIRST_TO, MAX_WIN_BY, PROTOCOL_VERSION
from twinwell_protocol.text import clean, tidy
from twinwell_system.arguments import add_version, without_url_paths

from ..cells.veil import veil
from ..errors import ClientError
from ..solo.modes import versus_rules

T = TypeVar("T")

_ADVICE = {"password": "; give it with --password", "name": "; choose one with --name"}


@contextmanager
def reporting_errors(program: str) -> Iterator[None]:
    """One line on standard error, and status 1."""
    try:
        yield
    except ClientError as error:
        sys.exit(f"{program}: {veil(clean(str(error)))}{_ADVICE.get(error.code, '')}")


def checked(parse: Callable[[str], T]) -> Callable[[str], T]:
    """An argparse `type` that shows the message of the ValueError that `parse` raises."""

    def check(text: str) -> T:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return check


def number(low: int, high: int) -> Callable[[str], int]:
    return checked(lambda text: parse_number(text, low, high))


class Parser(argparse.ArgumentParser):
    """Reports bad usage in one line, with status 2."""

    def add_version(self) -> None:
        add_version(self, PROTOCOL_VERSION)

    def error(self, message: str) -> None:  # type: ignore[override]
        self.exit(2, f"{self.prog}: {tidy(without_url_paths(message))} (see --help)\n")


def accept_invitation(options: argparse.Namespace) -> None:
    """Unpacks the invitation in `options.address` into the options."""
    for name in ("name", "password", "room_password"):
        if getattr(options, name) == []:  # what argparse before 3.13 makes of `--password=--`
            setattr(options, name, "--")
    options.firm = options.fingerprint is not None
    if invitation := options.address:
        options.address = invitation.address
        options.name = options.name or invitation.name
        options.fingerprint = options.fingerprint or invitation.fingerprint
        options.password = invitation.password or options.password
        options.room_password = invitation.room_password or options.room_password
        options.player_key = getattr(options, "player_key", None) or invitation.player_key
        options.ready = getattr(options, "ready", False) or invitation.ready
        options.director = getattr(options, "director", False) or invitation.director


def add_joining_flags(parser: argparse.ArgumentParser) -> Callable[..., object]:
    """Returns what adds another flag for joining."""
    add = parser.add_argument_group("joining").add_argument
    add("--name", type=checked(player_name), help="the name that others see")
    for flag, of in (("password", "server"), ("room-password", "room")):
        variable = "TWINWELL_" + flag.upper().replace("-", "_")
        add(
            f"--{flag}",
            metavar="TEXT",
            type=checked(password),
            default=os.environ.get(variable, ""),
            help=f"the {of}'s password (or set {variable})",
        )
    add(
        "--fingerprint",
        metavar="HEX",
        type=checked(parse_fingerprint),
        help="connect only if the server has this fingerprint, and trust it from now on",
    )
    for_room = parser.add_argument_group("for a room that you make").add_argument
    for_room(
        "--rules",
        metavar="PRESET",
        type=checked(versus_rules),
        help=f"{', '.join(PRESETS)}; add options as in retro,hold=true",
    )
    formats = list(FORMATS)
    for_room("--format", metavar="FORMAT", choices=formats, help=", ".join(formats))
    for_room("--first-to", metavar="N", type=number(0, MAX_FIRST_TO), help="rounds to win a match")
    for_room("--win-by", metavar="N", type=number(1, MAX_WIN_BY), help="and the lead that it needs")
    return add


def check_win_by(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    traits = traits_of(options.format or "")
    if options.win_by and (traits.for_points or not (options.first_to or traits.tournament)):
        parser.error("--win-by goes with --first-to, in any format but points")
