"""The bots that hosts have added. A room remembers each, and this keeps a process going for it."""

from dataclasses import dataclass
from random import Random

from twinwell_protocol import messages as m
from twinwell_protocol.bot_order import BotOrder
from twinwell_protocol.counting import counted

from ..errors import RefusalError
from .people.directory import TOKEN_BYTES, Directory, ticket_of
from .people.names import choices_for
from .ports import BotProcess, BotStarter
from .rooms.lobby import Lobby
from .rooms.members.member import Member
from .rooms.room import Room
from .stored import Identity, OwnBot

_MOST_STARTS = 3  # for a bot that keeps crashing


@dataclass
class _Run:
    room: Room
    member: Member
    process: BotProcess
    starts: int = 1
    stopped: bool = False


class Bots:
    def __init__(
        self, lobby: Lobby, people: Directory, starter: BotStarter | None, random: Random
    ) -> None:
        self._lobby, self._people, self._starter, self._random = lobby, people, starter, random
        self._runs: dict[bytes, _Run] = {}  # by ticket, until the process has ended

    def runs(self, ticket: bytes) -> bool:
        return ticket in self._runs

    def add(self, room: Room, host: Member, request: m.AddBot, now: float) -> None:
        if not (starter := self._starter):
            raise RefusalError("bots", "this server starts no bots; its host gave --max-bots 0")
        self.tick(now)
        most = max(1, starter.most - 1)
        if sum(run.room is room for run in self._runs.values()) >= most:
            raise RefusalError("bots", f"this room has as many bots as the server allows: {most}")
        if len(self._runs) >= starter.most:
            limit = counted(starter.most, "bot")
            raise RefusalError("bots", f"the server is running its limit of {limit}")
        taken = {each.person.name for each in room.roster.everyone() if each.own_bot}
        names = (name for name in choices_for(f"Bot {request.level}") if name not in taken)
        name = next(name for name in names if not self._people.is_here(name))
        token = self._random.randbytes(TOKEN_BYTES)
        bot = self._people.make_linkless(name, Identity(ticket=ticket_of(token)), bot=True)
        member = room.keep_place_for(bot)
        member.team, member.own_bot = request.team, OwnBot(request.level, token, host.number)
        room.settle(now)
        self.tick(now)

    def tick(self, now: float) -> None:
        for ticket, run in list(self._runs.items()):
            if not run.stopped and not self._is_wanted(run.room, run.member):
                self._stop(run, now)
            elif run.process.ended and not run.stopped:
                self._start_again(run, now)
            if run.process.ended and run.stopped:
                del self._runs[ticket]
        for room in self._lobby.rooms.values():
            for member in room.roster.everyone():
                if member.own_bot and not self.runs(member.person.ticket):
                    self._start_if_wanted(room, member)

    def _is_wanted(self, room: Room, member: Member) -> bool:
        """A bot stays while whoever added it does, or to finish a tournament that goes on."""
        if not member.own_bot or self._lobby.rooms.get(room.key) is not room:
            return False
        if any(each.number == member.own_bot.added_by for each in room.roster):
            return True
        goes_on = room.rounds.in_play or any(not each.person.bot for each in room.roster)
        return bool(goes_on) and room.schedule.has_more_to_play(member)

    def _start_if_wanted(self, room: Room, member: Member) -> None:
        has_room = self._starter and len(self._runs) < self._starter.most
        if has_room and self._is_wanted(room, member):
            self._runs[member.person.ticket] = _Run(room, member, self._start(room, member))

    def _start(self, room: Room, member: Member) -> BotProcess:
        bot = member.own_bot
        assert self._starter
        assert bot
        return self._starter.start(BotOrder(room.name, member.person.name, bot.level, bot.token))

    def _start_again(self, run: _Run, now: float) -> None:
        if run.starts < _MOST_STARTS:
            run.process, run.starts = self._start(run.room, run.member), run.starts + 1
            return
        why = run.process.failure or "it left"
        run.room.news.say(f"{run.member.person.name} has stopped: {why:.200}")
        run.member.own_bot = None
        self._stop(run, now)

    def _stop(self, run: _Run, now: float) -> None:
        run.stopped = True
        run.process.stop()
        if run.member.person in self._lobby.room_of:
            self._lobby.forget(run.member.person, "left", now)  # at once, or a round might seat it
