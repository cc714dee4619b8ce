"""Tournaments that have ended, with their standings and replays."""

from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol.counting import listed

from ...cells.canvas import Canvas
from ...drawing.bracket import Marks
from ...drawing.page import Flowing, draw_footer, prose
from ...drawing.words import when
from ...net.session import Session
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Dialog
from ...ui.intents import Intents
from ...ui.menu import Item
from ...ui.screen import Push, Swap
from ..asking import Asking, AskingMenu
from .tournament_view import TournamentView


class PastTournaments(AskingMenu):
    title = "Past tournaments"
    about = "Newest first, with each podium in order."
    label_width = 17

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(context, session, m.AskTournaments())

    def items(self) -> list[Item]:
        if (page := self.session.records.tournaments) is None:
            return [Item(self.waiting_text)]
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
            older = m.AskTournaments(page.skip + len(items))
            items.append(Item("Older…", enter=partial(self.turn_to, older)))
        return items or [Item("No tournament has ended here yet.", enter=self.back)]

    def _open(self, id: int) -> Intents:
        return Push(_Fetching(self.context, self.session, m.AskStandings(id)))


class _Fetching(Asking, Dialog):
    title = "Standings"
    request: m.AskStandings

    def tick(self) -> Intents:
        found = self.session.records.standings
        if found and found.id == self.request.id:
            return Swap(self, PastTournament(self.context, self.session, found))
        return None

    def rows(self, width: int) -> list[Flowing]:
        return [prose(self.waiting_text, self.theme.text)]


class PastTournament(TournamentView):
    def bindings(self) -> list[Binding]:
        return [*self.view_bindings(), on("r enter", "replays", self.replays), *super().bindings()]

    def draw(self, canvas: Canvas) -> None:
        names = [entrant.name for entrant in self.tournament.entrants]
        me = self.session.name_among(names)
        outer = draw_footer(canvas, self.theme, self.hints())
        area = self.draw_frame(canvas, outer, self.tournament.room)
        self.draw_view(canvas, area, Marks(names.index(me) if me in names else None))
