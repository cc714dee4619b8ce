"""What every screen with a playable well shares: held keys, sound and the key guide."""

from collections.abc import Callable

from twinwell_engine import Event, Locked, Turned

from ..controls.handling import Game, Handling
from ..controls.sound import effects_of
from ..drawing.effects import Effects
from ..drawing.guide import move_hints
from ..drawing.well import DrawnWell, in_danger
from ..drawing.widgets import Hint
from ..terminal.canvas import Canvas, Region
from ..terminal.keys import Key
from .shell import Shell


class Hands:
    def __init__(self, shell: Shell, game: Callable[[], Game]) -> None:
        self.handling = Handling(shell.settings, game)
        self.effects = Effects()
        self._shell = shell
        self._game = game
        self._in_danger = False
        self.drawn: DrawnWell | None = None  # for as long as only the piece has moved since

    def key(self, key: Key, now: float) -> str | None:
        return self.handling.key(key, now, releases=self._shell.console.key_release)

    def draw_move(self) -> tuple[Canvas, Region] | None:
        drawn = self.drawn
        return (drawn.canvas, drawn.update()) if drawn and drawn.well is self._game().well else None

    def tick(self, now: float) -> float:
        return min(self.handling.repeat(now), self.effects.age(now))

    def observe(self, events: list[Event], now: float) -> None:
        if not all(isinstance(event, Turned) for event in events):
            self.drawn = None
        self.handling.observe(events)
        self.effects.add(events, now)
        for effect in effects_of(events):
            self._shell.speaker.play(effect)
        if any(isinstance(event, Locked) for event in events):
            was_in_danger, self._in_danger = self._in_danger, in_danger(self._game().well)
            if self._in_danger and not was_in_danger:
                self._shell.speaker.play("danger")

    def hints(self) -> list[Hint]:
        return move_hints(self._shell.settings.keys, self._game().well.rules)
