"""Everyone in the room, those who have just left it, and those who are banned from it."""

from functools import partial

from twinwell_protocol import messages as m

from ...net.session import Session
from ...ui.context import Context
from ...ui.intents import Send
from ...ui.menu import Item
from ...ui.screen import Push
from ..asking import AskingMenu
from .room_menus import AboutMembers, MemberMenu


class PeopleMenu(AboutMembers):
    title = "People"
    about = "Anyone can ignore another's chat. The host can do more, even during a round."

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(context, session)
        # In the order of opening, so that Enter cannot land on someone who has just moved up.
        room = session.room
        self._order = [each.id for each in (*room.members, *room.absent)] if room else []

    def items(self) -> list[Item]:
        session, room = self._session, self._session.room
        if room is None:
            return []
        known = {each.id: each for each in (*room.absent, *room.members)}
        self._order += [id for id in known if id not in self._order]
        items = [self._item(room, known[id]) if id in known else Item("") for id in self._order]
        if session.is_owner:
            items.append(Item("Bans…", enter=lambda: Push(BansMenu(self.context, session))))
        return items

    def _item(self, room: m.RoomView, member: m.MemberView) -> Item:
        facts = {
            member.role if member in room.members else "has left": True,
            "host": member.id == room.host,
            "owner": member.name == room.owner and member.id != room.host,
            "bot": member.bot,
            "no link": member.away,
            "muted": member.muted,
            "ignored": self._session.chat.ignores(member.name),
        }
        state = ", ".join(fact for fact, holds in facts.items() if holds)
        return Item(
            member.name, state, "", lambda: Push(MemberMenu(self.context, self._session, member))
        )


class BansMenu(AskingMenu):
    title = "Bans"
    about = "A ban follows a player under any name. It lasts as long as the room."
    enter_means = "lift the ban"

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(context, session, m.AskBans())

    def items(self) -> list[Item]:
        if not (bans := self.session.bans):
            text = self.waiting_text if bans is None else "Nobody is banned."
            return [Item(text, enter=self.back, verb="back")]
        return [
            Item(
                ban.name,
                "and their address" if ban.address else "",
                "",
                partial(Send, m.Unban(ban.id)),
            )
            for ban in bans
        ]
