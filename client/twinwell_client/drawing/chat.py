"""What people type: the line being edited, and chat."""

from collections.abc import Sequence
from itertools import islice

from twinwell_protocol.messages import Chat

from ..cells.canvas import Caret, Row, cells, pad, wrap
from .theme import Theme

_CHARACTERS_A_COLUMN = 10  # more than any script needs


def entry_row(left: str, right: str, theme: Theme, width: int) -> Row:
    """A line with the cursor between its two parts, scrolled so that the cursor shows."""
    reach = width * _CHARACTERS_A_COLUMN
    left, right = left[-reach:], right[:reach]
    before, after = cells(left, theme.bold), cells(right, theme.bold) or cells(" ", theme.bold)
    under = next((x for x in range(1, len(after)) if after[x][0]), len(after))
    row = before + [(text, Caret(*theme.selected)) for text, _ in after[:under]] + after[under:]
    return pad(row[max(0, len(before) + 3 - width) :], width, theme.text)


def whole_chat(chat: Sequence[Chat], theme: Theme, width: int) -> list[Row]:
    return [row for line in chat for row in _said(line, theme, width)]


def chat_rows(
    chat: Sequence[Chat], theme: Theme, width: int, height: int, scrolled: int = 0
) -> list[Row]:
    """The last rows that fit, leaving out the newest `scrolled` lines."""
    rows: list[Row] = []
    for line in islice(reversed(chat), scrolled, scrolled + max(0, height)):
        rows = _said(line, theme, width) + rows
    return rows[max(0, len(rows) - height) :]


def _said(line: Chat, theme: Theme, width: int) -> list[Row]:
    if not line.name:
        return wrap(cells(line.text, theme.muted), width)
    colour = theme.pieces["IOTSL"[sum(map(ord, line.name)) % 5]]
    return wrap(cells(f"{line.name}: ", colour) + cells(line.text, theme.text), width)
