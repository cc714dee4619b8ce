"""What can be done to one member of a room, and adding a bot to it."""

from functools import partial

from twinwell_engine.rules import STARTING_GARBAGE
from twinwell_protocol import messages as m
from twinwell_protocol.limits import MAX_TEAMS

from ..drawing.words import BOT_LEVELS, team_name
from ..net.session import Session
from ..visit import Visit
from .menu import Item, Menu, stepped
from .shell import Shell

_TEAMS = range(1, MAX_TEAMS + 1)
_PERCENTS = (*range(10, 200, 10), *range(200, 401, 50))


class MemberMenu(Menu):
    about = "Handicaps are shown to everyone, and a round with one does not move ratings."

    def __init__(self, shell: Shell, session: Session, member: m.MemberView) -> None:
        super().__init__(shell)
        self._session, self._id, self.title = session, member.id, member.name

    def items(self) -> list[Item]:
        session, room = self._session, self._session.room
        member = (
            next((each for each in room.members if each.id == self._id), None) if room else None
        )
        if not room or not member:
            return [Item("They have left", enter=self.back)]
        items, is_me = [], member.id == session.id
        if room.options.teams and (is_me or session.is_host):
            change = partial(self._change_team, member)
            items.append(Item("Team", team_name(member.team), "", self.back, change))
        if session.is_host:
            percent, rows = f"{member.attack_percent}%", f"{member.garbage_rows} rows"
            stronger, deeper = (partial(self._handicap, member, of) for of in ("attack", "garbage"))
            items.append(
                Item("Attack strength", percent, "Of the lines they send.", self.back, stronger)
            )
            items.append(
                Item("Starting garbage", rows, "In their well from the start.", self.back, deeper)
            )
        if session.is_host and not is_me:
            if not member.bot:
                items.append(Item("Make host", enter=partial(self._finish, m.HandOver(member.id))))
            items.append(
                Item("Remove from the room", enter=partial(self._finish, m.Kick(member.id)))
            )
        return items or [Item("Only the host can change anything here", enter=self.back)]

    def _change_team(self, member: m.MemberView, direction: int) -> None:
        self._session.send(m.SetTeam(member.id, stepped(_TEAMS, member.team, direction)))

    def _handicap(self, member: m.MemberView, of: str, direction: int) -> None:
        percent = stepped(_PERCENTS, member.attack_percent, direction * (of == "attack"))
        rows = stepped(STARTING_GARBAGE, member.garbage_rows, direction * (of == "garbage"))
        self._session.send(m.SetHandicap(member.id, percent, rows))

    def _finish(self, request: m.Message) -> None:
        self._session.send(request)
        self.back()


class BotMenu(Menu):
    title = "Add a bot"
    about = "It runs on your machine, and leaves when you do. Remove it like any other player."

    def __init__(self, shell: Shell, visit: Visit) -> None:
        super().__init__(shell)
        self._visit = visit
        self._level, self._team = 3, 0

    def items(self) -> list[Item]:
        items = [
            Item("Level", str(self._level), BOT_LEVELS[self._level], self._add, self._step_level)
        ]
        if (room := self._visit.session.room) and room.options.teams:
            team = team_name(self._team) or "the smaller"
            items.append(Item("Team", team, "", self._add, self._step_team))
        return items

    def _step_level(self, direction: int) -> None:
        self._level = stepped(list(BOT_LEVELS), self._level, direction)

    def _step_team(self, direction: int) -> None:
        self._team = stepped((0, *_TEAMS), self._team, direction)

    def _add(self) -> None:
        self._visit.add_bot(self._level, self._team)
        self.back()
