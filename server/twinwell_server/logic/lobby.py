"""The rooms, and the moving of members between them and the lobby."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from twinwell_protocol import messages as m
from twinwell_protocol.checks import room_name
from twinwell_protocol.text import name_key

from .. import limits
from .member import Member, RefusalError, refusing
from .passwords import Guesses
from .room import Room, Services

log = logging.getLogger(__name__)


class Lobby:
    def __init__(self, shared: Services, guesses: Guesses, max_rooms: int) -> None:
        self.rooms: dict[str, Room] = {}
        self.room_of: dict[Member, Room] = {}
        self._shared = shared
        self._guesses = guesses
        self._max_rooms = max_rooms
        self._browsing: dict[Member, None] = {}  # a set that keeps its order
        self._list = m.Lobby([])
        self._list_due = 0.0

    def browse(self, member: Member) -> None:
        self._browsing[member] = None
        member.send(self._list)

    def forget(self, member: Member, why: str, now: float) -> None:
        self._browsing.pop(member, None)
        if room := self.room_of.pop(member, None):
            with self.guarding(room):
                room.leave(member, why, now)
            if not room.roster.members:
                self.rooms.pop(name_key(room.name), None)

    def leave(self, member: Member, why: str, now: float) -> None:
        self.forget(member, why, now)
        self.browse(member)

    def join(self, member: Member, request: m.Join, address: str, now: float) -> None:
        with refusing("length"):
            name = room_name(request.room)
        room = self.rooms.get(name_key(name))
        if room is None:
            if len(self.rooms) >= self._max_rooms:
                raise RefusalError("full", f"the server has its limit of {self._max_rooms} rooms")
            room = Room(name, request.options or m.RoomOptions(), request.password, self._shared)
        elif request.must_create:
            raise RefusalError("exists", f"there is already a room called {room.name}")
        elif room is self.room_of.get(member):
            member.send(room.view())  # a kick that crossed an earlier join left them unaware
            return
        else:
            self._guesses.check(request.password, room.password, address, now, of="this room")
            if len(room.roster.members) >= limits.MAX_ROOM_MEMBERS:
                raise RefusalError("full", f"a room holds {limits.MAX_ROOM_MEMBERS} people")
        self.forget(member, "left", now)
        self.rooms[name_key(name)] = self.room_of[member] = room
        with self.guarding(room):
            room.join(member, request.watch, request.team, now)
        if request.options and request.options.rules != room.options.rules:
            member.send(m.Chat("Your rules were ignored: this room already has its own"))

    def handle(self, member: Member, request: m.RoomRequest, now: float) -> None:
        room = self.room_of.get(member)
        if room is None:
            raise RefusalError("no_room", "you are not in a room")
        room.authorise(member, request)
        if isinstance(request, m.Kick):
            kicked = room.roster.find(request.member)
            if kicked is member:
                raise RefusalError("member", "you cannot remove yourself; leave the room instead")
            kicked.send(m.Removed(room.name, f"you were removed from {room.name} by {member.name}"))
            self.leave(kicked, "was removed by the host", now)
        else:
            with self.guarding(room):
                room.handle(member, request, now)

    def tick(self, now: float) -> None:
        for room in list(self.rooms.values()):
            with self.guarding(room):
                room.tick(now)
        if now >= self._list_due:
            self._list_due = now + limits.LOBBY_SECONDS
            listings = [room.listing for room in self.rooms.values() if room.listing]
            if listings[: limits.MAX_LISTED_ROOMS] != self._list.rooms:
                self._list = m.Lobby(listings[: limits.MAX_LISTED_ROOMS])
                for member in self._browsing:
                    member.send(self._list)

    @contextmanager
    def guarding(self, room: Room) -> Iterator[None]:
        """A fault of ours in one room closes that room, and no other."""
        try:
            yield
        except RefusalError:
            raise
        except Exception:
            log.exception("closing room %s after an internal error", room.name)
            self.rooms.pop(name_key(room.name), None)
            for member in [member for member, its in self.room_of.items() if its is room]:
                del self.room_of[member]
                member.send(
                    m.Removed(room.name, "The server closed the room after an internal error")
                )
                self.browse(member)
