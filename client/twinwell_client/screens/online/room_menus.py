"""What can be done to one member of a room, and adding a bot to it."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from twinwell_engine.rules import STARTING_GARBAGE
from twinwell_protocol import messages as m
from twinwell_protocol.counting import counted
from twinwell_protocol.limits import MAX_TEAMS

from ...drawing.words import team_name
from ...net.events import Entered, SessionEvent
from ...net.session import Session
from ...net.tournament import entrant_of
from ...ui.context import Context
from ...ui.dialogs import Confirm
from ...ui.intents import Ignore, Intents, Notify, Send
from ...ui.menu import Item, Menu, stepped
from ...ui.screen import Push
from .bot_game import BotGame
from .bot_levels import BOT_LEVELS
from .form import NOT_SENT, Form
from .next_step import has_more_to_play, under_way

_TEAMS = range(1, MAX_TEAMS + 1)
_PERCENTS = (*range(10, 200, 10), *range(200, 401, 50))


class AboutMembers(Form):
    """It closes when the server has restarted, since each id may then be someone else's."""

    def hear(self, event: SessionEvent) -> Intents:
        return self.back() if isinstance(event, Entered) else super().hear(event)


class MemberMenu(AboutMembers):
    about = "Handicaps are shown to everyone, and a round with one does not move ratings."
    enter_means, escape_means = "apply", "cancel"

    def __init__(self, context: Context, session: Session, member: m.MemberView) -> None:
        super().__init__(context, session)
        self.title = member.name
        self._before = self._member = member
        # As they were on opening, or a ban could slide under the cursor when someone leaves.
        self._present = session.room is not None and member in session.room.members
        self._entering = list(self._entry())
        self.apply = self._apply

    def items(self) -> list[Item]:
        session, member = self._session, self._member
        items = list(self._terms()) if self._present else []
        if session.is_owner and self._present:
            items += self._entering
        if member.id != session.id:
            if session.is_host:
                items += self._hosts_powers()
            if not member.bot:
                items.append(self._ignoring())
        return items or [Item("Only the host can change this player.", enter=self.back)]

    def _terms(self) -> Iterator[Item]:
        session, member = self._session, self._member

        def value(label: str, shown: str, note: str, field: str, values: Sequence[int]) -> Item:
            return Item(label, shown, note, self._apply, partial(self._step, field, values))

        if member.team and (session.is_host or member.id == session.id):
            yield value("Team", team_name(member.team), "Their side.", "team", _TEAMS)
        if session.is_host:
            percent, note = f"{member.attack_percent}%", "Of the lines they send."
            yield value("Attack strength", percent, note, "attack_percent", _PERCENTS)
            rows, note = counted(member.garbage_rows, "row"), "In their well from the start."
            yield value("Starting garbage", rows, note, "garbage_rows", STARTING_GARBAGE)

    def _entry(self) -> Iterator[Item]:
        if tournament := under_way(self._session):
            entrant = entrant_of(tournament, self._member.id)
            if entrant is None or tournament.entrants[entrant].withdrawn:
                yield self._order("Enter in the tournament", m.AddEntrant(self._member.id))

    def _hosts_powers(self) -> Iterator[Item]:
        session, member, present = self._session, self._member, self._present
        if present and not member.bot and member.role != m.Role.WATCHING:
            text = "The room becomes theirs, and only they can give it back."
            text = text if session.is_owner else "They stand in for the owner in your place."
            hand_over = partial(self._apply, m.HandOver(member.id))
            question = Confirm(self.context, f"Make {member.name} host?", text, "yes", hand_over)
            yield Item("Make host…", enter=partial(Push, question))
        if present:
            yield self._order("Remove from the room", m.Kick(member.id), "They may come back.")
        if present and member.role != m.Role.WATCHING:
            note = "Any round of theirs is not counted, and they are withdrawn from any tournament."
            yield self._order("Move to the spectators", m.Bench(member.id), note)
        if present and not member.bot:
            mute = m.Mute(member.id, not member.muted)
            yield self._order("Mute" if mute.muted else "Unmute", mute, "For the whole room.")
        if session.is_owner:
            note = "Under any name. You can lift it under People, then Bans."
            yield self._order("Ban", m.Kick(member.id, ban=True), note)
            note = "Also keeps out newcomers from the same address, such as their household."
            yield self._order("Ban, with their address", m.Kick(member.id, True, True), note)

    def _ignoring(self) -> Item:
        ignore = Ignore(self._member.name, not self._session.chat.ignores(self._member.name))
        label = "Ignore their chat" if ignore.ignored else "Stop ignoring their chat"
        return Item(label, "", "Only for you. They are not told.", lambda: [ignore, self._apply()])

    def _order(self, label: str, request: m.Message, note: str = "") -> Item:
        return Item(label, "", note, partial(self._apply, request))

    def _step(self, field: str, values: Sequence[int], direction: int) -> None:
        value = stepped(values, getattr(self._member, field), direction)
        self._member = replace(self._member, **{field: value})

    def _apply(self, and_then: m.Message | None = None) -> Intents:
        old, new, changes = self._before, self._member, list[m.Message]()
        if new.team != old.team:
            changes.append(m.SetTeam(new.id, new.team))
        if (new.attack_percent, new.garbage_rows) != (old.attack_percent, old.garbage_rows):
            changes.append(m.SetHandicap(new.id, new.attack_percent, new.garbage_rows))
        if and_then:
            return [*map(Send, [*changes, and_then]), self.back()]
        return self.submit(*changes)


class BotMenu(Menu):
    """A host adds one to the room. Anyone can go off and play one."""

    about = "It comes and goes with you, until you remove it like any other player."

    def __init__(self, context: Context, session: Session, game: BotGame) -> None:
        super().__init__(context)
        self._session, self._game = session, game
        self._level, self._team, self._apart = 3, 0, not session.is_host
        self.title = "Add a bot" if session.is_host else "Play a bot"
        self.apply = self._add

    def items(self) -> list[Item]:
        session, room = self._session, self._session.room
        self.enter_means = "play" if self._apart else "add"
        items = [
            Item("Level", str(self._level), BOT_LEVELS[self._level], self._add, self._step_level)
        ]
        if room and room.options.teams and not self._apart:
            team, note = team_name(self._team) or "the smaller", "The side that it plays for."
            items.append(Item("Team", team, note, self._add, self._step_team))
        if room and len(room.members) > 1 and not has_more_to_play(session):
            where = "only me, in another room" if self._apart else "everyone here"
            note = "Leaving that other room brings you back here. Your wins are kept."
            switch = self._switch if session.is_host else None
            items.append(Item("It plays", where, note, self._add, switch))
        return items

    def _step_level(self, direction: int) -> None:
        self._level = stepped(list(BOT_LEVELS), self._level, direction)

    def _step_team(self, direction: int) -> None:
        self._team = stepped((0, *_TEAMS), self._team, direction)

    def _switch(self, direction: int) -> None:
        self._apart = not self._apart

    def _add(self) -> Intents:
        if not self._apart:
            return [Send(m.AddBot(self._level, self._team)), self.back()]
        if has_more_to_play(self._session):
            return Notify("you still have a match to play here")
        if not self._session.online:
            return NOT_SENT
        return [self.back(), self._game.start(self._level)]
