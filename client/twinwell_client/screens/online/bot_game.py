"""A game against a bot, in a room of its own on this server, and the way back from it."""

from collections.abc import Iterator
from secrets import token_hex

from twinwell_protocol import messages as m

from ...hosting.connection import Connection
from ...net.events import Entered, JoinRefused, SessionEvent
from ...ui.intents import Intents, Send


class BotGame:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._session = connection, connection.session
        self.way_back: m.Join | None = None  # while it lasts
        self._level = 0  # of the bot that is still to be asked for

    def start(self, level: int) -> Iterator[Intents]:
        """Under the rules of the room that we leave for it."""
        if room := self._session.room:
            self.way_back, self._level = self.way_back or self._session.joining, level
            self._connection.bot_level = level
            options = m.RoomOptions(room.options.rules, unlisted=True)
            yield [Send(m.Leave()), Send(m.Join(f"bot-{token_hex(4)}", options=options))]

    def end(self) -> Iterator[Intents]:
        way_back, self.way_back, self._level = self.way_back, None, 0
        self._connection.bot_level = self._connection.plan.bot_level
        if way_back:
            yield [Send(m.Leave()), Send(way_back)]

    def hear(self, event: SessionEvent) -> Intents:
        if isinstance(event, Entered) and (level := self._level):
            self._level = 0
            return [Send(m.AddBot(level)), Send(m.SetReady(True))]
        has_no_bot = isinstance(event, m.Refused) and event.request == "add_bot" and self._is_alone
        is_out = isinstance(event, JoinRefused | m.Removed) and not self._session.joining
        return self.end() if has_no_bot or is_out else None

    @property
    def _is_alone(self) -> bool:
        return self._session.room is not None and len(self._session.room.members) == 1
