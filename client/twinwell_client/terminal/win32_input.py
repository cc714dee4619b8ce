"""win32-input-mode: Windows' key records as escape sequences, which reach WSL, ssh and Konsole."""

from .records import Record

ON, OFF = "\x1b[?9001h", "\x1b[?9001l"
FINAL = "_"


def record_of(parameters: str) -> Record:
    """From `CSI key ; scan code ; character ; down ; state ; count _`. Raises ValueError."""
    key, scan, character, down, state, *_ = (int(n or 0) for n in f"{parameters};;;;".split(";"))
    if character > 0xFFFF:
        raise ValueError("not a unit of UTF-16")
    return Record(key, scan, character, bool(down), state)
