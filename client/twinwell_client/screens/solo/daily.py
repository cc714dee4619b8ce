"""The daily: a solo game whose rules and pieces are the day's, and whose best goes to a server."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Protocol

from twinwell_protocol.daily import RunError, day_at, game_of, pack_run

from ...cells.canvas import Row, cells
from ...drawing.daily import daily_words, short_date, time_left
from ...drawing.panel import Figure
from ...profile import daily_runs
from ...profile.bests import Outcome
from ...solo.game import SoloGame
from ...solo.modes import DAILY
from ...ui.context import Context
from ...ui.intents import Intents, WakeAt
from .mode import Reviewer, SoloScreen
from .scorecard import Pace, Scorecard

_NO_SERVER = "Your best goes to a server when you join one today."


class Delivery(Protocol):
    """What takes runs to the server that the player is on."""

    def date(self) -> float:
        """Seconds since 1970, by the server's clock."""

    def send_bests(self) -> None: ...

    def report(self) -> Row: ...


class DailyScreen(SoloScreen):
    gives_way = True

    def __init__(self, context: Context, review: Reviewer, post: Delivery | None = None) -> None:
        self._post, self._date = post, post.date if post else time.time
        self._player = context.settings.name if post else ""
        self._day, self._fault = -1, ""
        super().__init__(context, review, DAILY)

    def new_game(self, starts_at: float) -> SoloGame:
        """A run belongs to the day on which it begins."""
        if (day := day_at(self._date())) != self._day:
            self._day, game = day, game_of(day)
            self._mode, self._seed = DAILY._replace(options=game.options), game.seed
            self._rules, self.name = self._mode.rules(), f"daily {game.kind}"
            self._scorecard = Scorecard(
                self.context, self.name, self._rules, timed=True, read_best=partial(self._pace, day)
            )
            self.about = (
                f"Everyone has the same {game.kind} of {game.length}, with the same pieces, until "
                "midnight UTC. Play it as often as you like: your best counts."
            )
        return super().new_game(starts_at)

    def restart(self) -> Intents:
        day, leaving = self._day, super().restart()
        return [leaving, self.opened() if self._day != day else None]

    def tick(self) -> Iterator[Intents]:
        yield from super().tick()
        yield WakeAt(self.context.now + 60 - self._date() % 60)

    def figures(self) -> list[Figure]:
        left = time_left(self._day, self._date()).removesuffix(" left")
        *play, _faults = super().figures()
        return [*play[:2], (short_date(self._day).upper(), left), *play[2:]]

    def conclude(self) -> Iterator[Intents]:
        yield from super().conclude()
        if self._post and self.finished:
            self._post.send_bests()  # its work on the disk comes after the saving

    def best_keeper(self, value: int) -> Callable[[], Outcome]:
        track, self._fault = self.game.track, ""
        try:
            packed = pack_run(bytes(track.data), value, track.stats.pieces)
        except RunError as error:
            self._fault = f"Not entered: {error}."
            return partial(Outcome, None, False)
        splits = tuple(self._scorecard.splits(self.game))
        run = daily_runs.DailyRun(self._day, value, splits, packed, self._player)
        return partial(daily_runs.submit, self.context.profile.daily, run)

    def standing(self) -> list[Row]:
        theme = self.theme
        day = cells(f"Daily {daily_words(self._day, self._date())}", theme.muted)
        if not self.finished:
            return [day]
        if self._fault:
            return [cells(self._fault, theme.bad), day]
        return [self._post.report() if self._post else cells(_NO_SERVER, theme.text), day]

    def how_to_race(self) -> list[Row]:
        return []

    def _pace(self, day: int) -> Pace:
        best = daily_runs.best_run(self.context.profile.daily, day, self._player)
        return Pace("Against your best", best.splits) if best else Pace()
