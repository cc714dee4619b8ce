"""The player key, which makes someone the same player on another computer or in a tab."""

from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol import player_key

from ...cells.veil import veil
from ...invitation import Invitation
from ...net.events import SessionEvent
from ...ui.dialogs import Confirm, Prompt
from ...ui.intents import Act, Copy, Intents, Notify, Send, Work
from ...ui.menu import Item, Menu
from ...ui.screen import Push
from .claims import ClaimQuestion
from .copied_link import CopiedLink
from .shared import Shared

_PERSONAL = (
    "Whoever has it can play as you.",
    "Scan it with your own phone. Whoever does can play as you.",
)


def ask_for_key(shared: Shared, then: Act = lambda: None) -> Intents:
    def use(text: str) -> Intents:
        key = Invitation.parse(text).player_key if "player-key=" in text else player_key.parse(text)
        if not shared.connection.session.online:
            raise ValueError("there is no link to the server; try again once it is back")
        return [Send(m.UsePlayerKey(key)), then()]

    question = "Your key, or your personal link, even an old one. You will rejoin as that player."
    return Push(Prompt(shared.context, "Player key", question, use))


class PlayerKeyMenu(Menu):
    title = "You, on other devices"
    about = "Your key is for this server only. Anyone who has it, or your link, can play as you."
    label_width = 24

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared.context)
        self._shared, self._connection, self._key = shared, shared.connection, ""
        self._wants_link = False
        self.cursor.index = bool(shared.connection.session.held_name)

    def items(self) -> list[Item]:
        context, session = self.context, self._connection.session
        elsewhere = "Enter it on another device or in a tab, to keep your name and rating there."
        held = session.held_name or "known"
        fetch = f"Show your key, in this menu, on the device where you are {held}."
        link = "Open or scan it on another device to be yourself there. Send it to nobody else."
        items = [
            Item("Copy my key", self._key, elsewhere, partial(self._copy, self._key))
            if self._key
            else Item("Show my key", "", elsewhere, self._ask),
            Item("Enter a key or link", "", fetch, partial(ask_for_key, self._shared, self.back)),
            Item("Replace my key", "", "This signs your other devices out.", self._replace),
            Item("Copy my personal link", "", link, self._copy_link),
        ]
        if session.held_name:
            note = "One of their devices approves it, or the server's host."
            code = f"code {session.claim.code}" if session.claim else ""
            items.append(
                Item(f"Ask to be {session.held_name}", code, note, partial(Send, m.Claim()))
            )
            if session.claim and veil:
                items.append(
                    Item("Copy the code", "", note, partial(self._copy, session.claim.code))
                )
        for claim in session.claims:
            question = partial(Push, ClaimQuestion(context, session, claim))
            items.append(Item(f"Is this {claim.name}?", f"code {claim.code}", "", question))
        return items

    def hear(self, event: SessionEvent) -> Intents:
        if not isinstance(event, m.PlayerKey):
            return None
        self._key = event.key
        if self._wants_link:
            return self._copy_link()
        self.cursor.index = 0
        return None

    def _ask(self) -> Intents:
        return Work(
            self._connection.trust.identity.player_key, lambda known: Send(m.AskPlayerKey(known))
        )

    def _copy(self, text: str) -> Intents:
        return [Copy(text), Notify(self.context.copied)]

    def _copy_link(self) -> Intents:
        self._wants_link = not self._key
        if self._wants_link:
            return self._ask()
        link = self._connection.personal_link(self._key)
        return (
            Push(CopiedLink(self.context, "Your personal link", link, *_PERSONAL)) if link else None
        )

    def _replace(self) -> Intents:
        text = "The old one stops working, and your other devices are signed out."
        replace = partial(Send, m.AskPlayerKey(replace=True))
        return Push(Confirm(self.context, "Replace your key?", text, "replace", replace))
