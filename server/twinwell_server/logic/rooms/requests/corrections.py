"""The owner's corrections to a tournament. The whole room is told of each."""

from collections.abc import Iterator
from contextlib import contextmanager

from twinwell_protocol import messages as m
from twinwell_protocol.counting import counted

from ....errors import RefusalError, refusing
from ..members.member import Member
from ..play.tournament_organiser import TournamentOrganiser, entry_for
from ..room import Room

_ResultChange = m.AwardMatch | m.ReplayMatch | m.UndoResult


@contextmanager
def _correcting(room: Room, now: float) -> Iterator[TournamentOrganiser]:
    if not (organiser := room.schedule.organiser):
        raise RefusalError("tournament", "this room has no tournament under way")
    if organiser.tournament.ledger.id == room.inherited_tournament:
        raise RefusalError("tournament", "that tournament ended before the room was yours")
    with refusing("tournament"):
        yield organiser
    room.settle(now)


def withdraw(room: Room, asker: Member, request: m.Withdraw, now: float) -> None:
    with _correcting(room, now) as organiser:
        if request.entrant != organiser.entrant_of(asker):
            if asker not in (room.hosts.host, room.hosts.owner):
                raise RefusalError("not_host", "only the host can withdraw someone else")
            room.hosts.check_is_owner(asker, "withdraw someone else")
        elif asker.playing:
            raise RefusalError("playing", "wait for the round to end")
        organiser.withdraw(request.entrant, now)


def add_entrant(room: Room, owner: Member, request: m.AddEntrant, now: float) -> None:
    with _correcting(room, now) as organiser:
        member = room.roster.find(request.member)
        if (entrant := organiser.entrant_of(member)) is None:
            organiser.tournament.add(entry_for(member), organiser.in_play)
        else:
            organiser.tournament.reinstate(entrant, organiser.in_play)
        if member.role is m.Role.WATCHING:
            member.role = m.Role.QUEUED
        room.news.say(f"The host entered {member.person.name}")
        organiser.follow_up(now)


def extend_call(room: Room, host: Member, request: m.ExtendCall, now: float) -> None:
    with _correcting(room, now) as organiser:
        matches = [match for match in organiser.deadlines if request.match in (None, match)]
        if not matches:
            raise RefusalError("tournament", "no such match is waiting for its players")
        for match in matches:
            organiser.extend(match, request.seconds, now)
        whom = "every call" if request.match is None else _title(organiser, request.match)
        room.news.say(f"The host gave {whom} {counted(request.seconds, 'more second')}")


def change_result(room: Room, owner: Member, request: _ResultChange, now: float) -> None:
    with _correcting(room, now) as organiser:
        tournament, match = organiser.tournament, request.match
        title, others = _title(organiser, match), tournament.ledger.scores.keys() - {match}
        if isinstance(request, m.AwardMatch):
            tournament.award(match, request.entrant)
            did = f"awarded {title} to {organiser.names([request.entrant])[0]}"
        elif isinstance(request, m.ReplayMatch):
            tournament.replay(match)
            did = f"ordered {title} to be played again"
        else:
            tournament.undo(match)
            did = f"undid the last result of {title}"
        if cleared := len(others - tournament.ledger.scores.keys()):
            did += f"; later results cleared: {cleared}"
        room.news.say(f"The host {did}")
        organiser.follow_up(now, touched=match)


def end(room: Room, owner: Member, request: m.EndTournament, now: float) -> None:
    with _correcting(room, now) as organiser:
        organiser.tournament.stop()
        room.news.say("The host ended the tournament")
        organiser.follow_up(now)


def _title(organiser: TournamentOrganiser, match: int) -> str:
    fixture = organiser.tournament.fixtures.get(match)
    if fixture and organiser.tournament.duels:
        return " v ".join(organiser.names(fixture.entrants))
    return f"round {match + 1}"
