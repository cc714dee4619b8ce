"""All that a screen's keys do, as a list, since a gamepad has too few buttons."""

from collections.abc import Iterator
from functools import partial

from ..controls.control import ACTIONS
from .bindings import Binding, on
from .help import Help
from .intents import Intents
from .menu import Item, Menu
from .screen import Push, Screen


class Actions(Menu):
    title = "Menu"

    def __init__(self, subject: Screen) -> None:
        super().__init__(subject.context)
        self._subject = subject

    def items(self) -> list[Item]:
        # First, so that a thumb which goes on turning a piece does not give the round up.
        way_back = [Item("Back to the game", enter=self.back)] if self._subject.is_playing else []
        return way_back + [
            Item(text[:1].upper() + text[1:], enter=partial(self._do, key))
            for text, key in self._subject.buttons()
        ]

    def tick(self) -> Intents:
        return None if self._subject.is_open else self.back()

    def more_bindings(self) -> list[Binding]:
        return [on(ACTIONS, "", self.back)]

    def _do(self, key: str) -> Iterator[Intents]:
        yield self.back()
        subject = self._subject
        yield Push(Help(self.context, subject)) if key == "?" else subject.press(key)
