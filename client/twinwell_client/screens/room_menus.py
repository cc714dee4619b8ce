"""What can be done to one member of a room, and adding a bot to it."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from twinwell_engine.rules import STARTING_GARBAGE
from twinwell_protocol import messages as m
from twinwell_protocol.limits import MAX_TEAMS

from ..drawing.widgets import Hint
from ..drawing.words import team_name
from ..net.session import Session
from ..visit import Visit
from .bot_levels import BOT_LEVELS
from .menu import Item, Menu, stepped
from .shell import Shell

_TEAMS = range(1, MAX_TEAMS + 1)
_PERCENTS = (*range(10, 200, 10), *range(200, 401, 50))


class MemberMenu(Menu):
    about = "Handicaps are shown to everyone, and a round with one does not move ratings."

    def __init__(self, shell: Shell, session: Session, member: m.MemberView) -> None:
        super().__init__(shell)
        self._session, self.title = session, member.name
        self._before = self._member = member

    def hints(self) -> list[Hint]:
        return [("↑ ↓", "move"), ("← →", "change"), ("Enter", "apply"), ("Esc", "cancel")]

    def items(self) -> list[Item]:
        member, is_host = self._member, self._session.is_host

        def value(label: str, shown: str, note: str, field: str, values: Sequence[int]) -> Item:
            return Item(label, shown, note, self._apply, partial(self._step, field, values))

        items = []
        if member.team:
            items.append(value("Team", team_name(member.team), "", "team", _TEAMS))
        if is_host:
            percent, rows = f"{member.attack_percent}%", f"{member.garbage_rows} rows"
            items += [
                value(
                    "Attack strength",
                    percent,
                    "Of the lines they send.",
                    "attack_percent",
                    _PERCENTS,
                ),
                value(
                    "Starting garbage",
                    rows,
                    "In their well from the start.",
                    "garbage_rows",
                    STARTING_GARBAGE,
                ),
            ]
        if is_host and member.id != self._session.id:
            if not member.bot:
                items.append(Item("Make host", enter=partial(self._apply, m.HandOver(member.id))))
            items.append(
                Item("Remove from the room", enter=partial(self._apply, m.Kick(member.id)))
            )
        return items

    def _step(self, field: str, values: Sequence[int], direction: int) -> None:
        value = stepped(values, getattr(self._member, field), direction)
        self._member = replace(self._member, **{field: value})

    def _apply(self, and_then: m.Message | None = None) -> None:
        old, new, send = self._before, self._member, self._session.send
        if new.team != old.team:
            send(m.SetTeam(new.id, new.team))
        if (new.attack_percent, new.garbage_rows) != (old.attack_percent, old.garbage_rows):
            send(m.SetHandicap(new.id, new.attack_percent, new.garbage_rows))
        if and_then:
            send(and_then)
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
