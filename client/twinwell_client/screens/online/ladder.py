"""Ratings, records and bests on this server."""

from collections.abc import Sequence

from twinwell_protocol import messages as m

from ...cells.canvas import Canvas
from ...drawing.lists import MARGINS, draw_list
from ...drawing.page import draw_page, paragraph
from ...drawing.tables import Table, table
from ...drawing.theme import Theme
from ...drawing.words import bars, head_to_head
from ...net.session import Session
from ...ui.bindings import Binding, Cursor
from ...ui.context import Context
from ..asking import Asking

_COLUMNS = (("#", -3), ("Player", 16), ("Rating", -6), ("Trend", 17), ("Won", -9), ("", 16))


def ladder_table(rungs: Sequence[m.Rung], me: str, theme: Theme, width: int) -> Table:
    records = []
    for rung in rungs:
        trend = rung.trend or [rung.rating]
        change = trend[-1] - trend[0]
        chart = f"{bars(trend, min(trend), max(trend))} {change:+}" if rung.trend else "unrated"
        parts = (
            (str(rung.rank), theme.muted),
            (rung.name, theme.accent if rung.name == me else theme.bold),
            (str(rung.rating) if rung.trend else "-", theme.text),
            (chart, theme.good if change > 0 else theme.bad if change else theme.muted),
            (f"{rung.wins}/{rung.rounds}", theme.text),
            (head_to_head(*rung.head_to_head), theme.muted),
        )
        records.append(parts)
    return table(_COLUMNS, records, theme, width - MARGINS)


class LadderScreen(Asking):
    about = "Everyone starts at 1500. Rounds with bots or handicaps do not move ratings."

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(context, session, m.AskLadder())
        self._cursor = Cursor()

    def bindings(self) -> list[Binding]:
        return [self._cursor.binding(len(self.session.records.ladder or ())), *super().bindings()]

    def draw(self, canvas: Canvas) -> None:
        theme, rungs = self.theme, self.session.records.ladder
        area = draw_page(canvas, theme, "Ladder", "", self.hints())
        if not rungs:
            text = self.waiting_text if rungs is None else "Nobody has finished a round here yet."
            canvas.block(area.x + 1, area.y + 1, paragraph(text, theme.text, area.width - 1))
            return
        chosen = self._cursor.within(len(rungs))
        rung = rungs[chosen]
        pps, apm, vs = (best / 100 for best in (rung.best_pps, rung.best_apm, rung.best_vs))
        bests = f"{pps:.2f} PPS, {apm:.1f} APM, {vs:.1f} VS" if pps else "none yet"
        text = f"{rung.name}'s best in a round of 20 s or more: {bests}"
        below = paragraph(text, theme.text, area.width - 1)
        canvas.block(area.x + 1, area.bottom - len(below), below)
        listed = ladder_table(rungs, self.session.record_name, theme, area.width)
        above = area._replace(height=area.height - len(below) - 1)
        draw_list(canvas, theme, above, listed, chosen, self.scroll)
