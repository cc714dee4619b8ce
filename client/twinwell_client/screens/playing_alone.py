"""What a solo game and a taken-over replay share: one well, pause, restart and an ending."""

from time import perf_counter

from twinwell_engine import FPS

from ..drawing.arena import draw_arena
from ..drawing.guide import first_keys, guide_rows, keyboard_mode, mode_rows
from ..drawing.panel import Figure, WellView
from ..drawing.widgets import Hint, draw_dialog, paragraph
from ..solo.game import SoloGame
from ..terminal.canvas import Canvas, Region, Row, cells
from ..terminal.keys import Key, Phase
from .dialogs import Confirm
from .hands import Hands
from .screen import NEVER, RESULT_DEAF_SECONDS, Screen
from .shell import Shell

_READY_SECONDS = 0.6  # time to see the first pieces and charge a key
_CLOCK_SECONDS = 0.1
_ENDING_SHOWS_AFTER = 0.4


class PlayingAlone(Screen):
    has_well = True
    name = ""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._hands = Hands(shell, lambda: self.game)
        self.restart(perf_counter())

    def new_game(self, starts_at: float) -> SoloGame:
        raise NotImplementedError

    def figures(self) -> list[Figure]:
        raise NotImplementedError

    def is_over(self) -> bool:
        return self.game.well.ended is not None

    def conclude(self) -> tuple[str, list[Row]]:
        """Called once, when the game is over. Returns a title and what to say."""
        raise NotImplementedError

    def abandon(self) -> None:
        """The player is leaving this game, for another or for good."""

    def close(self, *, on_purpose: bool) -> None:
        self.abandon()

    def restart(self, now: float) -> None:
        self.game = self.new_game(now + _READY_SECONDS)
        self.game.on_events = lambda events: self._hands.observe(events, perf_counter())
        self._hands.handling.on_press = self.game.count_press
        self._ending: tuple[str, list[Row]] | None = None
        self._ended_at = NEVER

    def hints(self) -> list[Hint]:
        keys = self.shell.settings.keys
        undo = [(first_keys(keys, "undo"), "undo")] if self.game.can_undo else []
        meta = [(first_keys(keys, "pause"), "pause"), (first_keys(keys, "restart"), "restart")]
        return [*self._hands.hints(), *undo, *meta, ("Esc", "leave")]

    def tick(self, now: float) -> float:
        if self._ending:
            shows_at = self._ended_at + _ENDING_SHOWS_AFTER
            return min(self._hands.effects.age(now), shows_at if now < shows_at else NEVER)
        self.game.advance(now)
        due = min(self._hands.tick(now), self.game.advance(now))
        if self.is_over():
            self._ending, self._ended_at = self.conclude(), now
            return now
        return NEVER if self.game.paused else min(due, now + _CLOCK_SECONDS)

    def draw(self, canvas: Canvas, now: float) -> None:
        theme, game = self.theme, self.game
        view = WellView(game.track, self._hands.effects, self.name, figures=self.figures())
        if game.countdown(now) > 1 / FPS:
            view.banner = [
                cells("READY", theme.good),
                *mode_rows(self.shell.console.key_release, theme),
            ]
        draw_arena(canvas, theme, view, [], guide_rows([*self.hints(), ("?", "help")], theme))
        self._hands.drawn = None if game.paused or self._ending else view.drawn
        if self._ending and now >= self._ended_at + _ENDING_SHOWS_AFTER:
            title, rows = self._ending
            hints = [("Enter", "play again"), ("Esc", "back")]
            draw_dialog(canvas, theme, title, rows, hints, height=0.25)
        elif game.paused and not self._ending and self.shell.stack[-1] is self:
            rows = paragraph(keyboard_mode(self.shell.console.key_release), theme.muted)
            restart = first_keys(self.shell.settings.keys, "restart")
            hints = [("Enter", "go on"), (restart, "restart"), ("Esc", "leave")]
            draw_dialog(canvas, theme, "Paused", rows, hints)

    def draw_move(self) -> tuple[Canvas, Region] | None:
        return self._hands.draw_move()

    def key(self, key: Key, now: float) -> None:
        if self._ended_at <= now < self._ended_at + RESULT_DEAF_SECONDS:
            self._hands.handling.release_all()
            return
        name = key.name if key.phase is Phase.PRESS else ""
        control, game = self._hands.key(key, now), self.game
        if control == "restart" or (self._ending and name in ("enter", "y")):
            self.abandon()
            self.restart(now)
        elif self._ending and name in ("escape", "n"):
            self.back()
        elif name == "escape":
            text = "It is paused while you decide."
            self.shell.push(Confirm(self.shell, "Leave the game?", text, "leave", self.back))
        elif game.paused and (control == "pause" or name == "enter"):
            game.resume(now + _READY_SECONDS)
        elif control == "pause":
            game.pause(now)
        elif control == "undo":
            game.undo(now)

    def lose_keys(self) -> None:
        self._hands.handling.release_all()
        if not self._ending:
            self.game.pause(perf_counter())
