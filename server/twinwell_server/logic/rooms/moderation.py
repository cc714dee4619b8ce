"""Removing, banning, muting and moving to the spectators."""

from twinwell_protocol import messages as m

from ...errors import RefusalError
from ..people.person import Person
from .room import Room
from .rulings import withdraw
from .standing import Standing


def expel(room: Room, host: Standing, request: m.Kick, now: float) -> list[Person]:
    """All of a kick but the leaving, which is the lobby's. Their other windows go too."""
    named = _subject(room, host, request.member, "remove yourself; leave the room instead")
    if request.ban:
        room.hosts.check_is_owner(host, "ban someone")
        room.door.ban(named.person, request.address)
        room.hold_news(now)
        room.show_bans(host)
    spared = [each.person for each in (host, room.hosts.owner) if each]

    def goes_too(person: Person) -> bool:
        if request.ban and all(person.owner != each.owner for each in spared):
            return not person.marks.isdisjoint(named.person.identity.marks)
        return person.is_same_player(named.person) and not any(map(person.is_same_player, spared))

    expelled = [each for each in room.roster.everyone() if each is named or goes_too(each.person)]
    for standing in expelled:
        _check_may_take_out(room, host, standing)
    for standing in expelled:
        _take_out_of_play(room, standing, now)
        standing.admitted, standing.own_bot = False, None
    return [standing.person for standing in expelled]


def moderate(room: Room, host: Standing, request: m.Mute | m.Bench | m.Unban, now: float) -> None:
    match request:
        case m.Unban():
            room.door.lift(request.id)
            room.hold_news(now)
            room.show_bans(host)
        case m.Mute():
            standing = _subject(room, host, request.member, "mute yourself")
            if standing.muted != request.muted:
                for each in room.roster.namesakes(standing):
                    each.muted = request.muted
                did = "muted" if request.muted else "unmuted"
                room.bulletin.announce(standing.person, f"was {did} by the host")
        case m.Bench():
            room.roster.find(request.member)
            standing = _subject(room, host, request.member, "move yourself; watch instead")
            _check_may_take_out(room, host, standing)
            _take_out_of_play(room, standing, now)
            if standing.round:
                standing.round.forfeit(standing.person, "was moved by the host", now)
            room.roster.send_to_back(standing, m.Role.WATCHING)
            room.bulletin.announce(standing.person, "was moved to the spectators")


def _subject(room: Room, host: Standing, member: int, to_oneself: str) -> Standing:
    standing = room.roster.find(member, or_absent=True)
    if standing is host:
        raise RefusalError("member", f"you cannot {to_oneself}")
    if standing is room.hosts.owner:
        raise RefusalError("owner", f"the room is {standing.person.name}'s; you only stand in")
    return standing


def _check_may_take_out(room: Room, host: Standing, standing: Standing) -> None:
    is_entered = room.programme.has_more_to_play(standing)
    if standing.playing or is_entered or room.roster.is_in_a_match(standing):
        room.hosts.check_is_owner(host, "take someone out of a round, a match or a tournament")


def _take_out_of_play(room: Room, standing: Standing, now: float) -> None:
    contest = room.programme.under_way
    entrant = contest.entrant_of(standing) if contest else None
    if contest and entrant is not None and entrant in contest.tournament.remaining:
        withdraw(room, contest, entrant, now)
    room.void_round_of(standing)
