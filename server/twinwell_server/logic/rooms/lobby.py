"""The rooms, and the moving of people between them and the lobby."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from twinwell_protocol import messages as m
from twinwell_protocol.text import name_key

from ... import limits
from ...errors import RefusalError
from ..people.directory import Directory
from ..people.person import Person
from ..ports import Services
from ..records import new_results_key
from ..stored import StoredRoom
from .empty_rooms import EmptyRooms
from .members.member import Member
from .room import Room

log = logging.getLogger(__name__)

_GLIMPSED_WELLS, _GLIMPSED_ROWS = 8, 20


class Lobby:
    def __init__(self, shared: Services, people: Directory) -> None:
        self.rooms: dict[str, Room] = {}  # those that someone is in
        self.empty = EmptyRooms(shared.archive)
        self.room_of: dict[Person, Room] = {}
        self.closed: set[str] = set()  # the keys of rooms that a fault of ours has left unreadable
        self._shared, self._people = shared, people
        self._browsing: dict[Person, None] = {}  # a set that keeps its order
        self._list = m.Lobby([])
        self._list_due = 0.0
        self._now = 0.0  # of the last tick

    def find(self, name: str) -> Room | None:
        key = name_key(name)
        return self.rooms.get(key) or self.empty.rooms.get(key)

    def is_playing(self, person: Person) -> bool:
        room = self.room_of.get(person)
        return room is not None and room.roster.present[person.id].playing

    def all_rooms(self) -> list[Room]:
        return [*self.rooms.values(), *self.empty]

    def restore(self, was: StoredRoom, age: float, now: float) -> None:
        room = Room(was.name, was.options, self._shared)
        room.restore(was, age, self._people, now)
        if room.roster.present:
            self.rooms[room.key] = room
            self.room_of |= {member.person: room for member in room.roster}
            room.reserved_until = now + limits.RETURN_SECONDS
        else:
            self.empty.add(room, since=now - age)

    def close_for_good(self) -> None:
        """The host quit, so store each room as empty: no client will reconnect by itself."""
        for room in self.rooms.values():
            room.expects_people_back = False
            room.saver.save()

    def replace_results_key(self) -> None:
        self._shared.archive.replace_results_key(new_results_key(self._shared.random))
        for room in self.rooms.values():
            room.news.changed = True

    def browse(self, person: Person) -> None:
        self._browsing[person] = None
        person.send(self._list)

    def forget(self, person: Person, why: str, now: float) -> None:
        self._browsing.pop(person, None)
        if room := self.room_of.pop(person, None):
            with self.guarding(room):
                room.leave(person, why, now)
            if not room.roster.present and room.key in self.rooms:
                del self.rooms[room.key]
                self.empty.add(room, now)

    def leave(self, person: Person, request: m.Leave, now: float) -> None:
        self.forget(person, "left", now)
        self.browse(person)

    def move_in(self, person: Person, room: Room, request: m.Join, now: float) -> None:
        self.empty.rooms.pop(room.key, None)
        self.forget(person, "left", now)
        person.removal = None
        self.rooms[room.key] = self.room_of[person] = room
        with self.guarding(room):
            room.join(person, request, now)

    def show_glimpse(self, person: Person, request: m.AskGlimpse, now: float) -> None:
        """A look at a room's wells without joining it. It is empty if unlisted or locked."""
        room = self.find(request.room)
        rounds = room.rounds.in_play if room and room.listing and not room.listing.locked else {}
        wells = (
            m.GlimpsedWell(
                player.name, "".join(track.well.stack.kinds[:_GLIMPSED_ROWS]).rstrip(".")
            )
            for played in rounds.values()
            for player, track in zip(played.header.players, played.tracks, strict=True)
            if not track.well.ended
        )
        person.send(m.Glimpse(request.room, list(islice(wells, _GLIMPSED_WELLS))))

    def receive(self, person: Person, batch: m.Batch, now: float) -> None:
        if room := self.room_of.get(person):
            try:  # not `guarding`, which would slow every batch
                room.receive(room.roster.present[person.id], batch, now)
            except Exception:
                self._close_after_fault(room)

    def in_room(
        self, handler: Callable[[Room, Member, Any, float], None]
    ) -> Callable[[Person, Any, float], None]:
        """Wraps the handler of a request in a room, to find the asker's room and member for it."""

        def handle(person: Person, request: m.RoomRequest, now: float) -> None:
            room = self.room_of[person]
            member = room.roster.present[person.id]
            with self.guarding(room):
                if room.hosts.note_activity(member, now):
                    room.announce_host(" again")
                    room.settle(now)
                handler(room, member, request, now)

        return handle

    def tick(self, now: float) -> None:
        self._now = now
        for room in list(self.rooms.values()):
            try:
                room.tick(now)
            except Exception:
                self._close_after_fault(room)
        if now >= self._list_due:
            self._list_due = now + limits.LOBBY_SECONDS
            self.empty.expire(now)
            rooms = [*self.rooms.values(), *(room for room in self.empty if room.has_results)]
            listings = [room.listing for room in rooms if room.listing]
            if listings[: limits.MAX_LISTED_ROOMS] != self._list.rooms:
                self._list = m.Lobby(listings[: limits.MAX_LISTED_ROOMS])
                for person in self._browsing:
                    person.send(self._list)

    def forgive_stall(self, seconds: float, now: float) -> None:
        for room in self.all_rooms():
            room.reserved_until += seconds
        for room in list(self.rooms.values()):
            with self.guarding(room):
                room.forgive_stall(seconds, now)

    @contextmanager
    def guarding(self, room: Room) -> Iterator[None]:
        """A fault of ours in one room closes that room, and no other."""
        try:
            yield
        except RefusalError:
            raise
        except Exception:
            self._close_after_fault(room)

    def _close_after_fault(self, room: Room) -> None:
        log.exception("closing room %s after an internal error", room.name)
        self.rooms.pop(room.key, None)
        room.saver.stop()
        for person in [person for person, its in self.room_of.items() if its is room]:
            del self.room_of[person]
            self.turn_out(person, room, "The server closed the room after an internal error")
        # Back to its last save, or a stranger's new room would write over its lock and its bans.
        if was := room.saver.kept:
            try:
                self.restore(was, 2 * limits.ROOM_HEARTBEAT_SECONDS, self._now)
            except Exception:
                log.exception("room %s stays closed", room.name)
                self.closed.add(room.key)

    def turn_out(self, person: Person, room: Room, reason: str) -> None:
        person.removal = m.Removed(room.name, reason)
        person.send(person.removal)
        self.browse(person)
