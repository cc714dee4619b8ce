"""Asking before a key costs a seat or a round."""

from twinwell_protocol import messages as m

from ...net.session import Session
from ...ui.bindings import Binding
from ...ui.dialogs import Confirm
from ...ui.intents import Intents
from ...ui.screen import Push
from .lazy_screens import people_binding
from .next_step import under_way
from .shared import Shared

_TITLE = "Leave the room?"


def ask_to_leave(shared: Shared) -> Intents:
    if shared.connection.bot_level or not (cost := _cost(shared.connection.session)):
        return shared.leave_room()
    return Push(Confirm(shared.context, _TITLE, cost, "leave", shared.leave_room))


def _cost(session: Session) -> str:
    room, me, tournament = session.room, session.me, under_way(session)
    if not room or not me:
        return ""
    if tournament:
        if session.entrant is None or tournament.entrants[session.entrant].done:
            return ""
        return "You stay in the tournament, but forfeit any match that you are not back for."
    if me.role == m.Role.WATCHING or len(room.members) == 1:
        return ""
    place = "seat" if me.role == m.Role.SEATED else "place in the queue"
    return f"You would give up your {place}. Your wins and handicap are kept for your return."


class ForfeitQuestion(Confirm):
    """It is also a player's way to the list of people, since the round has every other key."""

    def __init__(self, shared: Shared) -> None:
        text = "You would forfeit this round, which goes on while you decide."
        super().__init__(shared.context, _TITLE, text, "leave", shared.leave_room)
        self._shared = shared

    def bindings(self) -> list[Binding]:
        return [*super().bindings(), people_binding(self._shared)]
