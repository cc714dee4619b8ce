"""What is said during a round: the score, the feed of knock-outs, and chat."""

from collections.abc import Sequence
from typing import NamedTuple

from twinwell_protocol.messages import Chat

from ..cells.canvas import Canvas, Row, cells, fit, wrap
from .chat import chat_rows
from .lettering import large
from .page import Area, draw_box
from .theme import Theme

_FEED_WIDTH = 28
_SIDE_BY_SIDE_WIDTH = 60
_SCORE_ROWS = 12


def colour_of(seat: int, own_seat: int | None) -> str:
    """A player's colour, named by a piece's letter. It is the same on every screen."""
    return "IL"[(seat - (own_seat or 0)) % 2]


class Score(NamedTuple):
    title: str
    names: Sequence[str]  # of the two wells, the main one first
    wins: Sequence[int]
    remark: str
    colours: Sequence[str]  # as the letters of pieces


def _note_rows(
    feed: Sequence[Row], chat: Sequence[Chat], theme: Theme, width: int, height: int
) -> list[Row]:
    """The newest of each. The feed leaves chat half the rows, if it needs them."""
    said = chat_rows(chat, theme, width, height)
    news = [line for row in feed[-height:] for line in wrap(row, width)]
    news = news[max(0, len(news) - max(height // 2, height - len(said))) :]
    return news + said[max(0, len(said) + len(news) - height) :]


def draw_notes(
    canvas: Canvas, theme: Theme, area: Area, feed: Sequence[Row], chat: Sequence[Chat]
) -> bool:
    """Returns whether there was room for all of the last line of chat."""
    if feed and area.width >= _SIDE_BY_SIDE_WIDTH:
        canvas.block(area.x, area.y, [fit(row, _FEED_WIDTH - 1) for row in feed[-area.height :]])
        area, feed = area._replace(x=area.x + _FEED_WIDTH, width=area.width - _FEED_WIDTH), ()
    rows = _note_rows(feed, chat, theme, area.width, area.height)
    canvas.block(area.x, area.y, rows)
    return all(row in rows for row in chat_rows(chat and [chat[-1]], theme, area.width, 99))


def draw_board(
    canvas: Canvas,
    theme: Theme,
    area: Area,
    score: Score,
    feed: Sequence[Row],
    chat: Sequence[Chat],
) -> None:
    """A duel's score, with the notes under it."""
    top = draw_box(canvas, theme, area._replace(height=_SCORE_ROWS), score.title)
    half = top.width // 2
    for x, name, wins, kind in zip(
        (top.x, top.x + half), score.names, score.wins, score.colours, strict=True
    ):
        digits = large(str(wins), kind * len(str(wins)), theme)
        if len(digits[0]) > half:
            digits = [[], [], cells(str(wins), theme.pieces[kind])]
        for y, row in enumerate([cells(name, theme.pieces[kind]), [], *digits], top.y + 1):
            canvas.centre(y, row, x, half)
    canvas.centre(top.bottom - 1, cells(score.remark, theme.warn), top.x, top.width)
    rest = area._replace(y=area.y + _SCORE_ROWS, height=area.height - _SCORE_ROWS)
    draw_notes(canvas, theme, draw_box(canvas, theme, rest, "Chat", airy=False), feed, chat)
