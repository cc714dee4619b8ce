"""The screens that are open, the newest on top."""

from collections.abc import Callable

from .intents import Intents
from .screen import Pop, Push, Screen, Swap, Uncover


class Stack(list[Screen]):
    """`carry_out` is given what a screen asks for as it opens or closes."""

    def __init__(self, carry_out: Callable[[Intents, Screen], None]) -> None:
        self._carry_out = carry_out

    def navigate(self, intent: Push | Pop | Uncover | Swap) -> None:
        match intent:
            case Push(screen):
                for below in self[-1:]:
                    below.lose_keys()
                self.append(screen)
                screen.is_open = True
                self._carry_out(screen.opened(), screen)
            case Pop(screen, on_purpose) if screen in self:
                self.close_from(self.index(screen), on_purpose=on_purpose)
            case Uncover(screen) if screen in self:
                self.close_from(self.index(screen) + 1, on_purpose=True)
            case Swap(old, new) if old in self:
                self[self.index(old)] = new
                self._close(old, on_purpose=True)
                self._carry_out(new.opened(), new)
        for screen in self:
            screen.covered = screen is not self[-1]

    def close_from(self, depth: int, *, on_purpose: bool) -> None:
        while len(self) > depth:
            self._close(self.pop(), on_purpose=on_purpose)

    def _close(self, screen: Screen, *, on_purpose: bool) -> None:
        screen.is_open = False
        self._carry_out(screen.closed(on_purpose=on_purpose), screen)
