"""What every screen with a playable well shares: held keys, effects, sound and the key guide."""

from collections import deque
from collections.abc import Callable
from functools import lru_cache, partial

from twinwell_engine import Action, Attacked, Locked, Rules

from ..controls.control import Control
from ..drawing.effects import Effects
from ..drawing.guide import first_keys, move_hints, taps_advice
from ..drawing.well import danger
from ..play.handling import Game, Handling
from ..play.sound import effects_of
from ..play.synth import raised
from ..profile.first_start import claim_offer
from .bindings import Binding
from .context import Context
from .intents import Act, Intents, Notify, Play, WakeAt, Watch, Work


class PlayableWell:
    def __init__(
        self,
        context: Context,
        game: Callable[[], Game],
        count_press: Callable[[Action], None] = lambda action: None,
    ) -> None:
        self.handling = Handling(context.settings, game, count_press)
        self.effects = Effects()
        self.sent: deque[int] = deque(maxlen=8)  # the lines of each attack, for a screen to take
        self._context, self._game = context, game
        self._danger = 0
        self._advised = False

    def moves(self) -> list[Binding]:
        """`handling` plays these itself."""
        return _moves(tuple(self._context.shown_keys.items()), self._game().well.rules)

    def binding(self, name: str, meaning: str, act: Act) -> Binding:
        """Binds a control that is not a move, such as pause, and shows the player's key for it."""
        return Binding(first_keys(self._context.shown_keys, name), meaning, {name: act})

    def take(self, control: Control, press: Callable[..., Intents]) -> Intents:
        """Play it if it is a move. `press` gets any other, by all its names."""
        if not self.handling.take(control, self._context.now):
            return press(control.name, *control.in_menus) if control.pressed else None
        if not control.pressed:
            return WakeAt(self.handling.shift_due)  # another that is held may have taken over
        if control.key:
            return self.observe(), Watch(control.key), self._advise()
        return self.observe()

    def tick(self) -> Intents:
        now, self.handling.settings = self._context.now, self._context.settings
        due = self.handling.repeat(now)
        sounds, flashes = self.observe(), self._context.theme.effects
        return [sounds, WakeAt(min(due, self.effects.age(now, flashes=flashes)))]

    def observe(self) -> Intents:
        game = self._game()
        if not game.events:
            return None
        events = list(game.events)
        game.events.clear()
        self.handling.observe(events)
        self.effects.add(events, self._context.now)
        self.sent += [event.lines for event in events if isinstance(event, Attacked)]
        was = self._danger
        if not game.well.ended and any(isinstance(event, Locked) for event in events):
            self._danger = danger(game.well)
        sounds = list(effects_of(events, self._danger))
        sounds += [raised("danger", self._danger - 1)] if self._danger > was else []
        return map(Play, sounds)

    def _advise(self) -> Intents:
        """Say once that keys cannot be held. Only a key press shows whether they can."""
        context = self._context
        if context.held_keys or self._advised:
            return None
        self._advised, advice = True, Notify(taps_advice(context.browser_link))
        claim = partial(claim_offer, context.profile.held_keys_offered)
        return Work(claim, lambda is_first: advice if is_first else None)


@lru_cache(maxsize=4)  # they are asked for at every frame
def _moves(keys: tuple[tuple[str, tuple[str, ...]], ...], rules: Rules) -> list[Binding]:
    return [Binding(*hint) for hint in move_hints(dict(keys), rules)]
