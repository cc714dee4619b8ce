"""Following a room with nobody at the keys: it asks nothing, and never gives up on the server."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from twinwell_protocol import messages as m

from ...cells.canvas import Canvas, Window
from ...cells.scene import Scene, drawn_now
from ...drawing.bracket import Marks
from ...drawing.page import Area, draw_centred, prose
from ...drawing.scoreboard import draw_scoreboard
from ...errors import ClientError
from ...hosting.connection import Plan
from ...net.events import Closed, JoinRefused, SessionEvent
from ...net.session import Session
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.intents import Connect, Disconnect, Intents, Send, WakeAt
from ...ui.screen import Pop, Screen
from ..online.director import Director
from ..online.tournament_view import TournamentView
from .scores import match_score, room_score
from .wells import Wells

_RETRY_SECONDS = 5.0
_VERDICT_SECONDS = 1.5  # for which the wells stay after a round
_MATCH_SCORE_SECONDS = 10.0  # after a round of a tournament's match that is not over
# Trying again would not help, and wrong passwords would lock out the players at this address.
_FINAL_CODES = ("password", "banned", "version", "removed")


class Broadcast(Screen):
    bare = True

    def __init__(
        self, context: Context, plan: Plan, failed: Callable[[ClientError], Intents]
    ) -> None:
        super().__init__(context)
        self._plan = replace(plan, watch=True, ready=False, player_key="", to_lobby=False)
        self._failed, self._trouble, self._retry_at = failed, "Connecting…", math.inf
        self._session: Session | None = None  # kept while there is no link, for its score
        self._room: m.RoomView | None = None
        self._wells: Wells | None = None  # of the last round
        self._tournament: TournamentView | None = None
        self._director, self._was_seated = Director(), False

    def opened(self) -> Intents:
        return Connect(self._plan)

    def closed(self, *, on_purpose: bool) -> Intents:
        return Disconnect(on_purpose=True)  # there is no seat to keep

    def bindings(self) -> list[Binding]:
        return [] if self.context.page_server else [on("escape", "", self.back)]

    def hear(self, event: SessionEvent) -> Intents:
        match event:
            case Closed(ClientError() as error):
                return self._lose(error)
            case JoinRefused(_, refusal):
                return self._lose(ClientError(refusal.reason, refusal.code))
            case m.Removed():
                return self._lose(ClientError(event.reason, "removed"))
        return None

    def tick(self) -> Iterator[Intents]:
        connection, now = self.context.connection, self.context.now
        if now >= self._retry_at:
            self._retry_at = math.inf
            yield Connect(self._plan)
        yield WakeAt(self._retry_at)
        if not (connection and connection.session.room):
            return
        self._session = session = connection.session
        self._room, self._plan = session.room, replace(connection.way_back(self._plan), watch=True)
        if session.round and not (self._wells and self._wells.live is session.round):
            self._wells, self._director = Wells(self.context, session, session.round), Director()
        is_seated = bool(session.me and session.me.role != m.Role.WATCHING)
        if is_seated and not self._was_seated:
            yield Send(m.SetWatching(True))  # a host has entered us by mistake
        self._was_seated = is_seated
        self._follow_tournament(session)
        if wells := self._wells_on_show:
            yield WakeAt(min(wells.advance(), wells.live.ended_at + _VERDICT_SECONDS))
        elif session.tournament and not session.tournament.finished and session.online:
            yield WakeAt(now + 1)
            if not self._match_on_show:
                match = self._director.next_match(session.tournament, now)
                yield None if match in (None, session.watching) else Send(m.Watch(match))

    def scene(self, window: Window) -> Scene:
        wells = self._wells_on_show
        return wells.scene(window) if wells else [drawn_now(window, self.draw)]

    def draw(self, canvas: Canvas) -> None:
        theme, area = self.theme, Area(2, 1, canvas.width - 4, canvas.height - 2)
        room, view = self._room, self._tournament
        if room and (sides := self._match_on_show if view else room_score(room)):
            draw_scoreboard(canvas, theme, area, sides)
        elif room and view:
            view.draw_view(canvas, area, Marks())
        else:
            text = "Waiting for players." if room else self._trouble
            draw_centred(canvas, area, area.height // 2, [prose(text, theme.muted)])

    @property
    def _wells_on_show(self) -> Wells | None:
        wells, session = self._wells, self._session
        if not (wells and session and self._room and session.round is wells.live):
            return None
        is_stale = self.context.now >= wells.live.ended_at + _VERDICT_SECONDS
        return wells if session.online and not is_stale else None

    @property
    def _match_on_show(self) -> list[tuple[str, int]]:
        """The score of a tournament's match, while its next round is expected."""
        live, view = self._wells and self._wells.live, self._tournament
        if (
            live
            and view
            and live.result
            and self.context.now < live.ended_at + _MATCH_SCORE_SECONDS
        ):
            return match_score(view.tournament, live.match)
        return []

    def _follow_tournament(self, session: Session) -> None:
        """A podium stays until a round is played that belongs to no tournament."""
        tournament, view = session.tournament, self._tournament
        if not tournament or (
            tournament.finished and session.round and session.round.match is None
        ):
            self._tournament = None
        elif not (view and view.session is session and view.tournament.id == tournament.id):
            self._tournament = TournamentView(self.context, session, tournament)

    def _lose(self, error: ClientError) -> Intents:
        self._trouble = f"Waiting for the server: {error}."
        if error.code not in _FINAL_CODES:
            self._retry_at = self.context.now + _RETRY_SECONDS
        elif self.context.page_server:
            self._room, self._trouble = None, f"Not let in: {error}. Ask for a new director's link."
        else:
            return [Pop(self, on_purpose=False), self._failed(error)]
        return Disconnect(on_purpose=True)
