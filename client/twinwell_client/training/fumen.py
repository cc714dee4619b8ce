"""Fumen, the form in which Tetris players pass boards around."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from py_fumen_py import Field, Mino, Page, decode, encode

from twinwell_engine import WIDTH, Stack
from twinwell_engine.pieces import KINDS
from twinwell_engine.stack import EMPTY, GARBAGE

from .position import MOST_PIECES, Position, drawn_rows

_ROWS = 23
_MOST_CHARACTERS = 20_000
_FUMEN = re.compile(r"[vmd]11[05]@[^&#]*")
# The comment that names the pieces: the held one, the falling one, and those to come.
_QUIZ = re.compile(rf"#Q=\[([{KINDS}]?)\]\(([{KINDS}]?)\)([{KINDS}]*)")


def parse_board(text: str) -> Position:
    """The first page of a fumen or of a link to one, or rows in letters. Raises ValueError."""
    if len(text) > _MOST_CHARACTERS:
        raise ValueError(f"a fumen may have at most {_MOST_CHARACTERS:,} characters")
    if (rows := drawn_rows(text)) is not None:
        return Position(rows)
    if not (found := _FUMEN.search("".join(unquote(text).split()))):
        raise ValueError(
            f"{text!r:.30} is not a fumen, which starts with v115@, or a link with one"
        )
    try:
        first, *others = decode(found[0])
    except Exception as error:  # the library checks nothing, so it fails in any way
        raise ValueError("that fumen is damaged or cut short; copy the whole of it") from error
    rows = tuple("".join(_letter(first.field.at(x, y)) for x in range(WIDTH)) for y in range(_ROWS))
    rows = rows[: Stack(_ROWS, rows).top]
    if quiz := _QUIZ.match(first.comment or ""):
        return Position(rows, (quiz[2] + quiz[3])[:MOST_PIECES], quiz[1] or None)
    played = (page.operation.mino.name for page in (first, *others) if page.operation)
    return Position(rows, "".join(kind for kind in played if kind in KINDS)[:MOST_PIECES])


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


def _letter(mino: int) -> str:
    name: str = Mino(mino).name
    return {"_": EMPTY, "X": GARBAGE}.get(name, name)
