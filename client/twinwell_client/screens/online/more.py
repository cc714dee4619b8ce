"""What is seldom needed in a room, kept out of its hints. The keys work without the menu too."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from twinwell_protocol import messages as m

from ...controls.control import Device
from ...ui.bindings import Binding, on
from ...ui.dialogs import Confirm
from ...ui.intents import Act, Intents, Send
from ...ui.menu import Item, Menu
from ...ui.screen import Push
from ..replays.lists import ServerReplays
from ..replays.loading import solo_review
from ..settings.settings import SettingsScreen
from .ladder import LadderScreen
from .next_step import under_way
from .past_tournaments import PastTournaments
from .people import PeopleMenu
from .player_key import PlayerKeyMenu
from .result import look_back
from .room_form import RoomForm
from .season import SeasonScreen
from .shared import Shared
from .tonight import TonightScreen


class _Entry(NamedTuple):
    label: str
    act: Act
    key: str = ""


def more_bindings(shared: Shared, visit_room: Act | None = None) -> list[Binding]:
    """`visit_room` is for a screen that stands in for the room's own."""
    return [
        on("m", "more", lambda: Push(_MoreMenu(shared, visit_room))),
        *(on(entry.key, "", entry.act) for entry in _entries(shared, visit_room) if entry.key),
    ]


def open_solo(shared: Shared) -> Intents:
    """Over the room, which keeps our seat meanwhile."""
    from ..solo.picker import ModePicker

    shared.solo_list.append(picker := ModePicker(shared.context, solo_review, shared.daily.play))
    return Push(picker)


def _entries(shared: Shared, visit_room: Act | None) -> Iterator[_Entry]:
    context, session = shared.context, shared.connection.session
    if visit_room:
        yield _Entry("The room: invitation, bots and pings", visit_room)
        yield _Entry("The room's options", lambda: Push(RoomForm(context, session)), "o")
        yield _Entry("Solo", partial(open_solo, shared))
    yield _Entry("People and bans", lambda: Push(PeopleMenu(context, session)))
    if (tournament := under_way(session)) and (entrant := session.entrant) is not None:
        if not tournament.entrants[entrant].done:
            text = "You lose every match that you have left. Only the host can take you back."
            withdraw = partial(Send, m.Withdraw(entrant))
            question = Confirm(context, "Withdraw?", text, "withdraw", withdraw)
            yield _Entry("Withdraw from the tournament…", partial(Push, question))
    elif session.tournament and not visit_room and session.tournament.finished:
        yield _Entry("The last podium", shared.bring_back)
    if session.room and session.room.last_round:
        yield _Entry("Tonight's score", lambda: Push(TonightScreen(context, session)))
    yield _Entry("The season, and past matches", lambda: Push(SeasonScreen(context, session)), "e")
    yield _Entry("Past tournaments", lambda: Push(PastTournaments(context, session)))
    for live in shared.last_played:
        yield _Entry("Review your last round", partial(look_back, context, live, review=True))
    yield _Entry("Play the daily", shared.daily.play)
    yield _Entry("Replays", lambda: Push(ServerReplays(context, session)))
    yield _Entry("Ladder", lambda: Push(LadderScreen(context, session)), "l")
    yield _Entry("Settings", lambda: Push(SettingsScreen(context)), "s")
    yield _Entry("Player key", lambda: Push(PlayerKeyMenu(shared)), "k")


class _MoreMenu(Menu):
    title = "More"
    label_width = 38

    def __init__(self, shared: Shared, visit_room: Act | None) -> None:
        super().__init__(shared.context)
        self._entries = list(_entries(shared, visit_room))

    def items(self) -> list[Item]:
        by_keys = self.context.device is Device.KEYS
        return [
            Item(x.label, x.key.upper() if by_keys else "", "", partial(self._go, x))
            for x in self._entries
        ]

    def more_bindings(self) -> list[Binding]:
        return [on(x.key, "", partial(self._go, x)) for x in self._entries if x.key]

    def _go(self, entry: _Entry) -> Intents:
        return [self.back(), entry.act()]
