"""`tetris-server`."""

import argparse
import ipaddress
import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import urlsplit

from twinwell_protocol import checks
from twinwell_protocol.limits import DEFAULT_PORT, PROTOCOL_VERSION
from twinwell_protocol.text import clean, tidy
from twinwell_system.arguments import add_version, as_flag, typed_flags, without_url_paths
from twinwell_system.folders import NoHomeError, data_folder
from twinwell_system.process import print_any_text

from .. import limits
from ..errors import StartupError

_CDN = "https://cdn.jsdelivr.net"
_SWITCH_WORDS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
# Each command, and the flags that it takes besides --data-dir.
_COMMANDS = {
    "check": ("host", "port"),
    "fetch_web_files": ("web_cdn",),
    "merge": ("into",),
    "results": ("json", "save"),
    **dict.fromkeys(("standings", "list_players", "list_claims", "list_bans"), ("json",)),
    **dict.fromkeys(("invitation", "new_password", "release", "release_room"), ()),
    **dict.fromkeys(("approve", "refuse", "ban", "unban", "new_season", "new_results_link"), ()),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(without_url_paths(message))


def _number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.strip().isdecimal() or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from {low} to {high}")
        return int(text)

    return parse


def _password(text: str) -> str:
    try:
        if text.isspace():
            raise ValueError("a password cannot be only spaces")
        return checks.password(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _season(text: str) -> str:
    if len(name := tidy(text)) > limits.SEASON_NAME_CHARACTERS:
        most = limits.SEASON_NAME_CHARACTERS
        raise argparse.ArgumentTypeError(f"a season's name is at most {most} characters")
    return name


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _host(text: str) -> str | None:
    return text.strip().strip("[]") or None


def _url(text: str) -> str:
    """As a browser writes an origin: in lower case, with no default port and no final slash."""
    try:
        url = urlsplit(text.strip())
        usual = {"http": 80, "https": 443}[url.scheme]
        host = (url.hostname or "").encode("idna").decode()
        if not re.fullmatch(r"[\w.:-]+", host) or url.path.strip("/") or url.username or url.query:
            raise ValueError
        port = "" if url.port in (None, usual) else f":{url.port}"
    except (KeyError, ValueError):
        raise argparse.ArgumentTypeError(f"{text!r} is not http[s]://HOST[:PORT]") from None
    return f"{url.scheme}://[{host}]{port}" if ":" in host else f"{url.scheme}://{host}{port}"


def _webhook(text: str) -> str:
    if not text:
        return ""
    from ..posting.webhook import checked_url  # slow to load

    try:
        return checked_url(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _networks(text: str) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    try:
        return [ipaddress.ip_network(each, strict=False) for each in text.replace(",", " ").split()]
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of IP addresses") from None


def _log_level(text: str) -> str:
    if text.lower() not in ("info", "warning", "error"):
        raise argparse.ArgumentTypeError(f"{text!r} is not info, warning or error")
    return text.lower()


def parse_arguments(arguments: Sequence[str] | None = None) -> argparse.Namespace:
    parser = _Parser(
        prog="tetris-server",
        usage="%(prog)s [options]",
        description="Run a Twinwell server, and print the invitation for friends.",
        epilog="Every flag is also an environment variable: --data-dir is TWINWELL_DATA_DIR.",
    )

    def from_environment(name: str) -> str:
        return os.environ.get("TWINWELL_" + name.upper().replace("-", "_"), "")

    def flag(
        name: str,
        metavar: str,
        parse: Callable[[str], object],
        default: object,
        meaning: str,
        **more: Any,
    ) -> None:
        # argparse runs a default that is a string through the same check as the flag.
        shown = f" (default {default})" if isinstance(default, int) else ""
        default = from_environment(name) or default
        group.add_argument(
            f"--{name}", metavar=metavar, type=parse, default=default, help=meaning + shown, **more
        )

    def switch(name: str, meaning: str) -> None:
        word = from_environment(name).lower() or "0"
        if word not in _SWITCH_WORDS:
            parser.error(f"the variable for --{name} must be 1 or 0")
        group.add_argument(
            f"--{name}", action="store_true", default=_SWITCH_WORDS[word], help=meaning
        )

    port, count = _number(0, 65535), _number(1, 10**6)
    group = parser.add_argument_group("listening")
    flag("host", "ADDR", _host, None, "listen on this address (default: every interface)")
    flag("port", "N", port, DEFAULT_PORT, "listen on this port; 0 takes a free one")
    flag("data-dir", "DIR", _path, None, "keep the certificate, history and replays here")
    flag("password", "TEXT", _password, "", "ask everyone for this, in place of the server's own")
    switch("open", "let anyone in, with no password")
    group = parser.add_argument_group("browsers")
    switch("web", "serve the game to browsers too")
    flag("web-files", "DIR", _path, None, "take the page's files from here, and fetch nothing")
    flag("web-cdn", "URL", _url, _CDN, "fetch them from here if npm or pip cannot")
    group = parser.add_argument_group("friends elsewhere")
    switch("share", "ask the router to forward a port, by NAT-PMP or UPnP")
    switch("tunnel", "open a tunnel with cloudflared, for an https link")
    flag("public-url", "URL", _url, None, "invite friends to your own proxy or tunnel, at this URL")
    flag("trusted-proxy", "ADDRS", _networks, "", "believe X-Forwarded-For from these addresses")
    flag("cert", "FILE", _path, None, "a PEM certificate, instead of the server's own")
    flag("key", "FILE", _path, None, "the key of --cert")
    flag("webhook", "URL", _webhook, "", "post results to this Discord webhook, which is a secret")
    group = parser.add_argument_group("limits")
    flag("max-connections", "N", count, limits.MAX_CONNECTIONS, "connections in all")
    flag("max-per-address", "N", count, limits.MAX_PER_ADDRESS, "connections from one address")
    flag("max-rooms", "N", count, limits.MAX_ROOMS, "rooms")
    flag("max-bots", "N", _number(0, 1000), limits.MAX_BOTS, "bots that hosts may add")
    flag("replay-megabytes", "N", _number(0, 10**7), limits.REPLAY_MEGABYTES, "disk for replays")
    group = parser.add_argument_group("running as a service")
    flag("metrics-port", "N", port, None, "serve Prometheus metrics on 127.0.0.1, on this port")
    flag("log-level", "LEVEL", _log_level, "info", "info (the default), warning or error")
    switch("exit-with-stdin", "stop when standard input closes")
    switch("check", "exit 0 if a server answers at --host and --port")
    group = parser.add_argument_group("commands, which work beside a running server")
    switch("invitation", "print the invitation with its password, and exit")
    switch("new-password", "replace the server's own password, and exit")
    flag(
        "new-season", "NAME", _season, None, "start the next season, and exit", nargs="?", const=""
    )
    switch("results", "print the latest evening and the link to its page, and exit")
    flag("save", "FILE", _path, None, "with --results: save that page as one HTML file")
    switch("new-results-link", "replace the link to the results page, and exit")
    switch("list-players", "print everyone on the ladder, and exit")
    switch("json-ready", argparse.SUPPRESS)  # for a client that hosts: lines of JSON
    flag("fetch-web-files", "DIR", _path, None, "fill a folder for --web-files, and exit")
    flag("release", "NAME", str, None, "let a new machine take over this name's record, and exit")
    switch("list-claims", "print who asks to be a player on a new device, and exit")
    flag("approve", "CODE", str, None, "approve such a claim, and exit")
    flag("refuse", "CODE", str, None, "refuse one, and exit")
    flag("merge", "NAME", str, None, "with --into: make two records one, and exit")
    flag("into", "NAME", str, None, "the record of those two that stays")
    flag("release-room", "ROOM", str, None, "clear a room's owner, password and bans, and exit")
    flag("standings", "ROOM", str, None, "print a room's standings, and exit")
    switch("json", "with --results, --standings or a --list: print JSON")
    flag("ban", "WHO", str, None, "keep this player or IP address off the server, and exit")
    flag("unban", "WHO", str, None, "lift such a ban, and exit")
    switch("list-bans", "print those bans, and exit")
    add_version(parser, PROTOCOL_VERSION)
    arguments = sys.argv[1:] if arguments is None else arguments
    options = parser.parse_args(arguments)
    typed = typed_flags(parser, arguments, options)
    asked = [name for name in _COMMANDS if getattr(options, name) not in (None, False)]
    options.command = min(asked, key=lambda name: name not in typed, default=None)
    if unheeded := _unheeded(options, typed):
        parser.error(unheeded)
    if options.open and options.password:
        parser.error("--open cannot go with --password or TWINWELL_PASSWORD")
    if (options.merge is None) != (options.into is None):
        parser.error("--merge and --into go together")
    if bool(options.cert) != bool(options.key):
        parser.error("--cert and --key go together")
    if not (options.data_dir or options.check or options.fetch_web_files):
        try:
            options.data_dir = data_folder() / "server"
        except NoHomeError as error:
            raise StartupError(f"{error}, or give --data-dir") from error
    return options


def _unheeded(options: argparse.Namespace, typed: list[str]) -> str:
    """Why a typed flag would do nothing, if one would. Variables may be meant for other runs."""
    if command := options.command:
        # With --data-dir, allow --host and --port too: they only name the same server again.
        heeded = {command, *_COMMANDS[command], "data_dir"}
        heeded |= {"host", "port"} if "data_dir" in typed else set()
        spare = next((name for name in typed if name not in heeded), None)
        return f"{as_flag(spare)} cannot go with {as_flag(command)}" if spare else ""
    if "json" in typed:
        lists = "--list-players, --list-claims or --list-bans"
        return f"--json goes with --standings, --results, {lists}"
    if "save" in typed:
        return "--save goes with --results"
    spare = next((name for name in typed if name in ("web_files", "web_cdn")), None)
    return f"{as_flag(spare)} goes with --web" if spare and not options.web else ""


def _run(options: argparse.Namespace) -> None:
    # Imported late, so that --help and the health check start quickly.
    folder, command = options.data_dir, options.command
    if command is None:
        from .logs import logging_to_stderr
        from .serve import serve

        with logging_to_stderr(options.log_level):
            serve(options)
    elif command == "check":
        from .health import check

        check(options.host, options.port)
    elif command == "fetch_web_files":
        from .page import fetch_web_files

        fetch_web_files(options.fetch_web_files, options.web_cdn)
    elif command in ("invitation", "new_password"):
        from .announce import new_password, print_invitation

        (new_password if options.new_password else print_invitation)(folder)
    elif command == "results":
        from .results import print_results

        print_results(folder, options.json, options.save)
    elif command == "standings":
        from .standings import print_standings

        print_standings(folder, options.standings, options.json)
    else:
        from .administer import administer

        administer(folder, command, options)


def main() -> None:
    print_any_text()
    try:
        _run(parse_arguments())
    except StartupError as error:
        sys.exit(f"tetris-server: {clean(str(error))}")
    except KeyboardInterrupt:
        pass
