"""Taking the player's best runs of the daily to the server, and saying what became of them."""

import time
from collections.abc import Iterator
from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol.daily import is_open

from ...cells.canvas import Row, cells
from ...drawing.daily import place_words
from ...drawing.words import clock
from ...errors import ClientError
from ...hosting.connection import Connection
from ...profile.daily_runs import DailyRun, take_runs
from ...ui.context import Context
from ...ui.intents import Intents, Notify, Send, WakeAt, Work
from ...ui.screen import Push, Screen

_RETRY_SECONDS = 5.0  # after a busy server's refusal


class DailyPost:
    """It sends them on each new link, since the server counts the same run only once."""

    def __init__(self, context: Context, connection: Connection) -> None:
        self._context, self._session = context, connection.session
        plan = connection.plan
        # The server of a game against a bot keeps nothing, and a spectator may be a spare screen.
        self._wanted = plan.daily or not (plan.watch or (plan.bot_level and not plan.address))
        self.table: m.Daily | None = None
        self._to_play = plan.daily  # once the server has said which day it is
        self._knows_day = False
        self._screen: Screen | None = None
        self._sent_as: object = None  # who we were on this link, when they were last sent
        self._due = 0.0
        self._skew = 0.0  # how far the server's date is ahead of ours
        self._outcome: m.DailyPlace | str | None = None  # a string says why there is no place

    def play(self) -> Intents:
        from ..replays.loading import solo_review
        from ..solo.daily import DailyScreen

        self._screen = DailyScreen(self._context, solo_review, self)
        return Push(self._screen)

    @property
    def is_on_show(self) -> bool:
        return bool(self._screen and self._screen.is_open)

    def date(self) -> float:
        return time.time() + self._skew

    def send_bests(self) -> None:
        self._wanted, self._sent_as, self._outcome = True, None, None

    def report(self) -> Row:
        theme, outcome = self._context.theme, self._outcome
        if isinstance(outcome, m.DailyPlace):
            words = place_words(outcome, self.date())
            return cells(words if outcome.improved else f"Your best is {words}", theme.good)
        if outcome:
            return cells(f"Not entered: {outcome}.", theme.bad)
        online = self._session.online
        return cells("Sending it…" if online else "It is sent once there is a link.", theme.text)

    def tick(self) -> Iterator[Intents]:
        session, context = self._session, self._context
        if self._to_play and self._knows_day:
            self._to_play = False
            yield self.play()
        if not session.online:
            self._sent_as = None
        elif self._wanted and (who := (session.token, session.record_name)) != self._sent_as:
            if context.now < self._due:
                yield WakeAt(self._due)
                return
            self._sent_as = who
            take = partial(take_runs, context.profile.daily, context.settings.name)
            yield [Send(m.AskDaily()), Work(take, self._send, self._give_up)]

    def hear(self, news: m.Daily | m.DailyPlace | m.Refused) -> Iterator[Intents]:
        match news:
            case m.Daily():
                self.table, self._skew, self._knows_day = news, news.time - time.time(), True
            case m.Refused(request="ask_daily"):
                self._knows_day = True  # our own clock will have to do
            case m.DailyPlace():
                self._outcome = news
                if news.improved:
                    place = place_words(news, self.date())
                    yield Notify(f"your daily of {clock(news.frames, 2)} is {place}")
                    yield Send(m.AskDaily())
            case m.Refused(code="rate"):
                self._sent_as, self._due = None, self._context.now + _RETRY_SECONDS
                self._outcome = f"{news.reason}. It will be sent again"
            case m.Refused():
                yield self._give_up(news.reason)

    def _send(self, runs: list[DailyRun]) -> Intents:
        """The latest day goes last, so that its answer is the one that stays on show."""
        days = sorted((run.day, run.packed) for run in runs if is_open(run.day, self.date()))
        if not days:
            self._outcome = "it could not be saved, or its day is over"
        return [Send(m.EnterDaily(*each)) for each in days]

    def _give_up(self, why: str | ClientError) -> Intents:
        self._outcome = str(why)
        return Notify(f"your daily was not entered: {why}")
