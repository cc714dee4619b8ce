"""One join, from top to bottom: which room it means, whether they may come in, and moving in."""

from twinwell_protocol import checks
from twinwell_protocol import messages as m
from twinwell_protocol.counting import counted
from twinwell_protocol.text import name_key

from ... import limits
from ...errors import RefusalError, refusing
from ..people.guesses import Guesses
from ..people.person import Person
from ..ports import Services
from .lobby import Lobby
from .options import ignored_wishes
from .room import Room


class Joining:
    def __init__(self, lobby: Lobby, guesses: Guesses, shared: Services, max_rooms: int) -> None:
        self._lobby, self._guesses, self._shared = lobby, guesses, shared
        self._max_rooms = max_rooms

    def join(self, person: Person, request: m.Join, now: float) -> None:
        with refusing("length"):
            name = checks.room_name(request.room)
        room = self._find(name, person, request, now)
        if room:
            self._check_may_enter(person, room, request, now)
        else:
            self._shared.archive.check_not_swamped()
        if room and person.id in room.roster.present:
            # Their client can think that it is out, if a kick crossed an earlier join.
            room.show_afresh(room.roster.present[person.id])
            room.confirm_password(person, request.password)
            return
        if room is None or (room.is_unclaimed and not request.watch):
            room = self._make(name, room, request, now)
        self._lobby.move_in(person, room, request, now)
        for ignored in ignored_wishes(request, room.roster.options, locked=room.door.locked):
            person.send(m.Chat(ignored))

    def _find(self, name: str, person: Person, request: m.Join, now: float) -> Room | None:
        """The room of that name, or None if they are to make it."""
        lobby, room = self._lobby, self._lobby.find(name)
        if name_key(name) in lobby.closed:
            raise RefusalError("gone", f"{name} is closed after an internal error; tell the host")
        if room and person.id not in room.roster.present:
            member = room.roster.left_by(person)
            owns = member is not None and member is room.hosts.owner
            if not owns and room.door.bars(person, newcomer=not (member and member.admitted)):
                raise RefusalError("banned", f"you are banned from {room.name}")
        if name_key(name) not in lobby.rooms and len(lobby.rooms) >= self._max_rooms:
            most = counted(self._max_rooms, "room")
            raise RefusalError("full", f"the server has its limit of {most}")
        if room and lobby.empty.gives_way(room, person, request.must_create, now):
            return None
        return room

    def _check_may_enter(self, person: Person, room: Room, request: m.Join, now: float) -> None:
        member, present = room.roster.left_by(person), room.roster.present
        owns = member is not None and member is room.hosts.owner
        if request.must_create and not room.is_unclaimed:
            advice = "; join it to change its options" if owns else ""
            raise RefusalError("exists", f"there is already a room called {room.name}{advice}")
        if person.id in present:
            return
        if room.door.locked and not (member and member.admitted):
            opens = room.door.opens_to(request.password)
            self._guesses.check_password(request.password, opens, "room", person.origin, now)
        if len(present) >= limits.MAX_ROOM_MEMBERS and not owns:
            raise RefusalError("full", f"a room holds {limits.MAX_ROOM_MEMBERS} people")

    def _make(self, name: str, unclaimed: Room | None, request: m.Join, now: float) -> Room:
        options = request.options or m.RoomOptions()
        if room := unclaimed:
            room.roster.change_options(options)
        else:
            room = Room(name, options, self._shared)
            if old := self._lobby.find(name):
                self._lobby.empty.discard(old, "nothing was in it, and its name is wanted")
        if request.password:
            room.lock(request.password, now)
        return room
