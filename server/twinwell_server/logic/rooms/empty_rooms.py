"""Rooms that nobody is in: how long they are kept, and who may make one their own."""

import logging
import math
from collections.abc import Iterator

from ... import limits
from ..people.person import Person
from ..ports import Archive
from .room import Room

log = logging.getLogger(__name__)


class EmptyRooms:
    def __init__(self, archive: Archive) -> None:
        self.rooms: dict[str, Room] = {}  # the longest empty first
        self._archive = archive

    def __iter__(self) -> Iterator[Room]:
        return iter(self.rooms.values())

    def add(self, room: Room, since: float) -> None:
        kept = limits.EMPTY_DEFAULT_ROOM_SECONDS if room.is_default else limits.EMPTY_ROOM_SECONDS
        self.rooms[room.key] = room
        room.expires_at = math.inf if room.is_worth_keeping else since + kept
        room.rounds.finished.clear()  # frees its last round's memory
        if len(self.rooms) > limits.MAX_EMPTY_ROOMS:
            # The least valuable goes, so a flood of new rooms cannot push out one with results.
            least = min(self, key=lambda each: (each.is_worth_keeping, each.has_results))
            self.discard(least, f"{limits.MAX_EMPTY_ROOMS} empty rooms are the most that are kept")

    def discard(self, room: Room, why: str) -> None:
        level = logging.WARNING if room.is_worth_keeping else logging.INFO
        log.log(level, "room %s is deleted: %s", room.name, why)
        self.rooms.pop(room.key, None)
        room.saver.stop()
        self._archive.forget_room(room.key, room.id)

    def expire(self, now: float) -> None:
        for room in [room for room in self if now >= room.expires_at]:
            self.discard(room, "it has long been empty, and no person played there")

    def gives_way(self, room: Room, stranger: Person, must_create: bool, now: float) -> bool:
        """Whether someone new to it gets a new room of its name instead."""
        if room.key not in self.rooms or now < room.reserved_until or room.schedule.under_way:
            return False
        if room.roster.left_by(stranger) or room.is_worth_keeping or room.door.guarded:
            return False
        return room.is_default or room.is_bots_only or must_create
