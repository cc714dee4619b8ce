"""`tetris-client`. Nothing heavy is imported until the arguments are known to be good."""

import argparse
import gc
import os
import sys
from dataclasses import replace
from pathlib import Path

from twinwell_protocol.text import clean

from .address import Address
from .arguments import Parser, add_joining_flags, checked, number
from .errors import ClientError, reporting_errors
from .solo.modes import MODES, mode_named

PROGRAM = "tetris-client"


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog=PROGRAM,
        description="Play Twinwell: versus Tetris for friends. With no arguments, shows a menu.",
        allow_abbrev=False,
    )
    what = parser.add_mutually_exclusive_group()
    # With --serve, a bare word is the value of one of the server's flags.
    if "--serve" not in arguments:
        what.add_argument(
            "address",
            metavar="HOST[:PORT][/ROOM]",
            nargs="?",
            type=checked(Address.parse),
            help="the server to join",
        )
    what.add_argument(
        "--serve", action="store_true", help="host a game; takes tetris-server's flags"
    )
    what.add_argument("--bot", metavar="LEVEL", type=number(1, 10), help="play a bot, from 1 to 10")
    what.add_argument("--solo", metavar="MODE", type=checked(mode_named), help=", ".join(MODES))
    what.add_argument("--replay", metavar="FILE", type=Path, help="watch a .twr file")
    what.add_argument("--show-config", action="store_true", help="print the settings in force")
    add_joining_flags(parser)
    parser.add_argument("--ready", action="store_true", help="be ready for the first round")
    parser.add_argument("--watch", action="store_true", help="join as a spectator")
    parser.add_argument(
        "--seed", metavar="N", type=number(0, 2**53 - 1), help="for --solo: fixes the pieces"
    )
    parser.add_argument("--config", metavar="FILE", type=Path, help="settings to use")
    parser.add_version()
    parser.set_defaults(address=None)
    options, others = parser.parse_known_args(arguments)
    options.server_flags = others
    if others and not options.serve:
        has_port = "--port" in others or others[0].isdecimal()
        advice = "; write the address as HOST:PORT" if has_port else ""
        parser.error(f"unrecognized arguments: {' '.join(others)}{advice}")
    if options.seed is not None and not options.solo:
        parser.error("--seed goes with --solo")
    if options.watch and (options.ready or options.bot):
        parser.error("--watch cannot go with --ready or --bot")
    return options


def _run(options: argparse.Namespace) -> int:
    from .settings import file
    from .storage import config_path

    given, options.config = options.config, (options.config or config_path()).expanduser()
    settings, warnings = file.load(options.config)
    settings = replace(settings, name=options.name or settings.name)
    if given and not options.config.exists():
        warnings.append(f"{options.config} does not exist yet, so the defaults apply")
    for warning in warnings:
        print(f"{PROGRAM}: warning: {clean(warning)}", file=sys.stderr)
    if options.show_config:
        sys.stdout.buffer.write(file.as_toml(settings).encode())
        return 0
    if not (os.isatty(0) and os.isatty(1)) or os.environ.get("TERM") in ("dumb", "unknown"):
        raise ClientError("this needs a terminal; run it in one, or use tetris-bot in a script")
    gc.disable()  # importing makes no garbage, and collections would slow it by a tenth
    from .app import run

    return run(options, settings, warnings)


def main() -> None:
    options = parse_arguments(sys.argv[1:])
    with reporting_errors(PROGRAM):
        try:
            sys.exit(_run(options))
        except KeyboardInterrupt:
            sys.exit(0)  # during start-up; after that, Ctrl-C is a key
