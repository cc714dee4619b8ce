"""What a bot has been told to do."""

import argparse

from twinwell_engine import Rules

from ..address import Address


class Options(argparse.Namespace):
    address: Address
    name: str
    rules: Rules | None
    format: str | None
    first_to: int | None
    password: str
    room_password: str
    fingerprint: str | None
    firm: bool
    level: int
    tbp: list[str] | None = None
    pps: float
    rounds: int | None
    wait_for: int
    team: int
    json: bool
    exit_with_stdin: bool
