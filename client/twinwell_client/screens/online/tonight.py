"""Tonight's score and the last round, for when a full room leaves them no space."""

from ...cells.canvas import Canvas
from ...drawing.page import draw_page
from ...drawing.room_cards import draw_cards, score_cards
from ...net.session import Session
from ...ui.context import Context
from ...ui.screen import Screen


class TonightScreen(Screen):
    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(context)
        self._session = session

    def draw(self, canvas: Canvas) -> None:
        if room := self._session.room:
            area = draw_page(canvas, self.theme, f"Room {room.name}", "", self.hints())
            draw_cards(canvas, self.theme, area, score_cards(room, self._session.id, self.theme))
