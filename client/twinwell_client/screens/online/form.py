"""A menu whose answers the server must accept."""

from twinwell_protocol import messages as m

from ...net.events import SessionEvent
from ...net.session import Session
from ...ui.context import Context
from ...ui.intents import Intents, Notify, Send
from ...ui.menu import Menu

NOT_SENT = Notify("that was not sent. Try again once the link is back")


class Form(Menu):
    """It stays open until the server grants them, so a refusal or a lost link loses nothing."""

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(context)
        self._session = session
        self._awaited: set[str] = set()

    def submit(self, *requests: m.Message) -> Intents:
        if not requests:
            return self.back()
        if not self._session.online:
            return NOT_SENT
        self._awaited = set(map(m.kind_of, requests))
        return map(Send, requests)

    def hear(self, event: SessionEvent) -> Intents:
        if isinstance(event, m.Granted) and event.request in self._awaited:
            self._awaited.remove(event.request)
            return None if self._awaited else self.back()
        return None
