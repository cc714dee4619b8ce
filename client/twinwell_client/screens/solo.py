"""A solo game, and how it compares with the player's best."""

import secrets

from twinwell_engine import FPS, Ending, Rules
from twinwell_protocol.rounds import Header, Player

from ..drawing.panel import Figure, original_figures
from ..drawing.widgets import paragraph
from ..drawing.words import achievement, clock
from ..solo import bests
from ..solo.game import SoloGame
from ..solo.modes import Mode
from ..terminal.canvas import Row, cells
from .keeping import keep_replay
from .playing_alone import PlayingAlone
from .shell import Shell

_MAX_SEED = 2**31 - 2


class SoloScreen(PlayingAlone):
    def __init__(
        self, shell: Shell, mode: Mode, base: Rules | None = None, seed: int | None = None
    ) -> None:
        self._mode, self._rules, self._seed = mode, mode.rules(base), seed
        self.name = mode.name if self._rules == mode.rules() else f"{mode.name} {base}"
        self.about = (
            f"{mode.summary}. A fault is a piece placed with more key presses than it needs."
        )
        self._base = None if self._rules == mode.rules() else base
        super().__init__(shell)

    def new_game(self, starts_at: float) -> SoloGame:
        seed = 1 + secrets.randbelow(_MAX_SEED) if self._seed is None else self._seed
        self._header = Header(0, seed, self._rules.to_data(), [Player(self.shell.settings.name)])
        return SoloGame(self._header.tracks()[0], starts_at)

    def figures(self) -> list[Figure]:
        track, rules = self.game.track, self._rules
        well, stats = track.well, track.stats
        frames = rules.goal_seconds * FPS - well.frame if rules.goal_seconds else well.frame
        if rules.dig_rows:
            progress = ("LEFT", str(rules.dig_rows - stats.garbage_cleared))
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
            ("FAULTS", str(self.game.faults)),
        ]

    def conclude(self) -> tuple[str, list[Row]]:
        theme, well, stats = self.theme, self.game.well, self.game.track.stats
        self._keep_replay()
        finished = well.ended is not None and well.ended.how is Ending.FINISHED
        facts = (
            f"{stats.lines} lines and {stats.pieces} pieces in {clock(well.frame)}, "
            f"{stats.pieces_per_second(well.frame):.2f} a second",
            f"Finesse faults: {self.game.faults}",
        )
        rows = [[], *self._against_best(finished), [], *(cells(fact, theme.text) for fact in facts)]
        race = f"Race a friend: tetris-client --solo {self._mode.name} --seed {self._header.seed}"
        rules = f" --rules {self._base}" if self._base else ""
        rows += paragraph(race + rules, theme.muted, 72)
        if self._rules.shapes != "guideline":
            rows += [[], cells("Play again? (y/n)", theme.warn)]
        lost = "GameOver" if self._rules.shapes == "classic" else "GAME OVER"
        return "FINISHED" if finished else lost, rows

    def abandon(self) -> None:
        # A game with no end is over when the player leaves it.
        if self.game.can_undo and self.game.track.stats.pieces:
            self._keep_replay()

    def _keep_replay(self) -> None:
        if replay := self.game.replay(self._header, self._mode.name):
            keep_replay(self.shell, replay)

    def _against_best(self, finished: bool) -> list[Row]:
        theme, ranked_by = self.theme, self._mode.ranked_by
        timed = ranked_by == "time"
        if not ranked_by or (timed and not finished):
            return [cells("You topped out before the finish.", theme.bad)]
        value = self.game.well.frame if timed else self.game.track.stats.score
        if not value:
            return [cells(achievement(value, ranked_by), theme.bold)]
        outcome = bests.submit(self.name, value, lower_is_better=timed)
        row = cells(achievement(value, ranked_by), theme.bold)
        if outcome.improved:
            row = row + cells("   New best!", theme.good)
        if (best := outcome.previous) is not None:
            gap = f"{(value - best) / FPS:+.2f} s" if timed else f"{value - best:+,}"
            was = "old best" if outcome.improved else "best"
            row = row + cells(
                f"   {gap} on your {was} of {achievement(best, ranked_by)}", theme.text
            )
        return [row, *(paragraph(outcome.warning, theme.bad) if outcome.warning else [])]
