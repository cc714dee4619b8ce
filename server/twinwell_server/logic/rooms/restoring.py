"""A stored room, brought back as if its people had just lost their links."""

from ... import limits
from ..people.directory import Directory
from ..stored import StoredRoom
from .room import Room
from .runner import Services
from .standing import Standing


def restored(was: StoredRoom, age: float, people: Directory, shared: Services, now: float) -> Room:
    """`age` is the seconds since it was written."""
    room = Room(was.name, was.options, shared)
    room.id, room.door.password, room.door.bans = was.id, was.password, was.bans[:]
    roster, by_number = room.roster, {}
    roster.pair, roster.match_over = was.pair, was.match_over
    roster.last_match, room.sealed = was.last_match, was.sealed
    in_use = age < 2 * limits.ROOM_HEARTBEAT_SECONDS
    for each in was.standings:
        person = people.stand_for(each.name, each.identity, each.bot)
        person.stands_for = each.stands_for
        standing = by_number[each.number] = Standing.restored(each, person)
        if each.present and in_use and people.expect(person, now):
            roster.standings[person.id] = standing
        else:
            roster.absent.append(standing)
    room.hosts.owner = None if was.owner is None else by_number[was.owner]
    room.hosts.host = None if was.host is None else by_number.get(was.host)
    room.hosts.owner_left_at, room.saver.kept = now - age, was
    if was.tournament:
        room.programme.take_up(was.tournament, now)
    room.programme.gathering_until = now + limits.REGATHER_SECONDS
    room.settle(now, lasting=False)
    return room
