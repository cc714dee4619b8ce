"""Removing, banning, muting and moving to the spectators."""

from twinwell_protocol import messages as m

from ...errors import RefusalError
from .room import Room
from .rulings import withdraw
from .standing import Standing


def expel(room: Room, host: Standing, request: m.Kick, now: float) -> Standing:
    """All of a kick but the leaving, which is the lobby's to carry out."""
    standing = _subject(room, host, request.member, "remove yourself; leave the room instead")
    if request.ban:
        room.hosts.check_is_owner(host, "ban someone")
        room.door.ban(standing.person, request.address)
        room.hold_news(now)
        room.show_bans(host)
    _take_out_of_play(room, host, standing, now)
    standing.admitted = False
    return standing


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
            _take_out_of_play(room, host, standing, now)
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


def _take_out_of_play(room: Room, host: Standing, standing: Standing, now: float) -> None:
    contest = room.programme.under_way
    entrant = contest.entrant_of(standing) if contest else None
    has_matches_left = contest is not None and entrant in contest.tournament.remaining
    if standing.playing or has_matches_left or room.roster.is_in_a_match(standing):
        room.hosts.check_is_owner(host, "take someone out of a round, a match or a tournament")
    if contest and entrant is not None and has_matches_left:
        withdraw(room, contest, entrant, now)
    room.void_round_of(standing)
