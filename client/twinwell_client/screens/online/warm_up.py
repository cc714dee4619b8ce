"""A well to play in while waiting. It counts for nothing, and gives way to a real round."""

from collections.abc import Iterator
from functools import lru_cache

from twinwell_engine import Rules, Well
from twinwell_protocol.track import Track

from ...cells.canvas import Window
from ...cells.scene import Part, part
from ...controls.control import Control
from ...drawing.arena import lay_out
from ...drawing.chat import chat_rows
from ...drawing.layout import Layout, panel_size, rival_size
from ...drawing.page import Area, draw_rows, paragraph
from ...drawing.panel import Figure, versus_figures
from ...drawing.snug_layout import lay_out_snug
from ...runtime import NEVER
from ...solo.game import SoloGame
from ...solo.modes import MODES, fresh_seed
from ...ui.bindings import Binding, on
from ...ui.intents import Intents
from ...ui.screen import Push
from ..solo.playing_alone import PlayingAlone
from .chat import ChatBox
from .next_step import may_ready, next_step, ready_binding
from .shared import Shared

_LEAST_NEWS_COLUMNS, _MOST_NEWS_COLUMNS = 12, 36


class WarmUp(PlayingAlone):
    name, gives_way = "warm-up", True
    about = "The room's rules, with no end and no record. It closes when your round is called."

    def __init__(self, shared: Shared) -> None:
        self._shared, self._session = shared, shared.connection.session
        super().__init__(shared.context)

    def new_game(self, starts_at: float) -> SoloGame:
        room = self._session.room
        rules = MODES["zen"].rules(Rules.from_data(room.options.rules if room else {}))
        return SoloGame(Track(Well(rules, fresh_seed(None))), starts_at)

    def figures(self) -> list[Figure]:
        return [("LINES", str(self.game.well.lines)), *versus_figures(self.game.track)]

    def bindings(self) -> list[Binding]:
        # The guide has no rows to spare, and these two matter more here.
        *play, leave = (
            each._replace(meaning="") if each.acts.keys() & {"pause", "restart"} else each
            for each in super().bindings()
        )
        me = self._session.me
        if me and may_ready(self._session):
            play.append(ready_binding(me))
        chat = on("tab", "chat", lambda: Push(ChatBox(self._shared, on_top=True)))
        return [*play, chat, on("restart", self.unhinted("restart"), self.restart), leave]

    def leave(self) -> Intents:
        return self.back()

    def control(self, control: Control) -> Intents:
        listens = self.closes_at == NEVER or "enter" in control.in_menus
        return super().control(control) if listens else None

    def layout(self, window: Window) -> Layout:
        return _lay_out_with_news(window, self.theme.large)[0]

    def scene(self, window: Window) -> Iterator[Part]:
        yield from super().scene(window)
        if self.game.paused:
            return
        theme, session = self.theme, self._session
        area = _lay_out_with_news(window, theme.large)[1]
        news = [*paragraph(next_step(session, self.context.wording), theme.warn, area.width), []]
        news += chat_rows(session.chat, theme, area.width, area.height - len(news))
        yield part(draw_rows, area, news)


@lru_cache(maxsize=4)
def _lay_out_with_news(window: Window, large: tuple[float, ...]) -> tuple[Layout, Area]:
    """In a narrow window the news stands where a rival will."""
    layout = lay_out(*window, 0, large)
    width, height = panel_size(layout.scale, with_aside=True)
    x = layout.x + width + 1
    if not layout.columns and window.width - x >= _LEAST_NEWS_COLUMNS:
        width, height = min(window.width - x, _MOST_NEWS_COLUMNS), min(height, window.height)
        return layout, Area(x, layout.y + 1, width, height - 2)
    layout = lay_out_snug(window, 1, large)
    ((x, y, size),) = layout.places
    width, height = min(window.width - x, _MOST_NEWS_COLUMNS), rival_size(*size)[1]
    return layout._replace(places=[]), Area(x, y, width, min(height, window.height - y))
