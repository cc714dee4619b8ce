"""What the terminal can show, and colours at each depth."""

import locale
import os
from collections.abc import Mapping

Rgb = tuple[int, int, int]

DEPTHS = ("truecolor", "256", "16", "none")
_CUBE = (0, 95, 135, 175, 215, 255)


def detect_depth(environment: Mapping[str, str] = os.environ) -> str:
    term = environment.get("TERM", "")
    if environment.get("NO_COLOR") or term.startswith("vt"):
        return "none"
    if environment.get("COLORTERM") in ("truecolor", "24bit") or "WT_SESSION" in environment:
        return "truecolor"
    basic = ("xterm", "xterm-color", "xterm-16color", "linux", "screen", "tmux", "ansi", "rxvt")
    # Real xterm and tmux understate themselves.
    modest = "XTERM_VERSION" in environment or "TMUX" in environment
    return "16" if term in basic and not modest else "256"


def locale_is_utf8(environment: Mapping[str, str] = os.environ) -> bool:
    named = environment.get("LC_ALL") or environment.get("LC_CTYPE") or environment.get("LANG")
    # Python itself sets LC_CTYPE like this when it finds a plain or uninstalled locale.
    if named == "C.UTF-8" and not environment.get("LC_ALL"):
        named = environment.get("LANG")
    if not named:
        return True  # Windows, and most containers
    if "." not in named and named not in ("C", "POSIX", "UTF-8"):
        named = locale.getencoding()
    return "utf8" in named.lower().replace("-", "")


def rgb(code: str) -> Rgb:
    red, green, blue = bytes.fromhex(code)
    return red, green, blue


def nearest_256(colour: Rgb) -> int:
    steps = [min(range(6), key=lambda step: abs(_CUBE[step] - part)) for part in colour]
    grey = max(0, min(23, round((sum(colour) / 3 - 8) / 10)))
    cube_error = sum((_CUBE[step] - part) ** 2 for step, part in zip(steps, colour, strict=True))
    if sum((8 + 10 * grey - part) ** 2 for part in colour) < cube_error:
        return 232 + grey
    return 16 + 36 * steps[0] + 6 * steps[1] + steps[2]


def sgr(colour: Rgb, basic: int, depth: str, *, background: bool) -> str:
    """`basic` is the foreground code that stands in for the colour when there are only 16."""
    shift = 10 if background else 0
    if depth == "truecolor":
        return f"{38 + shift};2;{';'.join(map(str, colour))}"
    if depth == "256":
        return f"{38 + shift};5;{nearest_256(colour)}"
    return str((basic if depth == "16" else 39) + shift)
