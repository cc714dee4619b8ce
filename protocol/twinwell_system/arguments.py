"""What the commands share in reading their flags."""

import re
from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from collections.abc import Sequence

_AFTER_THE_HOST = re.compile(r"(://[^/?\s]*[/?]|/webhooks/)[^\s'\"]+")


def without_url_paths(error: str) -> str:
    """A webhook's URL after a mistyped flag is still a secret, and errors end up in logs."""
    return _AFTER_THE_HOST.sub(r"\1...", error)


def add_version(parser: ArgumentParser, protocol: int) -> None:
    class Version(Action):
        def __call__(self, *_: object) -> None:
            from importlib.metadata import version  # slow, so only when asked

            print(f"Twinwell {version('twinwell')}, protocol {protocol}")
            parser.exit()

    parser.add_argument(
        "--version", action=Version, nargs=0, default=SUPPRESS, help="print the version"
    )


def typed_flags(parser: ArgumentParser, arguments: Sequence[str], parsed: Namespace) -> list[str]:
    """Those among the arguments, by their attributes' names; not those from the environment."""
    names = vars(parsed)
    unset = dict.fromkeys(names, Ellipsis)  # argparse gives a default only to what is missing
    typed = vars(parser.parse_known_args(arguments, Namespace(**unset))[0])
    return [name for name in names if typed[name] is not Ellipsis]


def as_flag(name: str) -> str:
    return "--" + name.replace("_", "-")
