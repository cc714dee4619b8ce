"""The command-line arguments that `tetris-client` and `tetris-bot` share."""

import argparse
import os
from collections.abc import Callable
from typing import TypeVar

from twinwell_engine import PRESETS, Rules
from twinwell_protocol.fingerprint import parse_fingerprint
from twinwell_protocol.limits import MAX_NAME_COLUMNS, MAX_PASSWORD_CHARACTERS
from twinwell_protocol.text import columns, tidy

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


def player_name(text: str) -> str:
    if not 0 < columns(tidy(text)) <= MAX_NAME_COLUMNS:
        raise ValueError(f"a name is 1 to {MAX_NAME_COLUMNS} columns wide")
    return tidy(text)


def versus_rules(text: str) -> Rules:
    rules = Rules.parse(text)
    if rules.solo_only:
        raise ValueError("goals, dig rows and losing=never are for solo play")
    return rules


def password(text: str) -> str:
    if len(text) > MAX_PASSWORD_CHARACTERS or any("\ud800" <= c <= "\udfff" for c in text):
        raise ValueError(f"a password is at most {MAX_PASSWORD_CHARACTERS} characters of UTF-8")
    return text


class Parser(argparse.ArgumentParser):
    """Reports bad usage in one line, with status 2."""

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
