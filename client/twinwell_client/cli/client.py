"""`tetris-client`. Nothing heavy is imported until the arguments are known to be good."""

import argparse
import gc
import os
import sys
from dataclasses import replace
from pathlib import Path

from twinwell_protocol import player_key
from twinwell_protocol.text import clean
from twinwell_system.arguments import as_flag, typed_flags
from twinwell_system.process import print_any_text

from ..cells.veil import veil
from ..errors import ClientError
from ..invitation import Invitation
from ..solo.modes import MODES, mode_named
from .arguments import (
    Parser,
    accept_invitation,
    add_joining_flags,
    check_win_by,
    checked,
    number,
    reporting_errors,
)
from .solo_options import add_solo_flags, settle_solo_flags

PROGRAM = "tetris-client"
_FOR_A_ROOM = ("room_password", "ready", "watch", "director", "format", "first_to", "win_by")
_FOR_A_SERVER = ("password", "fingerprint", "player_key", *_FOR_A_ROOM)
# Flags that would do nothing beside each of these, and so are refused.
_UNHEEDED = {
    "solo": (*_FOR_A_SERVER, "serve", "bot", "replay", "show_config"),
    "replay": (*_FOR_A_SERVER, "rules"),
    "show_config": (*_FOR_A_SERVER, "rules"),
    "import_settings": (*_FOR_A_SERVER, "rules", "name", "solo"),
    "undo_import": (*_FOR_A_SERVER, "rules", "name", "solo"),
    "show_player_key": (*_FOR_A_ROOM, "rules"),
    "bot": ("fingerprint", "player_key"),
    "serve": ("fingerprint",),
    "director": ("ready", "player_key", "rules", "format", "first_to", "win_by"),
}


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog=PROGRAM,
        usage="%(prog)s [ADDRESS | --serve | --bot LEVEL | --solo MODE | --replay FILE] [options]",
        description="Play Twinwell: versus Tetris for friends. With no arguments, shows a menu.",
        allow_abbrev=False,
    )
    tasks = parser.add_argument_group("what to do, if not the menu")
    what = tasks.add_mutually_exclusive_group()
    # With --serve, a bare word is the value of one of the server's flags.
    if "--serve" not in arguments:
        what.add_argument(
            "address",
            metavar="ADDRESS",
            nargs="?",
            type=checked(Invitation.parse),
            help="the server to join: HOST[:PORT][/ROOM], or a link",
        )
    what.add_argument(
        "--serve", action="store_true", help="host a game; takes tetris-server's flags"
    )
    what.add_argument("--bot", metavar="LEVEL", type=number(1, 10), help="play a bot, from 1 to 10")
    # Outside the group, since the daily may have an address beside it.
    tasks.add_argument("--solo", metavar="MODE", type=checked(mode_named), help=", ".join(MODES))
    what.add_argument("--replay", metavar="FILE", type=Path, help="watch a .twr file")
    what.add_argument("--show-config", action="store_true", help="print the settings in force")
    what.add_argument(
        "--import-settings",
        metavar="FILE",
        type=checked(_file_name),
        help="take handling and keys from TETR.IO's .ttc export",
    )
    what.add_argument("--undo-import", action="store_true", help="go back to those that you had")
    joining = add_joining_flags(parser)
    joining("--ready", action="store_true", help="be ready for the first round")
    joining("--watch", action="store_true", help="join as a spectator")
    joining("--director", action="store_true", help="show only the wells and the score, unattended")
    add_solo_flags(parser)
    joining(
        "--player-key",
        metavar="KEY",
        type=checked(player_key.parse),
        help="be the player whose key this is, from now on",
    )
    joining(
        "--show-player-key", action="store_true", help="print your key for the server at ADDRESS"
    )
    parser.add_argument("--config", metavar="FILE", type=Path, help="settings to use")
    parser.add_version()
    parser.set_defaults(address=None)
    options, others = parser.parse_known_args(arguments)
    options.server_flags = others
    accept_invitation(options)
    if others and not options.serve:
        has_port = "--port" in others or others[0].isdecimal()
        advice = "; write the address as HOST:PORT" if has_port else ""
        parser.error(f"unrecognized arguments: {' '.join(others)}{advice}")
    for task in ("show_player_key", "director"):
        if getattr(options, task) and not options.address:
            parser.error(f"{as_flag(task)} needs the server's ADDRESS")
    options.player_key = options.player_key or ""
    try:
        settle_solo_flags(options)
    except ValueError as error:
        parser.error(str(error))
    typed = typed_flags(parser, arguments, options)
    on_a_server = {"solo": _FOR_A_ROOM} if options.solo and options.address else {}
    for task, unheeded in (_UNHEEDED | on_a_server).items():
        if getattr(options, task) and (spare := next((x for x in typed if x in unheeded), None)):
            parser.error(f"{as_flag(spare)} cannot go with {as_flag(task)}")
    check_win_by(parser, options)
    if options.watch and (options.ready or options.bot):
        parser.error("--watch cannot go with --ready or --bot")
    return options


def _file_name(text: str) -> str:
    if not text.strip():
        raise ValueError("give the path of the file")
    return text


def _run(options: argparse.Namespace) -> int:
    from ..profile import Profile, settings_file
    from ..profile.settings import Settings
    from .folders import (
        config_path,
        data_folder,
        downloads_folder,
        home_folder,
        login_name,
        server_folder,
    )

    config = (options.config or config_path()).expanduser()
    profile = Profile(data_folder(), config, server_folder(), home_folder(), downloads_folder)
    settings, warnings = settings_file.load(profile.config, Settings(login_name()))
    settings = replace(settings, name=options.name or settings.name)
    if settings.hide_secrets:
        veil.lower([options.address.host] if options.address else [])
    if options.config and not (profile.config.exists() or options.import_settings):
        warnings.append(f"{profile.config} does not exist yet, so the defaults apply")
    for warning in warnings:
        print(f"{PROGRAM}: warning: {clean(warning)}", file=sys.stderr)
    if options.show_config:
        sys.stdout.buffer.write(settings_file.as_toml(settings).encode())
        return 0
    if options.import_settings or options.undo_import:
        from .import_settings import import_settings, undo_import

        if options.undo_import:
            return undo_import(profile, settings)
        return import_settings(options.import_settings, profile, settings)
    if options.show_player_key:
        from .show_key import show_key

        if veil and os.isatty(1):
            raise ClientError("hide_secrets is on, so send the key to a pipe or a file")
        return show_key(options, profile, settings.name)
    if not (os.isatty(0) and os.isatty(1)) or os.environ.get("TERM") in ("dumb", "unknown"):
        raise ClientError("this needs a terminal; run it in one, or use tetris-bot in a script")
    gc.disable()  # importing makes no garbage, and collections would slow it by a tenth
    from .app import run

    return run(options, profile, settings, warnings)


def main() -> None:
    print_any_text()
    options = parse_arguments(sys.argv[1:])
    with reporting_errors(PROGRAM):
        try:
            sys.exit(_run(options))
        except KeyboardInterrupt:
            sys.exit(0)  # during start-up; after that, Ctrl-C is a key
