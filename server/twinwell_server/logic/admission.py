"""Who may come in, to the server or to a room. Each check refuses, or says to what."""

import hmac
from collections.abc import Callable, Collection
from hashlib import sha256

from twinwell_protocol import checks
from twinwell_protocol.counting import counted
from twinwell_protocol.messages import Join, Login
from twinwell_protocol.text import name_key, password_key

from .. import limits
from ..bucket import Bucket, Buckets
from ..errors import RefusalError, refusing
from .people.person import Person
from .ports import Archive, KeyRing, Link, ServerLock
from .rooms.lobby import Lobby
from .rooms.room import Room


def wrong_password(of: str) -> RefusalError:
    return RefusalError("password", f"that is not the password of this {of}")


def wrong_key() -> RefusalError:
    return RefusalError("player_key", "that is not the key of any player on this server")


class Admission:
    def __init__(self, lobby: Lobby, archive: Archive, lock: ServerLock, max_rooms: int) -> None:
        self._lobby, self._lock, self._max_rooms = lobby, lock, max_rooms
        self._archive = archive
        self._wrong_guesses = Buckets(*limits.GUESS_RATE)

    def check_not_banned(self, marks: Collection[bytes], origin: str) -> None:
        if self._archive.is_banned(marks, origin):
            raise RefusalError("banned", "you are banned from this server")

    def to_server(self, login: Login, link: Link, now: float) -> str:
        if self._lock.is_asked_of(link):
            self._check_password(login.password, self._opens_server, "server", link.origin, now)
        with refusing("name"):
            return checks.player_name(login.name)

    def to_room(self, person: Person, join: Join, now: float) -> tuple[str, Room | None]:
        """Its name, and the room unless it is theirs to make."""
        with refusing("length"):
            name = checks.room_name(join.room)
        lobby, room = self._lobby, self._lobby.find(name)
        if name_key(name) in lobby.closed:
            raise RefusalError("gone", f"{name} is closed after an internal error; tell the host")
        if room and person.id not in room.roster.standings:
            self._check_not_barred(person, room)
        if room and lobby.vacancies.gives_way(room, person, join.must_create, now):
            room = None
        if name_key(name) not in lobby.rooms and len(lobby.rooms) >= self._max_rooms:
            raise RefusalError(
                "full", f"the server has its limit of {counted(self._max_rooms, 'room')}"
            )
        if room:
            self._to_existing(person, room, join, now)
        else:
            self._archive.check_not_swamped()
        return name, room

    def key_ring(self, found: KeyRing | None, origin: str, now: float) -> KeyRing:
        self.count_guess(found is not None, wrong_key(), origin, now)
        assert found
        return found

    def count_guess(self, is_right: bool, wrong: RefusalError, origin: str, now: float) -> None:
        """An origin that keeps guessing wrong has to wait, and meanwhile learns nothing."""
        bucket = self.spend_guess("wrong passwords or keys", origin, now)
        if not is_right:
            raise wrong
        bucket.give_back()

    def spend_guess(self, at: str, origin: str, now: float) -> Bucket:
        bucket = self._wrong_guesses.of(origin, now)
        if not bucket.take(now):
            raise RefusalError("guesses", f"too many {at}; wait a few seconds")
        return bucket

    def _check_not_barred(self, person: Person, room: Room) -> None:
        standing = room.recognise(person)
        owns = standing is not None and standing is room.hosts.owner
        if not owns and room.door.bars(person, newcomer=not (standing and standing.admitted)):
            raise RefusalError("banned", f"you are banned from {room.name}")

    def _to_existing(self, person: Person, room: Room, join: Join, now: float) -> None:
        standing, present = room.recognise(person), room.roster.standings
        owns = standing is not None and standing is room.hosts.owner
        if join.must_create and not room.is_unclaimed:
            advice = "; join it to change its options" if owns else ""
            raise RefusalError("exists", f"there is already a room called {room.name}{advice}")
        if person.id in present:
            return
        if room.door.locked and not (standing and standing.admitted):
            self._check_password(join.password, room.door.opens_to, "room", person.origin, now)
        if len(present) >= limits.MAX_ROOM_MEMBERS and not owns:
            raise RefusalError("full", f"a room holds {limits.MAX_ROOM_MEMBERS} people")

    def _check_password(
        self, given: str, opens: Callable[[str], bool], of: str, origin: str, now: float
    ) -> None:
        if not given:
            raise RefusalError("password", f"this {of} needs a password")
        self.count_guess(opens(given), wrong_password(of), origin, now)

    def _opens_server(self, given: str) -> bool:
        """In constant time."""
        texts = map(password_key, (given, self._lock.password))
        return hmac.compare_digest(*(sha256(text).digest() for text in texts))
