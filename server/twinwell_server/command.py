"""`tetris-server`."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import platformdirs

from twinwell_protocol.limits import DEFAULT_PORT
from twinwell_protocol.text import clean

from . import limits
from .errors import StartupError

_SWITCH_WORDS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def _number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.strip().isdecimal() or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from {low} to {high}")
        return int(text)

    return parse


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _host(text: str) -> str | None:
    return text.strip().strip("[]") or None


def _log_level(text: str) -> str:
    if text.lower() not in ("info", "warning", "error"):
        raise argparse.ArgumentTypeError(f"{text!r} is not info, warning or error")
    return text.lower()


def parse_arguments(arguments: Sequence[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tetris-server",
        description="Run a Twinwell server, and print the command that friends type to join it.",
        epilog="Every flag is also an environment variable: --data-dir is TWINWELL_DATA_DIR.",
    )

    def from_environment(name: str) -> str:
        return os.environ.get("TWINWELL_" + name.upper().replace("-", "_"), "")

    def flag(
        name: str, metavar: str, parse: Callable[[str], object], default: object, meaning: str
    ) -> None:
        # argparse runs a default that is a string through the same check as the flag.
        shown = f" (default {default})" if isinstance(default, int) else ""
        default = from_environment(name) or default
        parser.add_argument(
            f"--{name}", metavar=metavar, type=parse, default=default, help=meaning + shown
        )

    def switch(name: str, meaning: str) -> None:
        word = from_environment(name).lower() or "0"
        if word not in _SWITCH_WORDS:
            parser.error(f"the variable for --{name} must be 1 or 0")
        parser.add_argument(
            f"--{name}", action="store_true", default=_SWITCH_WORDS[word], help=meaning
        )

    port, count = _number(0, 65535), _number(1, 10**6)
    data = platformdirs.user_data_path("twinwell", appauthor=False) / "server"
    flag("host", "ADDR", _host, None, "listen on this address (default: every interface)")
    flag("port", "N", port, DEFAULT_PORT, "listen on this port; 0 takes a free one")
    flag("data-dir", "DIR", _path, data, "keep the certificate, history and replays here")
    flag("password", "TEXT", str, "", "let in only those who know this")
    flag("cert", "FILE", _path, None, "a PEM certificate, instead of the server's own")
    flag("key", "FILE", _path, None, "the key of --cert")
    flag("max-connections", "N", count, limits.MAX_CONNECTIONS, "connections in all")
    flag("max-per-address", "N", count, limits.MAX_PER_ADDRESS, "connections from one address")
    flag("max-rooms", "N", count, limits.MAX_ROOMS, "rooms")
    flag("replay-megabytes", "N", _number(0, 10**7), limits.REPLAY_MEGABYTES, "disk for replays")
    flag("metrics-port", "N", port, None, "serve Prometheus metrics on 127.0.0.1, on this port")
    flag("log-level", "LEVEL", _log_level, "info", "info (the default), warning or error")
    switch("exit-with-stdin", "stop when standard input closes")
    switch("check", "exit 0 if a server answers at --host and --port")
    switch("list-players", "print everyone on the ladder, and exit")
    flag("release", "NAME", str, None, "let a new machine take over this name's record, and exit")
    options = parser.parse_args(arguments)
    if bool(options.cert) != bool(options.key):
        parser.error("--cert and --key go together")
    return options


def _run(options: argparse.Namespace) -> None:
    # Imported late, so that --help and the health check start quickly.
    if options.check:
        from .health import check

        check(options.host, options.port)
    elif options.release is not None:
        from .administer import release_name

        release_name(options.data_dir, options.release)
    elif options.list_players:
        from .administer import list_players

        list_players(options.data_dir)
    else:
        from .logs import logging_to_stderr
        from .serve import serve

        with logging_to_stderr(options.log_level):
            serve(options)


def main() -> None:
    try:
        _run(parse_arguments())
    except StartupError as error:
        sys.exit(f"tetris-server: {clean(str(error))}")
    except KeyboardInterrupt:
        pass
