"""Tournaments that have ended, with their standings and replays."""

from functools import partial

from twinwell_protocol import messages as m

from ...cells.canvas import Canvas
from ...drawing.bracket import Marks
from ...drawing.overlays import draw_dialog
from ...drawing.page import draw_footer, paragraph
from ...drawing.words import listed, when
from ...net.session import Session
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.intents import Intents, Send
from ...ui.menu import Item, Menu
from ...ui.screen import Push, Screen, Swap
from ..asking import retry_bindings, waiting_text
from .board import Board


class PastTournaments(Menu):
    title = "Past tournaments"
    about = "Newest first, with each podium in order."
    label_width = 17

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(context)
        self._session, self._request = session, m.AskTournaments()

    def opened(self) -> Intents:
        return Send(self._request)

    def more_bindings(self) -> list[Binding]:
        return retry_bindings(self._session, self._request)

    def items(self) -> list[Item]:
        if (page := self._session.records.tournaments) is None:
            return [Item(waiting_text(self._session, self._request))]
        items = [
            Item(
                when(past.ended_at),
                f"{past.room}: {listed(past.podium)}",
                f"{past.format}, {past.entrants} entrants",
                partial(self._open, past.id),
            )
            for past in page.tournaments
        ]
        if page.more:
            items.append(Item("Older…", enter=partial(self._turn_to, page.skip + len(items))))
        return items or [Item("No tournament has ended here yet.", enter=self.back)]

    def _open(self, id: int) -> Intents:
        return Push(_Fetching(self.context, self._session, m.AskStandings(id)))

    def _turn_to(self, skip: int) -> Intents:
        self._request, self.cursor.index = m.AskTournaments(skip), 0
        return Send(self._request)


class _Fetching(Screen):
    overlay = True

    def __init__(self, context: Context, session: Session, request: m.AskStandings) -> None:
        super().__init__(context)
        self._session, self._request = session, request

    def opened(self) -> Intents:
        return Send(self._request)

    def bindings(self) -> list[Binding]:
        return [*retry_bindings(self._session, self._request), *super().bindings()]

    def tick(self) -> Intents:
        found = self._session.records.standings
        if found and found.id == self._request.id:
            return Swap(self, PastTournament(self.context, self._session, found))
        return None

    def draw(self, canvas: Canvas) -> None:
        rows = paragraph(waiting_text(self._session, self._request), self.theme.text)
        draw_dialog(canvas, self.theme, "Standings", rows, self.hints())


class PastTournament(Board):
    def bindings(self) -> list[Binding]:
        return [*self.board_bindings(), on("r enter", "replays", self.replays), *super().bindings()]

    def draw(self, canvas: Canvas) -> None:
        names, me = [entrant.name for entrant in self.tournament.entrants], self.session.name
        outer = draw_footer(canvas, self.theme, self.hints())
        area = self.draw_frame(canvas, outer, self.tournament.room)
        self.draw_view(canvas, area, Marks(names.index(me) if me in names else None))
