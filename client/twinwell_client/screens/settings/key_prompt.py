"""Asking which key to bind."""

from collections.abc import Callable

from ...cells.keys import MODIFIERS, Key, Phase
from ...cells.layouts import is_latin
from ...controls.control import Control
from ...drawing.page import Flowing, prose
from ...profile.keys import key_name
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Dialog
from ...ui.intents import Intents


class KeyPrompt(Dialog):
    def __init__(self, context: Context, title: str, bind: Callable[[str], Intents]) -> None:
        super().__init__(context)
        self.title, self._bind, self._error = title, bind, ""
        self._last_pressed = ""

    def bindings(self) -> list[Binding]:
        return [on("escape", "cancel", self.back)]

    def rows(self, width: int) -> list[Flowing]:
        style = self.theme.bad if self._error else self.theme.text
        return [prose(self._error or "Press the key.", style)]

    def control(self, control: Control) -> Intents:
        if not (key := control.key):
            return super().control(control)
        if key.phase is Phase.PRESS:
            self._last_pressed = key.base
        # A modifier counts when it comes up alone, since it may be the start of Shift and an arrow.
        counts_at = Phase.RELEASE if key.base in MODIFIERS else Phase.PRESS
        if key.phase is not counts_at or key.base != self._last_pressed:
            return None
        if key.name == "escape":
            return self.back()
        try:
            return [self.back(), self._bind(key_name(_name_to_bind(key)))]
        except ValueError as error:
            self._error = str(error)
            return None


def _name_to_bind(key: Key) -> str:
    """A letter of another script is bound as itself, since where its key is may be a guess."""
    if key.place and not key.modifiers:
        return key.place
    key = key if key.text == "?" else key.by_position()
    return key.letter if key.text == "?" or not is_latin(key.letter[:1]) else key.name
