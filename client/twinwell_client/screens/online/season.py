"""A season: its table, head to head, records and last matches, and each player's page."""

from collections.abc import Iterator
from enum import StrEnum
from functools import partial

from twinwell_protocol import messages as m

from ...cells.canvas import Canvas
from ...drawing import season_tables as tables
from ...drawing.lists import MARGINS, draw_list
from ...drawing.page import draw_page, draw_rows, paragraph
from ...drawing.scrolling import Scroll, draw_scrolled
from ...drawing.tables import Table
from ...net.events import SessionEvent
from ...net.session import Session
from ...ui.bindings import Binding, Cursor, on, scrolling
from ...ui.context import Context
from ...ui.dialogs import Confirm
from ...ui.intents import Intents, Send
from ...ui.screen import Push, Screen
from ..asking import Asking
from .copying import Copied
from .summary import Summary

_NOTHING = "Nothing yet. A round counts if people are on two of its sides."


class View(StrEnum):
    TABLE = "table"
    HEAD_TO_HEAD = "head to head"
    RECORDS = "records"
    MATCHES = "matches"


class SeasonScreen(Asking):
    about = (
        "It counts what people played against people, handicaps included. A streak is of matches "
        "won, or of rounds until there are matches. A locked or unlisted room has a table of its "
        "own, which shows while you are in it."
    )
    row_key = "enter"

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(context, session, m.AskSeason())
        self._view, self._cursor = View.TABLE, Cursor()

    def bindings(self) -> list[Binding]:
        report = self.session.records.season
        return [*(self._report_bindings(report) if report else ()), *super().bindings()]

    def hear(self, event: SessionEvent) -> Intents:
        is_replaced = event == m.Granted(m.kind_of(m.ReplaceResultsLink()))
        return self.opened() if is_replaced else None

    def draw(self, canvas: Canvas) -> None:
        theme, report, room = self.theme, self.session.records.season, self._private_room
        title = f"{report.season.name}: {self._view}" if report else "Season"
        note = " · ".join(filter(None, (room, tables.span_of(report.season) if report else "")))
        area = draw_page(canvas, theme, title, note, self.hints())
        listed = self._table(report, area.width - MARGINS) if report else None
        if listed and listed.entries:
            draw_list(canvas, theme, area, listed, self._cursor.index, self.scroll)
        else:
            text = _NOTHING if report else self.waiting_text
            draw_rows(canvas, area, paragraph(text, theme.text, area.width))

    @property
    def _private_room(self) -> str:
        room = self.session.room
        return room.name if room and (room.locked or room.options.unlisted) else ""

    def _report_bindings(self, report: m.Season) -> Iterator[Binding]:
        context, season, views = self.context, report.season, list(View)
        following = views[(views.index(self._view) + 1) % len(views)]
        if subjects := self._subjects(report):
            yield self._cursor.binding(len(subjects))
            meaning = "summary" if self._view is View.MATCHES else "player"
            yield on(
                "enter", meaning, lambda: Push(self._open(report, subjects[self._cursor.index]))
            )
        yield on("v", following, partial(self._turn, following, self.request))
        if season.id > 1:
            yield on("left", "earlier", partial(self._turn, self._view, m.AskSeason(season.id - 1)))
        if season.ended_at:
            yield on("right", "later", partial(self._turn, self._view, m.AskSeason(season.id + 1)))
        copied = partial(Copied, context, "Season", tables.season_text(report), report.results_key)
        yield on("c", "copy", lambda: Push(copied("season", season.id)))
        if self._private_room and self.session.is_owner and m.PAGE in self.session.features:
            text = "Every link to this room's results that has been posted stops working."
            replace = partial(Send, m.ReplaceResultsLink())
            yield on(
                "n",
                "new link",
                lambda: Push(Confirm(context, "New link?", text, "replace it", replace)),
            )

    def _table(self, report: m.Season, width: int) -> Table:
        match self._view:
            case View.TABLE:
                return tables.standings_table(
                    report.table, self.session.record_name, self.theme, width
                )
            case View.HEAD_TO_HEAD:
                return tables.pairs_table(tables.pairs_of(report), self.theme, width)
            case View.RECORDS:
                return tables.records_table(report.records, self.theme, width)
            case View.MATCHES:
                return tables.matches_table(report.matches, self.theme, width)

    def _subjects(self, report: m.Season) -> list[int]:
        """The id of each row's player or match."""
        return {
            View.TABLE: [row.player for row in report.table],
            View.HEAD_TO_HEAD: [row.player for row, _ in tables.pairs_of(report)],
            View.RECORDS: [feat.player for feat in report.records],
            View.MATCHES: [match.id for match in report.matches],
        }[self._view]

    def _open(self, report: m.Season, id: int) -> Screen:
        if self._view is View.MATCHES:
            return Summary(self.context, self.session, id)
        return PlayerScreen(self.context, self.session, m.AskPlayerReport(id, report.season.id))

    def _turn(self, view: View, request: m.Message) -> Intents:
        asked, self.request = self.request, request
        self._view, self._cursor, self.scroll = view, Cursor(), Scroll()
        return None if request == asked else Send(request)


class PlayerScreen(Asking):
    about = "To be placed above a rival is to beat them. The trend has a bar for each evening."

    def more_bindings(self) -> list[Binding]:
        return [scrolling(self.scroll), *super().more_bindings()]

    def draw(self, canvas: Canvas) -> None:
        theme, report = self.theme, self.session.records.player
        area = draw_page(
            canvas, theme, report.standing.name if report else "Player", "", self.hints()
        )
        area = area._replace(x=area.x + 1, width=area.width - MARGINS)
        rows = paragraph(self.waiting_text, theme.text, area.width)
        rows = tables.player_rows(report, theme, area.width) if report else rows
        draw_scrolled(canvas, theme, area, rows, self.scroll)
