"""A member as it is stored, and back."""

from twinwell_engine import Handicap

from ...people.directory import Directory
from ...stored import StoredMember
from ..members.member import Member


def stored_member(member: Member, present: bool) -> StoredMember:
    person, handicap = member.person, member.handicap
    who = member.number, person.name, person.identity, person.bot
    state = present, member.admitted, member.muted, member.role
    figures = member.team, member.wins, handicap.attack_percent, handicap.garbage_rows
    return StoredMember(*who, *state, *figures, person.stands_for, member.played, member.own_bot)


def restored_member(was: StoredMember, people: Directory) -> Member:
    person = people.stand_for(was.name, was.identity, was.bot)
    person.stands_for = was.stands_for
    figures = was.role, was.team, was.wins, Handicap(was.attack_percent, was.garbage_rows)
    return Member(was.number, person, *figures, was.admitted, was.muted, was.played, was.own_bot)
