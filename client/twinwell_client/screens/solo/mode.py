"""A solo game, and how it compares with the player's best."""

from collections.abc import Callable, Iterator
from functools import partial

from twinwell_engine import FPS, Rules
from twinwell_protocol.counting import counted
from twinwell_protocol.replay import Replay
from twinwell_protocol.rounds import Header, Player

from ...cells.canvas import Row, cells
from ...drawing.panel import Figure, original_figures
from ...drawing.skins import skin_of
from ...drawing.words import achievement, clock
from ...profile import bests
from ...solo.game import SoloGame
from ...solo.modes import Mode, fresh_seed
from ...solo.race import Race
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.intents import Copy, Intents, Notify, Share, Work
from ...ui.screen import Push, Screen
from ..saving import save_replay
from .playing_alone import PlayingAlone
from .scorecard import Scorecard

# Handed in, since the screens of replays are built on these.
Reviewer = Callable[[Context, Replay], Screen]

_TOO_LONG = "that game was too long to keep as a replay"


class SoloScreen(PlayingAlone):
    def __init__(
        self,
        context: Context,
        review: Reviewer,
        mode: Mode,
        base: Rules | None = None,
        seed: int | None = None,
    ) -> None:
        self._mode, self._rules, self._seed = mode, mode.rules(base), seed
        self.name = mode.title if self._rules == mode.rules() else f"{mode.title} {base}"
        self.about = (
            f"{mode.summary}. A fault is a piece placed with more key presses than it needs."
        )
        self._base = None if self._rules == mode.rules() else base
        self._review = review
        # Pieces that can be rehearsed have a best of their own.
        self._best_name = self.name if seed is None else f"{self.name} seed {seed}"
        timed = mode.ranked_by == "time"
        self._scorecard = Scorecard(context, self._best_name, self._rules, timed=timed)
        super().__init__(context)

    def opened(self) -> Intents:
        return self._scorecard.fetch_best()

    def ending_bindings(self) -> list[Binding]:
        copying = [on("c", "copy the race", self._copy_race)] if self.how_to_race() else []
        return [on("v", "review", self._open_review), *copying]

    def new_game(self, starts_at: float) -> SoloGame:
        seed = fresh_seed(self._seed)
        self._header = Header(0, seed, self._rules.to_data(), [Player(self.context.settings.name)])
        return SoloGame(self._header.tracks()[0], starts_at, ranked=bool(self._mode.ranked_by))

    def figures(self) -> list[Figure]:
        track, rules = self.game.track, self._rules
        well, stats = track.well, track.stats
        frames = rules.goal_seconds * FPS - well.frame if rules.goal_seconds else well.frame
        if rules.dig_rows:
            progress = ("LEFT", str(rules.dig_rows + rules.dig_more - stats.garbage_cleared))
        elif rules.goal_lines:
            progress = ("LEFT", str(max(0, rules.goal_lines - well.lines)))
        else:
            progress = ("LINES", str(well.lines))
        return original_figures(track) or [
            ("TIME", clock(max(0, frames), 1 if self._mode.ranked_by == "time" else 0)),
            progress,
            *([("LEVEL", str(well.level))] if rules.gravity == "marathon" else []),
            *([] if self._mode.ranked_by == "time" else [("SCORE", str(stats.score))]),
            ("PPS", f"{stats.pieces_per_second(well.frame):.2f}"),
            *self._scorecard.figures(self.game),
            ("FAULTS", str(self.game.faults)),
        ]

    def conclude(self) -> Iterator[Intents]:
        theme, game, ranked_by = self.theme, self.game, self._mode.ranked_by
        timed = ranked_by == "time"
        value = game.well.frame if timed else game.track.stats.score
        yield self._save_replay()
        if not ranked_by or (timed and not self.finished):
            self._sum_up([cells("You topped out before the finish.", theme.bad)])
            return
        details = self._scorecard.details(game)  # before this game becomes the best
        self._sum_up([cells(achievement(value, ranked_by), theme.bold)], details)

        def compare(outcome: bests.Outcome) -> None:
            if self.game is game:
                self._sum_up(self._against_best(value, outcome), details)

        if value:
            yield Work(self.best_keeper(value), compare)
            yield self._scorecard.keep(game)

    def best_keeper(self, value: int) -> Callable[[], bests.Outcome]:
        """The work on the disk that keeps this game's time or score, if it is a best."""
        path, timed = self.context.profile.bests, self._mode.ranked_by == "time"
        return partial(bests.submit, path, self._best_name, value, lower_is_better=timed)

    def standing(self) -> list[Row]:
        """For under the ending's headline. It may change while that is on show."""
        return []

    def how_to_race(self) -> list[Row]:
        return [cells(f"Race a friend: {self._race}", self.theme.muted)]

    @property
    def _race(self) -> str:
        race, page = Race(self._mode, self._header.seed, self._base), self.context.page_server
        return f"{page}/?{race.query}" if page else race.command

    def _copy_race(self) -> Iterator[Intents]:
        yield [Copy(self._race), Notify(self.context.copied)]
        if self.context.page_server:
            yield Share(f"Race me at {self._mode.title}.", self._race)

    def abandon(self) -> Intents:
        # A game with no end is over when the player leaves it.
        return self._save_replay() if self.game.can_undo and self.game.track.stats.pieces else None

    def _save_replay(self) -> Intents:
        replay = self.game.replay(self._header, self._mode.name)
        return save_replay(self.context, replay) if replay else Notify(_TOO_LONG)

    def _open_review(self) -> Intents:
        replay = self.game.replay(self._header, self._mode.name)
        return Push(self._review(self.context, replay)) if replay else Notify(_TOO_LONG)

    def _sum_up(
        self, headline: list[Row], details: Callable[[int], list[Row]] = lambda width: []
    ) -> None:
        theme, well, stats = self.theme, self.game.well, self.game.track.stats
        facts = (
            f"{counted(stats.lines, 'line')} and {counted(stats.pieces, 'piece')} in "
            f"{clock(well.frame)}, {stats.pieces_per_second(well.frame):.2f} a second",
            f"Finesse faults: {self.game.faults}",
        )
        rows, last = [cells(fact, theme.text) for fact in facts], self.how_to_race()
        if skin_of(self._rules).asks_again:
            last += [[], cells("Play again? (y/n)", theme.warn)]

        def say(width: int) -> list[Row]:
            return [[], *headline, *self.standing(), [], *rows, *details(width), *last]

        self.ending = self.how_it_ended, say

    def _against_best(self, value: int, outcome: bests.Outcome) -> list[Row]:
        theme, ranked_by = self.theme, self._mode.ranked_by
        row = cells(achievement(value, ranked_by), theme.bold)
        if outcome.improved:
            row = row + cells("   New best!", theme.good)
        if (best := outcome.previous) is not None:
            gap = f"{(value - best) / FPS:+.2f} s" if ranked_by == "time" else f"{value - best:+,}"
            was = "old best" if outcome.improved else "best"
            row = row + cells(
                f"   {gap} on your {was} of {achievement(best, ranked_by)}", theme.text
            )
        return [row, *([cells(outcome.warning, theme.bad)] if outcome.warning else [])]
