"""Stays under the screens of a server, and puts up the one that the session calls for."""

import dataclasses
from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from twinwell_protocol import messages as m
from twinwell_protocol.checks import password

from ...cells.canvas import Canvas, cells
from ...drawing.page import draw_centred, draw_page
from ...errors import ClientError
from ...hosting.connection import Plan
from ...invitation import Invitation
from ...net.events import Called, Closed, JoinRefused, SessionEvent, Trouble
from ...net.round import LiveRound
from ...net.session import Session
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Confirm, Prompt
from ...ui.intents import Connect, Disconnect, Intents, Notify, Play, Send, WakeAt
from ...ui.line_editor import LineEditor
from ...ui.screen import RESULT_DEAF_SECONDS, Pop, Push, Screen, Swap, Uncover
from ..first_question import look_for_first_start
from ..saving import save_replay, save_round
from . import lazy_screens
from .between_rounds import is_over
from .bot_game import BotGame
from .claims import Questions
from .daily_post import DailyPost
from .director import Director
from .following import Follower
from .next_step import call_text, under_way
from .shared import Shared
from .stage import LAST_RESULT_SECONDS, Stage, stage_of

if TYPE_CHECKING:
    from .summary import EndOfMatch

_HURRY_SECONDS = 15  # before a no-show, the call sounds again


class Online(Screen):
    def __init__(
        self, context: Context, plan: Plan, failed: Callable[[ClientError], Intents]
    ) -> None:
        super().__init__(context)
        self._plan, self._failed = plan, failed
        self._front: Screen | None = None
        self._showing: tuple[Stage, object] = Stage.BETWEEN, None
        self._saved: LiveRound | None = None
        self._dismissed: LiveRound | None = None
        self._summary: EndOfMatch | None = None
        self._podium = 0
        self._hurried = False
        self._put_off: ClientError | None = None  # the end of the link, until solo play is left

    @cached_property
    def _shared(self) -> Shared:
        assert self.context.connection, "there is one from when this screen has opened"
        ways_out = self._leave_room, self._leave, self._put_away, self._bring_back
        connection = self.context.connection
        asides = Director(), DailyPost(self.context, connection), BotGame(connection)
        return Shared(
            self.context,
            connection,
            LineEditor(),
            *ways_out,
            *asides,
            solo_list=deque(maxlen=1),
            last_played=deque(maxlen=1),
        )

    @cached_property
    def _questions(self) -> Questions:
        return Questions(
            self.context, self._session, partial(lazy_screens.key_prompt, self._shared)
        )

    @cached_property
    def _follower(self) -> Follower:
        return Follower(self._shared)

    @property
    def _session(self) -> Session:
        return self._shared.connection.session

    @property
    def _plays_alone(self) -> bool:
        in_a_mode = any(each.is_open and each.covered for each in self._shared.solo_list)
        return in_a_mode or self._shared.daily.is_on_show

    def opened(self) -> Intents:
        plan = dataclasses.replace(self._plan, usual_rules=self.context.settings.room_rules)
        is_busy = plan.ready or plan.watch or plan.bot_level or plan.daily or plan.player_key
        return [Connect(plan), None if is_busy else look_for_first_start(self.context)]

    def closed(self, *, on_purpose: bool) -> Intents:
        return Disconnect(on_purpose)

    def bindings(self) -> list[Binding]:
        return [on("escape", "cancel", self.back)]

    def draw(self, canvas: Canvas) -> None:
        area = draw_page(canvas, self.theme, "Twinwell", "", self.hints())
        address = self._plan.address
        text = f"Connecting to {address.server}…" if address else "Starting a server…"
        draw_centred(canvas, area, area.y + area.height // 2, [cells(text, self.theme.text)])

    def status(self) -> str:
        session, front = self._session, self._front
        if self._put_off:
            is_daily = self._shared.daily.is_on_show
            return "No server. Your daily is kept for when you next join." if is_daily else ""
        if session.trouble:
            return f"No link: {session.trouble}. Reconnecting…"
        if (summary := self._summary) and summary.is_open and not summary.covered:
            return call_text(
                session, self.context.now, self.context.wording.press("enter", "ready")
            )
        if front and front.covered:
            return call_text(session, self.context.now, "Go back and ready")
        # The bracket says so itself, and a round that has just ended hears no keys.
        if self._showing[0] in (Stage.TOURNAMENT, Stage.ROUND) or not session.match:
            return ""
        from .result import ResultScreen

        meaning = "go on" if isinstance(front, ResultScreen) and front.runs_on else "play again"
        return call_text(session, self.context.now, self.context.wording.press("enter", meaning))

    def tick(self) -> Iterator[Intents]:
        if self._put_off:
            yield None if self._plays_alone else self._fail(self._put_off)
            return
        live = self._session.round
        if live and live.result and live is not self._saved:
            self._saved = live
            if live.result.called_off:
                yield Notify("the host has called that round off")
            elif live.result.void and live.seat is not None:
                yield save_replay(self.context, live.replay(live.result))
            elif live.seat is not None:
                yield save_round(self.context, live.replay(live.result), live.seat)
        if tournament := under_way(self._session):
            self._podium = tournament.id
        now = self.context.now
        stage = stage_of(self._session, now, self._dismissed, self._podium)
        if live and stage is Stage.ROUND:
            yield WakeAt(live.ended_at + RESULT_DEAF_SECONDS)
        elif live and now < live.ended_at + LAST_RESULT_SECONDS:
            yield WakeAt(live.ended_at + LAST_RESULT_SECONDS)
        subjects = {Stage.ROUND: live, Stage.RESULT: live, Stage.TOURNAMENT: self._podium}
        if stage is not Stage.BETWEEN and (wanted := (stage, subjects.get(stage))) != self._showing:
            showing, self._showing = self._show(stage, live), wanted
            yield showing
        elif stage not in (Stage.BETWEEN, Stage.ROUND):
            yield self._put_a_question()
        yield self._sum_up(stage, live)
        if stage is not Stage.ROUND:
            yield self._follower.tick()
        if stage not in (Stage.BETWEEN, Stage.ROUND):
            yield self._shared.daily.tick()
        yield self._keep_calling()
        if stage is Stage.TOURNAMENT and tournament and self._shared.director.on:
            yield self._direct(tournament)

    def hear(self, event: SessionEvent) -> Iterator[Intents]:
        yield self._shared.bot_game.hear(event)
        match event:
            case Closed(ClientError() as error) if error.code == "password":
                yield [Uncover(self), Push(self._ask_for_password(error))]
            case Closed(ClientError() as error) if self._plays_alone:
                self._put_off = error
            case Closed(ClientError() as error):
                yield self._fail(error)
            case JoinRefused(request, refusal) if refusal.code == "password":
                yield self.tick()  # so that the question stands over the lobby

                def join(text: str) -> Intents:
                    return Send(replace(request, password=password(text)))

                question = f"{refusal.reason.capitalize()}."
                yield Push(Prompt(self.context, request.room, question, join, secret=True))
            case Called():
                yield Play("start", or_bell=True)
                if self._session.watching is not None:
                    yield Send(m.Watch())
            case JoinRefused():
                yield Notify(event.refusal.reason)
            case m.KeptSettings():
                yield self._follower.hear(event)
            case m.Daily() | m.DailyPlace() | m.Refused(request="ask_daily" | "enter_daily"):
                yield self._shared.daily.hear(event)
            case m.Refused(request="ask_kept_settings"):
                pass  # the player did not ask
            case m.Refused() | m.Removed() | Trouble():
                yield Notify(event.reason)

    def quit_warning(self) -> str:
        session = self._session
        if self._plan.address or not session.online:
            return ""
        # The count of the whole server may be two seconds old; the rooms are newer.
        here = sum(not member.bot for member in session.room.members) if session.room else 0
        friends = max(session.people, here) - 1
        who = "1 friend is" if friends == 1 else f"{friends} friends are"
        return f"{who} on your server, which closes when you go." if friends > 0 else ""

    def _sum_up(self, stage: Stage, live: LiveRound | None) -> Intents:
        """A player's summary stays until they dismiss it. An onlooker's gives way."""
        summary, front = self._summary, self._front
        if summary and summary.is_open:
            is_unattended = summary.live.seat is None or self._shared.director.on
            is_stale = stage is not Stage.RESULT or live is not summary.live
            return Pop(summary) if is_unattended and is_stale and not summary.covered else None
        if not live or (summary and summary.live is live) or not front or front.covered:
            return None
        is_due = stage is Stage.RESULT or (stage is not Stage.ROUND and live.seat is not None)
        if not (is_due and is_over(self._session, live)):
            return None

        from .summary import EndOfMatch

        def put_away() -> Intents:
            return self._put_away() if self._showing == (Stage.RESULT, live) else None

        self._summary = EndOfMatch(self._shared, live, put_away)
        return Push(self._summary)

    def _put_a_question(self) -> Intents:
        """Ask about a claim or settings, but never over a dialog, typing or a call to a match."""
        front = self._front
        if not front or front.covered or call_text(self._session, self.context.now, ""):
            return None
        return (
            Push(question) if (question := self._questions.next()) else self._follower.bring_news()
        )

    def _direct(self, tournament: m.Tournament) -> Intents:
        """Watch the director's next match, unless the player has one or is in a dialog."""
        session, now = self._session, self.context.now
        if session.match or (self._front and self._front.covered):
            return None
        match = self._shared.director.next_match(tournament, now)
        return WakeAt(now + 1) if match in (None, session.watching) else Send(m.Watch(match))

    def _fail(self, error: ClientError) -> Intents:
        return [Pop(self, on_purpose=False), self._failed(error)]

    def _ask_for_password(self, error: ClientError) -> Screen:
        def retry(text: str) -> Intents:
            given = Invitation.parse(text).password if "#password=" in text else password(text)
            plan = dataclasses.replace(self._plan, password=given)
            return Swap(self, Online(self.context, plan, self._failed))

        question = "That was not the password." if self._plan.password else "This server has one."
        question += " Its invitation link will do too."
        give_up = partial(self._fail, error)
        return Prompt(self.context, "Password", question, retry, secret=True, cancelled=give_up)

    def _show(self, stage: Stage, live: LiveRound | None) -> Intents:
        """Dialogs and menus above it stay, unless the player is needed or has changed rooms."""
        old, was = self._front, self._showing[0]
        new = self._front = self._screen_for(stage, live)
        needed = stage is Stage.ROUND and live is not None and live.seat is not None
        if old and not needed and Stage.LOBBY not in (stage, was):
            return Swap(old, new)
        return [Uncover(self), Push(new)]

    def _screen_for(self, stage: Stage, live: LiveRound | None) -> Screen:
        """Each is imported when its stage first comes, so that the first one comes sooner."""
        shared = self._shared
        if stage is Stage.TOURNAMENT and self._session.tournament:
            from .tournament import TournamentScreen

            return TournamentScreen(shared, self._session.tournament)
        if live and stage is Stage.ROUND:
            from .round import RoundScreen

            return RoundScreen(shared, live)
        if live and stage is Stage.RESULT:
            from .result import ResultScreen

            if live.seat is not None:
                shared.last_played.append(live)
            return ResultScreen(shared, live, self._put_away)
        if stage is Stage.LOBBY:
            from .lobby import LobbyScreen

            return LobbyScreen(shared)
        from .room import RoomScreen

        return RoomScreen(shared)

    def _put_away(self) -> Intents:
        self._dismissed = self._session.round
        if self._showing[0] is Stage.ROUND:
            self._shared.director.on = False  # or it would bring another straight back
        if self._showing[0] is Stage.TOURNAMENT:
            self._podium = 0
        return None if self._session.watching is None else Send(m.Watch())

    def _bring_back(self) -> None:
        self._podium = self._session.tournament.id if self._session.tournament else 0

    def _keep_calling(self) -> Iterator[Intents]:
        session, now = self._session, self.context.now
        if session.match and call_text(session, now, ""):
            left = session.seconds_to_ready(session.match, now)
            hurried, self._hurried = self._hurried, left <= _HURRY_SECONDS
            if self._hurried and not hurried:
                yield Play("danger", or_bell=True)
            yield WakeAt(now + (left % 1 or 1))

    def _leave_room(self) -> Intents:
        alone = self._plan.bot_level or not self._session.online
        if not alone and self._shared.bot_game.way_back:
            return self._shared.bot_game.end()
        return self._leave() if alone else Send(m.Leave())

    def _leave(self) -> Intents:
        if warning := self.quit_warning():
            return Push(Confirm(self.context, "Close the server?", warning, "close it", self.back))
        return self.back()
