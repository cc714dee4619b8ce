"""The owner's corrections to a tournament. The whole room is told of each."""

from twinwell_protocol import messages as m
from twinwell_protocol.counting import counted

from ...errors import RefusalError, refusing
from .contest import Contest, entry_for
from .room import Room
from .standing import Standing


def rule(room: Room, asker: Standing, request: m.Ruling, now: float) -> None:
    if not (contest := room.programme.contest):
        raise RefusalError("tournament", "this room has no tournament under way")
    if contest.tournament.ledger.id == room.sealed:
        raise RefusalError("tournament", "that tournament ended before the room was yours")
    with refusing("tournament"):
        match request:
            case m.AddEntrant():
                _add(room, contest, room.roster.find(request.member), now)
            case m.Withdraw():
                _check_may_withdraw(room, contest, asker, request.entrant)
                withdraw(room, contest, request.entrant, now)
            case m.ExtendCall():
                _extend(room, contest, request, now)
            case m.EndTournament():
                contest.tournament.stop()
                room.bulletin.say("The host ended the tournament")
                contest.follow_up(now)
            case _:
                _correct(room, contest, request, now)


def withdraw(room: Room, contest: Contest, entrant: int, now: float) -> None:
    contest.tournament.withdraw(entrant)
    room.bulletin.say(f"{contest.names([entrant])[0]} is withdrawn")
    standing = contest.standing_of(entrant)
    in_play = standing.round.match if standing and standing.round and standing.playing else None
    contest.follow_up(now, touched=in_play)  # nobody wins a round by having a rival taken out


def _check_may_withdraw(room: Room, contest: Contest, asker: Standing, entrant: int) -> None:
    if entrant != contest.entrant_of(asker):
        if asker not in (room.hosts.host, room.hosts.owner):
            raise RefusalError("not_host", "only the host can withdraw someone else")
        room.hosts.check_is_owner(asker, "withdraw someone else")
    elif asker.playing:
        raise RefusalError("playing", "wait for the round to end")


def _add(room: Room, contest: Contest, standing: Standing, now: float) -> None:
    in_play = room.runner.in_play
    if (entrant := contest.entrant_of(standing)) is None:
        contest.tournament.add(entry_for(standing), in_play)
    else:
        contest.tournament.reinstate(entrant, in_play)
    if standing.role is m.Role.WATCHING:
        standing.role = m.Role.QUEUED
    room.bulletin.say(f"The host entered {standing.person.name}")
    contest.follow_up(now)


def _extend(room: Room, contest: Contest, request: m.ExtendCall, now: float) -> None:
    matches = [match for match in contest.deadlines if request.match in (None, match)]
    if not matches:
        raise ValueError("no such match is waiting for its players")
    for match in matches:
        contest.extend(match, request.seconds, now)
    whom = "every call" if request.match is None else _title(contest, request.match)
    room.bulletin.say(f"The host gave {whom} {counted(request.seconds, 'more second')}")


def _correct(
    room: Room, contest: Contest, request: m.AwardMatch | m.ReplayMatch | m.UndoResult, now: float
) -> None:
    tournament, match = contest.tournament, request.match
    title, others = _title(contest, match), tournament.ledger.scores.keys() - {match}
    if isinstance(request, m.AwardMatch):
        tournament.award(match, request.entrant)
        did = f"awarded {title} to {contest.names([request.entrant])[0]}"
    elif isinstance(request, m.ReplayMatch):
        tournament.replay(match)
        did = f"ordered {title} to be played again"
    else:
        tournament.undo(match)
        did = f"undid the last result of {title}"
    cleared = len(others - tournament.ledger.scores.keys())
    room.bulletin.say(f"The host {did}" + f"; later results cleared: {cleared}" * bool(cleared))
    contest.follow_up(now, touched=match)


def _title(contest: Contest, match: int) -> str:
    fixture = contest.tournament.fixtures.get(match)
    if fixture and contest.tournament.duels:
        return " v ".join(contest.names(fixture.entrants))
    return f"round {match + 1}"
