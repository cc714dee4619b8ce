"""What a terminal can show, as far as its environment tells."""

import re
from collections.abc import Mapping

_NO_COLOURS = re.compile(r"vt\d.*|.*-(m|mono)")
# Consoles and old terminals, whatever was inherited from another.
_FEW_COLOURS = re.compile(
    r"(screen\.)?(linux.*|.*ansi|cons\d+|wsvt\d+|hurd|cygwin)|.*-(8|16)?color"
)
_UNDERSTATED = ("xterm", "screen", "tmux", "rxvt", "rxvt-unicode", "Eterm")


def detect_depth(environment: Mapping[str, str]) -> str:
    term, in_tmux = environment.get("TERM", ""), "TMUX" in environment
    if environment.get("NO_COLOR") or _NO_COLOURS.fullmatch(term):
        return "none"
    if _FEW_COLOURS.fullmatch(term):
        return "16"
    if environment.get("COLORTERM") in ("truecolor", "24bit") or "WT_SESSION" in environment:
        # GNU screen passes the variable on, and before version 5 misreads such colours.
        in_screen = "STY" in environment or (term.startswith("screen") and not in_tmux)
        return "256" if in_screen else "truecolor"
    has_more = in_tmux or (term == "xterm" and "XTERM_VERSION" in environment)
    return "16" if term in _UNDERSTATED and not has_more else "256"
