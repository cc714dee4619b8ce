"""The rooms, and the moving of people between them and the lobby."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from twinwell_protocol import messages as m
from twinwell_protocol.text import name_key

from ... import limits
from ...errors import RefusalError
from ..people.directory import Directory
from ..people.person import Person
from ..stored import StoredRoom
from .granting import grant
from .moderation import expel
from .restoring import restored
from .room import Room
from .runner import Services
from .standing import Standing
from .terms import check_settings, ignored_wishes
from .vacancies import Vacancies

log = logging.getLogger(__name__)


class Lobby:
    def __init__(self, shared: Services, people: Directory) -> None:
        self.rooms: dict[str, Room] = {}  # those that someone is in
        self.vacancies = Vacancies(shared.archive)
        self.room_of: dict[Person, Room] = {}
        self.closed: set[str] = set()  # the keys of rooms that a fault of ours has left unreadable
        self._shared, self._people = shared, people
        self._browsing: dict[Person, None] = {}  # a set that keeps its order
        self._list = m.Lobby([])
        self._list_due = 0.0

    def find(self, name: str) -> Room | None:
        key = name_key(name)
        return self.rooms.get(key) or self.vacancies.rooms.get(key)

    def is_playing(self, person: Person) -> bool:
        room = self.room_of.get(person)
        return room is not None and room.roster.standings[person.id].playing

    def all_rooms(self) -> list[Room]:
        return [*self.rooms.values(), *self.vacancies]

    def restore(self, was: StoredRoom, age: float, now: float) -> None:
        room = restored(was, age, self._people, self._shared, now)
        if room.roster.standings:
            self.rooms[room.key] = room
            self.room_of |= {standing.person: room for standing in room.roster}
            self.vacancies.reserve(room, now + limits.RETURN_SECONDS)
        else:
            self.vacancies.add(room, since=now - age)

    def close_for_good(self) -> None:
        """Nobody will come back by themselves."""
        for room in self.rooms.values():
            room.expects_people_back = False
            room.saver.save()

    def browse(self, person: Person) -> None:
        self._browsing[person] = None
        person.send(self._list)

    def forget(self, person: Person, why: str, now: float) -> None:
        self._browsing.pop(person, None)
        if room := self.room_of.pop(person, None):
            with self.guarding(room):
                room.leave(person, why, now)
            if not room.roster.standings and room.key in self.rooms:
                del self.rooms[room.key]
                self.vacancies.add(room, now)

    def leave(self, person: Person, why: str, now: float) -> None:
        self.forget(person, why, now)
        self.browse(person)

    def join(
        self, person: Person, name: str, room: Room | None, request: m.Join, now: float
    ) -> None:
        """For someone who has been admitted to this room, or with None to make one."""
        if room and room is self.room_of.get(person):
            # A kick that crossed an earlier join left them unaware.
            room.bulletin.start_afresh(person)
            person.send(room.view_for(room.roster.standings[person.id]))
            room.confirm_password(person, request.password)
            return
        if room is None or (room.is_unclaimed and not request.watch):
            room = self._make(name, room, request, now)
        self.vacancies.take(room.key)
        self.forget(person, "left", now)
        person.removal = None
        self.rooms[room.key] = self.room_of[person] = room
        with self.guarding(room):
            room.join(person, request, now)
        for ignored in ignored_wishes(request, room.roster.options, locked=room.door.locked):
            person.send(m.Chat(ignored))

    def receive(self, person: Person, batch: m.Batch, now: float) -> None:
        if room := self.room_of.get(person):
            try:
                room.receive(room.roster.standings[person.id], batch, now)
            except Exception:
                with self.guarding(room):  # too dear to enter for every batch
                    raise

    def handle(self, person: Person, request: m.RoomRequest, now: float) -> None:
        room = self.room_of[person]
        standing = room.roster.standings[person.id]
        with self.guarding(room):
            if isinstance(request, m.Kick):
                room.hosts.note_activity(standing, now)
                self._kick(room, standing, request, now)
            else:
                grant(room, standing, request, now)

    def tick(self, now: float) -> None:
        for room in list(self.rooms.values()):
            try:
                room.tick(now)
            except Exception:
                with self.guarding(room):  # as in `receive`
                    raise
        if now >= self._list_due:
            self._list_due = now + limits.LOBBY_SECONDS
            self.vacancies.expire(now)
            rooms = [*self.rooms.values(), *(room for room in self.vacancies if room.has_results)]
            listings = [room.listing for room in rooms if room.listing]
            if listings[: limits.MAX_LISTED_ROOMS] != self._list.rooms:
                self._list = m.Lobby(listings[: limits.MAX_LISTED_ROOMS])
                for person in self._browsing:
                    person.send(self._list)

    def forgive_stall(self, seconds: float, now: float) -> None:
        self.vacancies.put_off(seconds)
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
            log.exception("closing room %s after an internal error", room.name)
            self.rooms.pop(room.key, None)
            room.saver.stop()
            for person in [person for person, its in self.room_of.items() if its is room]:
                del self.room_of[person]
                self._turn_out(person, room, "The server closed the room after an internal error")
            self._bring_back(room)

    def _make(self, name: str, unclaimed: Room | None, request: m.Join, now: float) -> Room:
        options = request.options or m.RoomOptions()
        if room := unclaimed:
            room.rules = check_settings(options)
            room.roster.change_options(options)
        else:
            room = Room(name, options, self._shared)
            if old := self.find(name):
                self.vacancies.discard(old, "nothing was in it, and its name is wanted")
        if request.password:
            room.lock(request.password, now)
        return room

    def _bring_back(self, broken: Room) -> None:
        """As it was last saved, or a stranger's new room would write over its lock and its bans."""
        if was := broken.saver.kept:
            try:
                self.restore(was, 2 * limits.ROOM_HEARTBEAT_SECONDS, self._list_due)
            except Exception:
                log.exception("room %s stays closed", broken.name)
                self.closed.add(broken.key)

    def _kick(self, room: Room, host: Standing, request: m.Kick, now: float) -> None:
        done = "banned" if request.ban else "removed"
        for kicked in expel(room, host, request, now):
            if self.room_of.get(kicked) is room:
                self.forget(kicked, f"was {done} by the host", now)
                self._turn_out(
                    kicked, room, f"you were {done} from {room.name} by {host.person.name}"
                )
        room.settle(now)

    def _turn_out(self, person: Person, room: Room, reason: str) -> None:
        person.removal = m.Removed(room.name, reason)
        person.send(person.removal)
        self.browse(person)
