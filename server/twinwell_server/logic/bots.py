"""Bots that the server starts for a room's host, who may be unable to start a process."""

from dataclasses import dataclass

from twinwell_protocol import messages as m

from .. import limits
from ..errors import RefusalError
from .people.person import Person
from .ports import BotOrder, BotProcess, BotStarter
from .rooms.lobby import Lobby
from .rooms.room import Room


@dataclass(frozen=True)
class _Bot:
    asker: Person
    room: Room
    process: BotProcess


class Bots:
    """Each leaves when whoever asked for it does, and counts until its process has ended."""

    def __init__(self, lobby: Lobby, starter: BotStarter | None) -> None:
        self._lobby, self._starter = lobby, starter
        self._running: list[_Bot] = []

    def add(self, person: Person, request: m.AddBot) -> None:
        room, starter = self._lobby.room_of[person], self._starter
        self.tick()
        if not starter:
            raise RefusalError("bots", "this server starts no bots")
        if sum(bot.room is room for bot in self._running) >= limits.BOTS_PER_ROOM:
            raise RefusalError("bots", f"the server starts {limits.BOTS_PER_ROOM} bots for a room")
        if len(self._running) >= starter.most:
            raise RefusalError("bots", f"the server is running its limit of {starter.most} bots")
        order = BotOrder(room.name, room.door.room_pass, request.level, request.team)
        self._running.append(_Bot(person, room, starter.start(order)))

    def tick(self) -> None:
        for bot in self._running[:]:
            if bot.process.ended:
                self._running.remove(bot)
                if why := bot.process.failure:
                    bot.asker.send(m.Refused("add_bot", "bots", f"the bot stopped: {why:.200}"))
            elif self._lobby.room_of.get(bot.asker) is not bot.room:
                bot.process.stop()
