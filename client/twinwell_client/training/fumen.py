"""Fumen, the form in which Tetris players pass boards around."""

import re
from collections.abc import Sequence
from itertools import accumulate
from unicodedata import category
from urllib.parse import unquote

from py_fumen_py import Field, Mino, Page, encode

from twinwell_engine import Stack
from twinwell_engine.pieces import KINDS
from twinwell_engine.stack import EMPTY, GARBAGE

from .fumen_pages import HEIGHTS, read_pages
from .position import Position, drawn_rows

_ROWS = HEIGHTS["115"]
_MOST_CHARACTERS = 100_000
# The letter says how the editor shows it. Question marks are padding, and lines may be broken.
_FUMEN = re.compile(r"[vmdVMD]\s*(\d\s*\d\s*\d)\s*@([A-Za-z0-9+/?\s]*)")
# The comment that names the pieces: the held one, the falling one, and those to come.
_QUIZ = re.compile(rf"(?:#Q=\[\]\(\);)*#Q=\[([{KINDS}]?)\]\(([{KINDS}]?)\)([{KINDS}]*)")


def parse_board(text: str) -> Position:
    """The first whole fumen in the text, or rows in letters. Raises ValueError."""
    if len(text) > _MOST_CHARACTERS:
        raise ValueError(f"a fumen may have at most {_MOST_CHARACTERS:,} characters")
    if (rows := drawn_rows(text)) is not None:
        return Position(rows)
    trouble = f"{text!r:.30} is not a fumen, which starts with v115@, or a link with one"
    # A link inside another is quoted twice, and pages break long ones with unseen characters.
    shown = "".join(each for each in unquote(unquote(text)) if category(each) != "Cf")
    for found in _FUMEN.finditer(shown):
        if (version := "".join(found[1].split())) not in HEIGHTS:
            trouble = f"that fumen is v{version}; have the editor save it again, as v115"
        elif position := _position(found[2].replace("?", "").split(), HEIGHTS[version]):
            return position
        else:
            trouble = "that fumen is damaged or cut short; copy the whole of it"
    raise ValueError(trouble)


def _position(words: list[str], height: int) -> Position | None:
    """Reads as many words as make whole pages: the rest are remarks pasted with the fumen."""
    pages, word_ends = list(read_pages("".join(words), height)), set(accumulate(map(len, words)))
    while pages and pages[-1].end not in word_ends:
        pages.pop()
    if not pages or (rows := pages[0].rows) is None:
        return None
    rows = rows[: Stack(height, rows).top]
    quiz = _QUIZ.match("".join(pages[0].comment.split()))
    if quiz and any(quiz.groups()):
        return Position(rows, quiz[2] + quiz[3], quiz[1] or None)
    return Position(rows, "".join(page.placed for page in pages))


def as_fumen(position: Position) -> str:
    queue = position.queue
    quiz = f"#Q=[{position.held or ''}]({queue[0]}){queue[1:]}" if queue else ""
    # The question marks are padding.
    return str(encode([Page(field=field_of(position.rows), comment=quiz)])).replace("?", "")


def field_of(rows: Sequence[str]) -> Field:
    field = Field()
    for y, row in enumerate(rows[:_ROWS]):
        for x, cell in enumerate(row):
            if cell != EMPTY:
                field.fill(x, y, Mino.X if cell == GARBAGE else Mino[cell])
    return field
