"""The command-line arguments that `tetris-client` and `tetris-bot` share."""

import argparse
import os
from collections.abc import Callable
from typing import TypeVar

from twinwell_engine import PRESETS, Rules
from twinwell_protocol.checks import password, player_name
from twinwell_protocol.fingerprint import parse_fingerprint
from twinwell_protocol.limits import PROTOCOL_VERSION
from twinwell_protocol.text import tidy

T = TypeVar("T")


def checked(parse: Callable[[str], T]) -> Callable[[str], T]:
    """An argparse `type` that shows the message of the ValueError that `parse` raises."""

    def check(text: str) -> T:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return check


def number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.strip().isdecimal() and len(text) < 20 and low <= int(text) <= high):
            raise ValueError(f"{text!r:.30} is not a number from {low} to {high}")
        return int(text)

    return checked(parse)


def versus_rules(text: str) -> Rules:
    rules = Rules.parse(text)
    if rules.solo_only:
        raise ValueError(
            "goals, dig rows and losing=never are set by the --solo modes, not by --rules"
        )
    return rules


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version  # slow, so only when asked

        print(f"Twinwell {version('twinwell')}, protocol {PROTOCOL_VERSION}")
        parser.exit()


class Parser(argparse.ArgumentParser):
    """Reports bad usage in one line, with status 2."""

    def add_version(self) -> None:
        self.add_argument("--version", action=_Version, nargs=0, help="print the version")

    def error(self, message: str) -> None:  # type: ignore[override]
        self.exit(2, f"{self.prog}: {tidy(message)} (see --help)\n")


def add_joining_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", type=checked(player_name), help="the name that others see")
    parser.add_argument(
        "--rules",
        metavar="PRESET",
        type=checked(versus_rules),
        help=f"for a room that you create: {', '.join(PRESETS)}; add options as in retro,hold=true",
    )
    for flag, of in (("password", "server"), ("room-password", "room")):
        variable = "TWINWELL_" + flag.upper().replace("-", "_")
        parser.add_argument(
            f"--{flag}",
            metavar="TEXT",
            type=checked(password),
            default=os.environ.get(variable, ""),
            help=f"the {of}'s password (or set {variable})",
        )
    parser.add_argument(
        "--fingerprint",
        metavar="HEX",
        type=checked(parse_fingerprint),
        help="connect only if the server has this fingerprint, and trust it from now on",
    )
