"""Removing, banning, muting and moving to the spectators."""

from twinwell_protocol import messages as m

from ....errors import RefusalError
from ...people.person import Person
from ..lobby import Lobby
from ..members.member import Member
from ..room import Room


def kick(lobby: Lobby, room: Room, host: Member, request: m.Kick, now: float) -> None:
    done = "banned" if request.ban else "removed"
    reason = f"you were {done} from {room.name} by {host.person.name}"
    expelled = _expel(room, host, request, now)
    for kicked in expelled:
        if lobby.room_of.get(kicked) is room:
            lobby.forget(kicked, f"was {done} by the host", now)
            lobby.turn_out(kicked, room, reason)
    if (request.ban or room.door.locked) and not all(each.bot for each in expelled):
        room.replace_results_key(now)
    room.settle(now)


def release_room(lobby: Lobby, name: str, now: float) -> None:
    """For the server's operator."""
    if not (room := lobby.find(name)):
        raise RefusalError("no_room", f"there is no room called {name!r}")
    with lobby.guarding(room):
        room.door.bans, room.hosts.owner = [], None
        room.lock("", now)
        room.news.say("The server's operator has cleared this room's owner, password and bans")
        room.settle(now)


def _expel(room: Room, host: Member, request: m.Kick, now: float) -> list[Person]:
    """Returns who must leave for a kick: the one named, and their other windows."""
    named = _subject(room, host, request.member, "remove yourself; leave the room instead")
    if request.ban:
        room.hosts.check_is_owner(host, "ban someone")
        room.door.ban(named.person, request.address)
        room.hold_news(now)
        list_bans(room, host, request, now)
    spared = [each.person for each in (host, room.hosts.owner) if each]

    def goes_too(person: Person) -> bool:
        if request.ban and all(person.owner != each.owner for each in spared):
            return not person.marks.isdisjoint(named.person.identity.marks)
        return person.is_same_player(named.person) and not any(map(person.is_same_player, spared))

    expelled = [each for each in room.roster.everyone() if each is named or goes_too(each.person)]
    for member in expelled:
        _check_may_take_out(room, host, member)
    for member in expelled:
        _take_out_of_play(room, member, now)
        member.admitted, member.own_bot = False, None
    return [member.person for member in expelled]


def list_bans(room: Room, host: Member, request: m.Message, now: float) -> None:
    room.saver.then(lambda: host.person.send(room.door.list_bans()))


def unban(room: Room, host: Member, request: m.Unban, now: float) -> None:
    room.door.lift(request.id)
    room.hold_news(now)
    list_bans(room, host, request, now)
    room.settle(now)


def mute(room: Room, host: Member, request: m.Mute, now: float) -> None:
    member = _subject(room, host, request.member, "mute yourself")
    if member.muted != request.muted:
        for each in room.roster.namesakes(member):
            each.muted = request.muted
        did = "muted" if request.muted else "unmuted"
        room.news.announce(member.person, f"was {did} by the host")
    room.settle(now)


def bench(room: Room, host: Member, request: m.Bench, now: float) -> None:
    room.roster.find(request.member)  # refuses one who has left
    member = _subject(room, host, request.member, "move yourself; watch instead")
    _check_may_take_out(room, host, member)
    _take_out_of_play(room, member, now)
    if member.round:
        member.round.forfeit(member.person, "was moved by the host", now)
    room.roster.send_to_back(member, m.Role.WATCHING)
    room.news.announce(member.person, "was moved to the spectators")
    room.settle(now)


def _subject(room: Room, host: Member, person_id: int, to_oneself: str) -> Member:
    member = room.roster.find(person_id, or_absent=True)
    if member is host:
        raise RefusalError("member", f"you cannot {to_oneself}")
    if member is room.hosts.owner:
        raise RefusalError("owner", f"the room is {member.person.name}'s; you only stand in")
    return member


def _check_may_take_out(room: Room, host: Member, member: Member) -> None:
    is_entered = room.schedule.has_more_to_play(member)
    if member.playing or is_entered or room.roster.is_in_a_match(member):
        room.hosts.check_is_owner(host, "take someone out of a round, a match or a tournament")


def _take_out_of_play(room: Room, member: Member, now: float) -> None:
    organiser = room.schedule.under_way
    entrant = organiser.entrant_of(member) if organiser else None
    if organiser and entrant is not None and entrant in organiser.tournament.remaining:
        organiser.withdraw(entrant, now)
    room.void_round_of(member)
