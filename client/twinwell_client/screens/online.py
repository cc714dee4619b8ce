"""Stays under the screens of a server, and puts up the one that the session calls for."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from twinwell_protocol import messages as m

from ..drawing.widgets import Hint, draw_page
from ..errors import ClientError
from ..net.round import LiveRound
from ..terminal.canvas import Canvas, cells
from ..visit import Plan, Visit
from .dialogs import Confirm, Prompt
from .keeping import keep_replay
from .lobby import LobbyScreen
from .result import ResultScreen
from .room import RoomScreen
from .round import RoundScreen
from .screen import NEVER, RESULT_DEAF_SECONDS, Screen
from .shell import Shell


class Online(Screen):
    def __init__(self, shell: Shell, plan: Plan, on_failure: Callable[[ClientError], None]) -> None:
        super().__init__(shell)
        self._visit = Visit(plan)
        self._session = self._visit.session
        self._on_failure = on_failure
        self._front: Screen | None = None
        self._showing: object = None
        self._finished: LiveRound | None = None
        self._finished_at = 0.0
        self._result_seen = False
        self._asked_to_join = self._session.joining
        self._session.on_change = shell.invalidate
        self._visit.on_bot_failure = shell.notify
        shell.tasks.start_soon(self._run)

    def hints(self) -> list[Hint]:
        return [("Esc", "cancel")]

    def draw(self, canvas: Canvas, now: float) -> None:
        area = draw_page(canvas, self.theme, "Twinwell", "", self.hints())
        address = self._visit.plan.address
        text = f"Connecting to {address.server}…" if address else "Starting a server…"
        canvas.centre(area.y + area.height // 2, cells(text, self.theme.text))

    def tick(self, now: float) -> float:
        session, live = self._session, self._session.round
        self._asked_to_join = session.joining or self._asked_to_join
        self.shell.status = session.trouble and f"No link: {session.trouble}. Reconnecting…"
        if live and live.result and live is not self._finished:
            self._finished, self._finished_at, self._result_seen = live, now, False
            if live.seat is not None:
                keep_replay(self.shell, live.replay(live.result))
        lingering = self._finished_at + RESULT_DEAF_SECONDS
        if session.room is None:
            self._visit.dismiss_bots()
            if session.online and not session.joining:
                self._show("lobby", lambda: LobbyScreen(self.shell, self._visit, self._leave))
        elif live and (not live.result or now < lingering):
            plays = live.seat is not None
            screen = partial(RoundScreen, self.shell, session, live, self._leave_room)
            self._show(live, screen, clear=plays)
        elif live and live.result and not self._result_seen:
            self._show("result", partial(ResultScreen, self.shell, session, live, self._see_result))
        else:
            self._show("room", lambda: RoomScreen(self.shell, self._visit, self._leave_room))
        self._explain_refusal()
        return lingering if now < lingering else NEVER

    def quit_warning(self) -> str:
        session = self._session
        if self._visit.plan.address or not session.online:
            return ""
        # The count of the whole server may be two seconds old; the rooms are newer.
        here = sum(not member.bot for member in session.room.members) if session.room else 0
        friends = max(session.people, here) - 1
        who = "1 friend is" if friends == 1 else f"{friends} friends are"
        return f"{who} on your server, which closes when you go." if friends > 0 else ""

    def close(self, *, on_purpose: bool) -> None:
        self.shell.status = ""
        self._visit.end(on_purpose=on_purpose)

    async def _run(self) -> None:
        if (error := await self._visit.run()) and self in self.shell.stack:
            self.shell.pop(self, on_purpose=False)
            self._on_failure(error)

    def _show(self, what: object, make: Callable[[], Screen], *, clear: bool = False) -> None:
        """Dialogs and menus above it stay, unless the player is needed or has changed rooms."""
        if what == self._showing:
            return
        old, self._front = self._front, make()
        if old and not clear and "lobby" not in (what, self._showing):
            self.shell.swap(old, self._front)
        else:
            if above := self.shell.stack[self.shell.stack.index(self) + 1 :]:
                self.shell.pop(above[0])
            self.shell.push(self._front)
        self._showing = what

    def _explain_refusal(self) -> None:
        refusal, self._session.refusal = self._session.refusal, None
        request = self._asked_to_join
        if isinstance(refusal, m.Refused) and refusal.code == "password" and request:

            def join(password: str) -> None:
                self._session.join(replace(request, password=password))

            question = f"{refusal.reason.capitalize()}."
            self.shell.push(Prompt(self.shell, request.room, question, join, secret=True))
        elif refusal:
            self.shell.notify(refusal.reason)

    def _see_result(self) -> None:
        self._result_seen = True

    def _leave_room(self) -> None:
        if self._visit.plan.bot_level or not self._session.online:
            self._leave()
        else:
            self._session.leave()

    def _leave(self) -> None:
        if warning := self.quit_warning():
            self.shell.push(
                Confirm(self.shell, "Close the server?", warning, "close it", self.back)
            )
        else:
            self.back()
