"""When a guest turns out to be a player whom the room knows, their two standings become one."""

from twinwell_engine import Handicap

from ..people.person import Person
from .room import Room
from .standing import Standing


def unite(room: Room, player: Person) -> None:
    """Two that are both here, or both entered in its tournament, stay two."""
    kept, *others = [each for each in room.roster.everyone() if each.person.is_same_player(player)]
    for other in others:
        if other in room.roster.absent:
            _fold(room, kept, other)


def _fold(room: Room, kept: Standing, other: Standing) -> None:
    roster, contest = room.roster, room.programme.contest
    if room.hosts.owner is other:
        room.hosts.owner = kept
    kept.admitted |= other.admitted
    kept.muted |= other.muted
    if contest and contest.entrant_of(other) is not None:
        if contest.entrant_of(kept) is not None:
            return
        kept.number, other.number = other.number, kept.number
    roster.pair = sorted({kept.number if each == other.number else each for each in roster.pair})
    kept.wins += other.wins
    kept.handicap = other.handicap if kept.handicap == Handicap() else kept.handicap
    roster.absent.remove(other)
