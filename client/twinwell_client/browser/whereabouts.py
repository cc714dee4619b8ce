"""Where a tab goes when it starts, and what it notes so that a reload comes back.

A link that is opened decides the room and the role. A reload, or Back, goes by the place that was
noted in that entry of the browser's history. `Session` then brings the server into line.
"""

from dataclasses import replace
from functools import partial
from typing import Literal

import msgspec

from ..hosting.connection import Plan
from ..screens.home.home import Home
from ..ui.dialogs import Message
from ..ui.shell import Shell


class Place(msgspec.Struct, frozen=True):
    room: str  # the last that was not for a game against a bot
    room_password: str
    watch: bool
    at: Literal["room", "lobby", "home"] = "room"
    bot_game: tuple[int, str] | None = None  # its level and its room


class Whereabouts:
    def __init__(self, shell: Shell, link: Plan, noted: str, *, to_race: bool = False) -> None:
        assert link.address
        try:
            place = msgspec.json.decode(noted, type=Place)
        except msgspec.DecodeError:
            place = Place(link.address.room, link.room_password, link.watch)
            place = msgspec.structs.replace(place, at="home") if to_race else place
        address = link.address._replace(room=place.room)
        plan = replace(link, address=address, room_password=place.room_password, watch=place.watch)
        if place.bot_game:
            first: Plan | None = plan.against_bot(*place.bot_game)
        else:
            first = None if place.at == "home" else replace(plan, to_lobby=place.at == "lobby")
        self._shell, self._place = shell, place
        self.home = Home(shell.context, plan, first)

    def look(self) -> Place:
        connection, plan = self._shell.context.connection, self.home.plan
        assert plan.address
        here = partial(Place, plan.address.room, plan.room_password, plan.watch)
        if connection and connection.bot_level and (joining := connection.session.joining):
            self._place = here("home", (connection.bot_level, joining.room))
        elif connection:
            self._place = here("room" if connection.session.joining else "lobby")
        # A message says that the link was lost, and a reload should try the last place again.
        elif not isinstance(self._shell.stack[-1], Message):
            self._place = here("home")
        return self._place
