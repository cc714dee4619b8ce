"""The invitation as a QR code, for a terminal."""

import os
import shutil
import sys

from twinwell_protocol.qr_code import Halves, QrCode

_RESET = "\x1b[0m"
# By whether the background is dark. Colours 16 and 231 are black and white in any palette.
_IN_COLOUR = ("\x1b[38;5;16;48;5;231m", "\x1b[38;5;231;48;5;16m")
_IN_REVERSE = ("\x1b[7m", "\x1b[27m")  # which takes the terminal's text to be light


def qr_lines(link: str) -> list[str]:
    """None unless standard output is a terminal that can show it."""
    if not link or not sys.stdout.isatty() or not _takes_escapes():
        return []
    code = QrCode(link, half_blocks=sys.stdout.encoding.lower().startswith("utf"))
    width, height = shutil.get_terminal_size()
    if not code.fits(width, height - 1):  # the cursor takes a row
        return [f"note: Its QR code needs a window of {code.width}x{code.height + 1}."]
    pens = _IN_REVERSE if os.environ.get("NO_COLOR") else _IN_COLOUR
    rows = [_line(row, pens) for row in code.rows(width, height - 1)]
    return ["on a phone, scan:", *rows]


def _takes_escapes() -> bool:
    if sys.platform == "win32":
        os.system("")  # running any command switches them on in the console
    return os.environ.get("TERM") != "dumb"


def _line(row: list[Halves], pens: tuple[str, str]) -> str:
    """Solid cells are spaces, since a font's blocks may leave hairlines."""
    line, pen = "", ""
    for upper, lower in row:
        if pens[upper] != pen:
            line += (pen := pens[upper])
        line += " " if upper == lower else "▄"
    return line + _RESET
