"""Stays under a replay that a results page has linked to, and leads back to that page."""

import math
from collections.abc import Callable
from functools import partial

from twinwell_engine import FPS
from twinwell_protocol.replay import decode_replay

from ...cells.canvas import Canvas
from ...drawing.page import draw_page
from ...errors import ClientError
from ...replays.timeline import Timeline
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Message
from ...ui.intents import Intents
from ...ui.screen import Push, Screen
from .loading import Loading
from .viewer import Viewer


class LinkedReplay(Screen):
    def __init__(
        self, context: Context, data: bytes, link: str, moment: str, leave: Callable[[], None]
    ) -> None:
        """`moment` is in seconds, as the link has it. One that makes no sense is the start."""
        super().__init__(context)
        self._data, self._link, self._moment, self._leave = data, link, moment, leave

    def opened(self) -> Intents:
        load = partial(decode_replay, self._data)
        return Push(Loading(self.context, load, ready=self._viewer, failed=self._explain))

    def uncovered(self) -> None:
        self._leave()

    def bindings(self) -> list[Binding]:
        return [on("escape enter", "results", self._leave)]

    def draw(self, canvas: Canvas) -> None:
        draw_page(canvas, self.theme, "Twinwell", "", [] if self.covered else self.hints())

    def _viewer(self, timeline: Timeline) -> Screen:
        try:
            frame = float(self._moment.removesuffix("s")) * FPS
        except ValueError:
            frame = 0
        timeline.seek(0 if math.isnan(frame) else round(max(0, min(frame, timeline.frames))))
        own_seat = timeline.seat_of(self.context.settings.name)
        return Viewer(self.context, timeline, own_seat, self._link)

    def _explain(self, error: ClientError) -> Intents:
        return Push(Message(self.context, "No replay", f"It cannot be shown: {error}."))
