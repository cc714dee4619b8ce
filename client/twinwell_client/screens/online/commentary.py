"""What a round says beside its wells, and where in the window that goes."""

import math
from collections.abc import Sequence
from itertools import islice

from twinwell_protocol.messages import Chat, Out

from ...cells.canvas import Canvas, Row, Window, cells
from ...cells.scene import Part, part
from ...drawing.arena import draw_strip
from ...drawing.chat import chat_rows
from ...drawing.commentary import Score, colour_of, draw_board, draw_notes
from ...drawing.layout import Layout
from ...drawing.theme import Theme
from ...drawing.words import match_length
from ...net.round import LiveRound
from ...net.session import Session
from .round_views import first_to, match_point, wins_of

_CHAT_SECONDS = 8
_KNOCK_OUT_SECONDS = 4.0
_LEAST_WIDTH = 18
_LEAST_ROWS = 4


class Commentary:
    """In a cramped window, a new line or knock-out covers the keys or floors for a while."""

    def __init__(self, session: Session, live: LiveRound) -> None:
        self._session, self._live = session, live
        self._last_line = session.chat[-1] if session.chat else None
        self._said: list[tuple[float, Chat]] = []  # what is fresh, and when it came
        self._knock_outs: dict[int, float] = {}  # when we heard, by seat
        self._now = 0.0

    def age(self, now: float) -> float:
        """Returns when it next changes."""
        chat, self._now = self._session.chat, now
        if chat and chat[-1] is not self._last_line:
            new = []
            for line in islice(reversed(chat), _LEAST_ROWS):
                if line is self._last_line:
                    break
                new.append((now, line))
            self._said, self._last_line = [*self._said, *reversed(new)], chat[-1]
        if len(self._knock_outs) < len(self._live.outs):
            self._knock_outs = dict.fromkeys(self._live.outs, now) | self._knock_outs
        if self._said:
            self._said = [each for each in self._said if now < each[0] + _CHAT_SECONDS]
        ends = [at + _KNOCK_OUT_SECONDS for at in self._knock_outs.values()]
        # A line expires, and a long one turns its page, at a whole second of its age.
        ends += [at + second + 1 for at, _ in self._said for second in range(_CHAT_SECONDS)]
        return min((end for end in ends if end > now), default=math.inf)

    def seconds_out(self, seat: int) -> float:
        return self._now - self._knock_outs.get(seat, math.inf)

    def takes_aside(self, layout: Layout, guide_rows: int) -> bool:
        """Whether it needs the place of the keys just now."""
        lower = layout.lower
        cramped = lower.width >= _LEAST_WIDTH and lower.height - guide_rows <= _LEAST_ROWS
        fresh = bool(self._said or self._fresh_knock_outs())
        if layout.columns:
            return fresh and layout.below is not None
        return fresh and cramped and not layout.board and not layout.below

    def part(
        self, window: Window, theme: Theme, layout: Layout, seats: Sequence[int], guide_rows: int
    ) -> Part:
        """`seats` are those on show, the main one first."""
        live = self._live
        chat = [*islice(reversed(self._session.chat), window.height)][::-1]
        # A duel's only knock-out is its result.
        outs = live.outs.values() if len(live.tracks) > 2 else ()
        feed = [_knock_out_row(live, out, theme) for out in outs]
        if layout.board:
            return part(draw_board, theme, layout.board, self._score(seats), feed, chat)
        strip = self._strip(theme, window.width)
        return part(
            _draw_without_board, theme, layout, guide_rows, feed, chat, strip, bool(self._said)
        )

    def _strip(self, theme: Theme, width: int) -> Row:
        """What is fresh, in one row."""
        if self._said:  # a long line is shown in parts, by its age
            at, line = self._said[-1]
            pages = chat_rows([line], theme, width - 2, 99)
            page = pages[int(self._now - at) * len(pages) // _CHAT_SECONDS]
            return cells(" ", theme.text) + page
        gap, fresh = cells("  ", theme.text), self._fresh_knock_outs()
        row = [x for out in fresh[::-1] for x in gap + _knock_out_row(self._live, out, theme)]
        return row[1:]

    def _fresh_knock_outs(self) -> list[Out]:
        outs = self._live.outs if len(self._live.tracks) > 2 else {}
        return [out for seat, out in outs.items() if self.seconds_out(seat) < _KNOCK_OUT_SECONDS]

    def _score(self, seats: Sequence[int]) -> Score:
        session, live = self._session, self._live
        goal, win_by = first_to(session, live), session.room.options.win_by if session.room else 1
        return Score(
            match_length(goal, win_by).capitalize() if goal else "Wins",
            [live.header.players[seat].name for seat in seats],
            [wins_of(session, live, seat) for seat in seats],
            "MATCH POINT" if match_point(session, live) else "",
            [colour_of(seat, live.seat) for seat in seats],
        )


def _draw_without_board(
    canvas: Canvas,
    theme: Theme,
    layout: Layout,
    guide_rows: int,
    feed: list[Row],
    chat: list[Chat],
    strip: Row,
    is_chat: bool,
) -> None:
    lower = layout.lower
    height = min(lower.bottom, canvas.height) - lower.y - guide_rows - bool(guide_rows)
    below = None if layout.columns and guide_rows else layout.below  # they share it
    if below or (lower.width >= _LEAST_WIDTH and height >= _LEAST_ROWS):
        beside = lower._replace(x=lower.x + 1, width=lower.width - 3, height=height)
        if draw_notes(canvas, theme, below or beside, feed, chat) or not is_chat:
            return
    if strip:
        draw_strip(canvas, theme, strip)


def _knock_out_row(live: LiveRound, out: Out, theme: Theme) -> Row:
    def name(seat: int) -> Row:
        style = theme.accent if seat == live.seat else theme.bold
        return cells(live.header.players[seat].name, style)

    if out.forfeit:
        return name(out.seat) + cells(" forfeits", theme.muted)
    if out.by is None:
        return name(out.seat) + cells(" topped out", theme.muted)
    return name(out.by) + cells(" KO'd ", theme.bad) + name(out.seat)
