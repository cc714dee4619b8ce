"""What a bot has been told to do."""

import argparse

from twinwell_engine import Rules

from ..address import Address


class Options(argparse.Namespace):
    address: Address
    name: str
    pps: float
    rules: Rules | None = None
    format: str | None = None
    first_to: int | None = None
    win_by: int | None = None
    password: str = ""
    room_password: str = ""
    fingerprint: str | None = None
    firm: bool = True
    token: bytes = b""  # from the server, if it started this bot
    level: int
    tbp: list[str] | None = None
    rounds: int | None = None
    wait_for: int = 2
    team: int = 0
    json: bool = False
    exit_with_stdin: bool = False
