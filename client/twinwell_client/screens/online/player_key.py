"""The player key, which makes someone the same player on another computer or in a tab."""

from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol import player_key

from ...net.events import SessionEvent
from ...ui.bindings import Binding, on
from ...ui.dialogs import Confirm, Prompt
from ...ui.intents import Copy, Intents, Notify, Send, Work
from ...ui.menu import Item, Menu
from ...ui.screen import Push
from .shared import Shared


def key_bindings(shared: Shared) -> list[Binding]:
    offered = m.PLAYER_KEYS in shared.stay.session.features
    return [on("k", "player key", lambda: Push(PlayerKeyMenu(shared)))] * offered


class PlayerKeyMenu(Menu):
    title = "Your player key"
    about = "It is for this server only. Anyone who has it can play as you, so keep it to yourself."

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared.context)
        self._stay, self._key = shared.stay, ""
        self.cursor.index = bool(shared.stay.session.held_name)

    def items(self) -> list[Item]:
        elsewhere = "Enter it on another computer or in a tab, to keep your name and rating there."
        held = self._stay.session.held_name
        fetch = f"On the computer where you are {held or 'known'}, press K and show your key."
        return [
            Item("Copy my key", self._key, elsewhere, self._copy)
            if self._key
            else Item("Show my key", "", elsewhere, self._ask),
            Item("Enter a key", "", fetch, self._enter),
            Item("Replace my key", "", "This signs your other devices out.", self._replace),
        ]

    def hear(self, event: SessionEvent) -> Intents:
        if isinstance(event, m.PlayerKey):
            self._key, self.cursor.index = event.key, 0
        return None

    def _ask(self) -> Intents:
        return Work(self._stay.trust.player_key, lambda known: Send(m.AskPlayerKey(known)))

    def _copy(self) -> Intents:
        return [Copy(self._key), Notify(self.context.copied)]

    def _enter(self) -> Intents:
        def use(text: str) -> Intents:
            if not self._stay.session.online:
                raise ValueError("there is no link to the server; try again once it is back")
            return [Send(m.UsePlayerKey(player_key.parse(text))), self.back()]

        question = "You will rejoin as the player whose key it is."
        return Push(Prompt(self.context, "Player key", question, use))

    def _replace(self) -> Intents:
        text = "The old one stops working, and your other devices are signed out."
        replace = partial(Send, m.AskPlayerKey(replace=True))
        return Push(Confirm(self.context, "Replace your key?", text, "replace", replace))
