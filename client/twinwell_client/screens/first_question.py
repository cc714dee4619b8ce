"""The question of a first start. It stands on the home screen or in a room, and blocks nothing."""

from collections.abc import Callable
from functools import partial

from ..cells.canvas import Canvas, Row, cells
from ..controls.control import Device
from ..drawing.clickable import KeyTarget, clickable
from ..drawing.page import Area, draw_centred
from ..profile.first_start import claim_offer, is_first_start
from ..ui.bindings import Binding, on
from ..ui.context import Context
from ..ui.intents import Intents, Work
from ..ui.screen import Push, Screen

_ANSWERS = {
    "t": ("New to this?", " Press T"),
    "j": ("From TETR.IO or Jstris?", " Press J"),
    "x": ("Skip", ": X"),
}


def look_for_first_start(context: Context) -> Intents:
    """Before any room is entered, since that leaves its traces in the profile."""

    def note(is_first: bool) -> None:
        context.bookmarks.is_first_start = is_first

    is_known = context.bookmarks.is_first_start is not None
    return None if is_known else Work(partial(is_first_start, context.profile), note)


def _tutorial(context: Context) -> Screen:
    from .solo.by_mode import tutorial  # late, so that the first screen is soon

    return tutorial(context)


def _coming_over(context: Context) -> Screen:
    from .settings.coming_over import ComingOver

    return ComingOver(context)


class FirstQuestion:
    """A screen puts its `bindings` before its own, calls its `tick`, and lets it `draw`."""

    def __init__(self, context: Context) -> None:
        self._context, self._noted = context, False

    @property
    def is_open(self) -> bool:
        return bool(self._context.bookmarks.is_first_start)

    def tick(self) -> Intents:
        """Whoever readies or plays has skipped it, and whoever signs in has played before."""
        session = self._context.connection and self._context.connection.session
        if session and (session.asked_to_sign_in or (session.me and session.me.ready)):
            self._close()
        if self._noted or not self.is_open:
            return None
        self._noted = True
        return Work(partial(claim_offer, self._context.profile.tutorial_offered))

    def bindings(self) -> list[Binding]:
        if not self.is_open:
            return []
        by_pad = self._context.device is Device.PAD  # keys and fingers have the question itself
        return [
            on("t", "", partial(self._answer, _tutorial)),
            on(
                "j", "from TETR.IO or Jstris" if by_pad else "", partial(self._answer, _coming_over)
            ),
            on("x", "skip the question" if by_pad else "", self._close),
        ]

    def draw(self, canvas: Canvas, page: Area) -> Area:
        """Along the bottom border of a page, whose inside is given. Returns what it leaves."""
        rows = self._rows(page.width) if self.is_open else []
        left = page._replace(height=page.height + 1 - max(1, len(rows)))
        draw_centred(canvas, left, left.bottom, rows)
        return left

    def _rows(self, width: int) -> list[Row]:
        theme, by_keys = self._context.theme, self._context.device is Device.KEYS
        gap, rows = cells(" ", theme.text), list[Row]()
        for key, (text, how) in _ANSWERS.items():
            words = cells(f" {text}{how} " if by_keys else f" {text} ", theme.filled("warn"))
            answer = clickable(words, KeyTarget(key)) + gap
            if rows and len(rows[-1] + answer) <= width:
                rows[-1] += answer
                continue
            if rows and theme.for_fingers:
                rows.append([])  # or a finger would cover both
            rows.append(gap + answer)
        return rows

    def _answer(self, screen: Callable[[Context], Screen]) -> Intents:
        self._close()
        return Push(screen(self._context))

    def _close(self) -> None:
        self._context.bookmarks.is_first_start = False
