"""What is seldom needed in a room, kept out of its hints. The keys work without the menu too."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from twinwell_protocol import messages as m

from ...controls.control import Device
from ...net.round import LiveRound
from ...ui.bindings import Binding, on
from ...ui.dialogs import Confirm
from ...ui.intents import Act, Intents, Send
from ...ui.menu import Item, Menu
from ...ui.screen import Push
from . import lazy_screens
from .next_step import under_way
from .shared import Shared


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


def _entries(shared: Shared, visit_room: Act | None) -> Iterator[_Entry]:
    context, session = shared.context, shared.connection.session
    if visit_room:
        yield _Entry("The room: invitation, bots and pings", visit_room)
        yield _Entry("The room's options", partial(lazy_screens.options, shared), "o")
        yield _Entry("Solo", partial(lazy_screens.solo, shared))
    yield _Entry("People and bans", partial(lazy_screens.people, shared))
    if (tournament := under_way(session)) and (entrant := session.entrant) is not None:
        if not tournament.entrants[entrant].done:
            text = "You lose every match that you have left. Only the host can take you back."
            withdraw = partial(Send, m.Withdraw(entrant))
            question = Confirm(context, "Withdraw?", text, "withdraw", withdraw)
            yield _Entry("Withdraw from the tournament…", partial(Push, question))
    elif session.tournament and not visit_room and session.tournament.finished:
        yield _Entry("The last podium", shared.bring_back)
    if session.room and session.room.last_round:
        yield _Entry("Tonight's score", partial(lazy_screens.tonight, shared))
    yield _Entry("The season, and past matches", partial(lazy_screens.season, shared), "e")
    yield _Entry("Past tournaments", partial(lazy_screens.past_tournaments, shared))
    for live in shared.last_played:
        yield _Entry("Review your last round", partial(_review, shared, live))
    yield _Entry("Play the daily", shared.daily.play)
    yield _Entry("Replays", partial(lazy_screens.replays, shared))
    yield _Entry("Ladder", partial(lazy_screens.ladder, shared), "l")
    yield _Entry("Settings", partial(lazy_screens.settings, shared), "s")
    yield _Entry("Player key", partial(lazy_screens.player_key, shared), "k")


def _review(shared: Shared, live: LiveRound) -> Intents:
    from .result import look_back

    return look_back(shared.context, live, review=True)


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
