"""The list of solo modes, with the player's bests."""

import time
from functools import partial

from twinwell_protocol.daily import day_at

from ...drawing.daily import daily_words
from ...drawing.list_details import best_rows
from ...drawing.words import achievement
from ...profile.bests import read_bests
from ...profile.daily_runs import DailyRun, best_run
from ...solo.modes import DAILY, MODES, MOST_LINES, Mode, parse_length
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Prompt
from ...ui.intents import Act, Intents, Work
from ...ui.menu import Item, Menu, stepped
from ...ui.screen import Push
from .by_mode import solo_screen
from .mode import Reviewer
from .progress import ProgressScreen

_USUAL_LENGTHS = {"sprint": (10, 20, 40, 100, 200, 1000), "dig": (5, 10, 18, 40, 100)}


class ModePicker(Menu):
    title = "Solo"
    label_width = 14

    def __init__(self, context: Context, review: Reviewer, play_daily: Act | None = None) -> None:
        """`play_daily` is for a tab, which has a server to play it on."""
        super().__init__(context)
        self._review, self._play_daily = review, play_daily
        self._daily_best: DailyRun | None = None
        self._bests: dict[str, int] = {}

    @property
    def _modes(self) -> list[Mode]:
        chosen = self.context.bookmarks.lengths
        return [m.of_length(chosen[m.name]) if m.name in chosen else m for m in MODES.values()]

    def uncovered(self) -> Intents:
        def note(run: DailyRun | None) -> None:
            self._daily_best = run

        profile = self.context.profile
        return [
            Work(partial(read_bests, profile.bests), self._bests.update),
            Work(partial(best_run, profile.daily, day_at(time.time()), ""), note),
        ]

    def items(self) -> list[Item]:
        about = "Charts of your recent games, versus too"
        progress = Item("progress", about, enter=lambda: Push(ProgressScreen(self.context)))
        return [*map(self._item, self._modes), progress]

    def more_bindings(self) -> list[Binding]:
        chosen = self._modes[self.cursor.index :][:1]
        return [on("l", "any length", partial(self._ask_length, m)) for m in chosen if m.lines]

    def _item(self, mode: Mode) -> Item:
        if mode is DAILY:
            return self._daily_item()
        best = self._bests.get(mode.title)
        shown = "" if best is None else achievement(best, mode.ranked_by)
        return Item(
            mode.name,
            mode.summary,
            shown and f"Your best: {shown}",
            lambda: Push(solo_screen(self.context, self._review, mode)),
            partial(self._step_length, mode) if mode.lines else None,
            preview=partial(best_rows, mode.summary, shown),
        )

    def _daily_item(self) -> Item:
        day, run = day_at(now := time.time()), self._daily_best
        shown = achievement(run.frames, "time") if run and run.day == day else ""
        return Item(
            DAILY.name,
            f"Today's {daily_words(day, now)}",
            shown and f"Your best today: {shown}",
            self._play_daily or (lambda: Push(solo_screen(self.context, self._review, DAILY))),
            preview=partial(best_rows, DAILY.summary, shown),
        )

    def _step_length(self, mode: Mode, direction: int) -> None:
        """Through the usual lengths, and any that has a best."""
        names = (title.partition(" ") for title in self._bests)
        played = {
            int(n) for name, _, n in names if name == mode.name and n.isdecimal() and len(n) < 6
        }
        lengths = sorted(n for n in {*_USUAL_LENGTHS[mode.name], *played} if 0 < n <= MOST_LINES)
        self._set_length(mode, stepped(lengths, mode.lines, direction))

    def _ask_length(self, mode: Mode) -> Intents:
        def accept(text: str) -> None:
            self._set_length(mode, parse_length(text))

        question = f"How many lines, from 1 to {MOST_LINES}? Each length keeps its own best."
        return Push(Prompt(self.context, mode.name.capitalize(), question, accept, public=True))

    def _set_length(self, mode: Mode, lines: int) -> None:
        self.context.bookmarks.lengths[mode.name] = lines
