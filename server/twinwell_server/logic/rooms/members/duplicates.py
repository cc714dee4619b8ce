"""Merging the members that one player left by coming in two windows, or first as a guest."""

from collections.abc import Collection

from msgspec.structs import replace

from twinwell_engine import Handicap

from ...people.person import Person
from .hosts import Hosts
from .member import Member
from .roster import Roster


def merge_duplicates(
    player: Person, roster: Roster, hosts: Hosts, entered: Collection[int]
) -> None:
    """Two that are both here, or both `entered` in its tournament, stay two."""
    theirs = [each for each in roster.everyone() if each.person.is_same_player(player)]
    for other in theirs[1:]:
        if other in roster.absent:
            if hosts.owner is other:
                hosts.owner = theirs[0]
            _fold(theirs[0], other, roster, entered)


def _fold(kept: Member, other: Member, roster: Roster, entered: Collection[int]) -> None:
    kept.admitted |= other.admitted
    kept.muted |= other.muted
    if other.number in entered and kept.number in entered:
        return
    is_only_other_in_the_match = other.played and not kept.played and kept.number not in entered
    if other.number in entered or is_only_other_in_the_match:
        kept.number, other.number = other.number, kept.number
    for each in roster.everyone():
        if each.own_bot and each.own_bot.added_by == other.number:
            each.own_bot = replace(each.own_bot, added_by=kept.number)
    if other.number in roster.last_lineup:
        roster.last_lineup = sorted({*roster.last_lineup, kept.number} - {other.number})
    kept.wins += other.wins
    kept.rounds_tonight += other.rounds_tonight
    kept.matches_tonight += other.matches_tonight
    kept.played |= other.played
    kept.handicap = other.handicap if kept.handicap == Handicap() else kept.handicap
    roster.absent.remove(other)
