"""What anyone in a room may ask: to chat, ready, aim or watch."""

from twinwell_protocol import checks
from twinwell_protocol import messages as m
from twinwell_protocol.messages import Role

from ....errors import RefusalError, refusing
from ..members.member import Member
from ..members.roster import can_play
from ..room import Room


def say(room: Room, member: Member, request: m.Say, now: float) -> None:
    person = member.person
    with refusing("length"):
        line = m.Chat(checks.chat_line(request.text), person.name, request.id)
    if line.id and line.id in person.lines_said:
        person.send(line)
    elif member.muted:
        raise RefusalError("muted", "the host has muted you")
    elif not person.chat_rate.take(now):
        raise RefusalError("rate", "too fast: chat allows five lines, then one a second")
    elif line.text:
        person.lines_said.append(line.id)
        room.news.tell(line)


def set_ready(room: Room, member: Member, request: m.SetReady, now: float) -> None:
    if (ready := request.ready) and member.role is Role.WATCHING:
        if not room.schedule.has_more_to_play(member):
            raise RefusalError("watching", "take a seat first")
        member.role = Role.QUEUED
    if ready and request.terms not in (None, room.terms):
        member.person.send(room.view_for(member))
        raise RefusalError("terms", "the terms have just changed; look, and ready again")
    cuts_the_wait = ready and member.ready and now < (member.runs_on_at or now)
    member.runs_on_at = now if cuts_the_wait else None
    if ready != member.ready and not member.playing:
        member.ready_since = now if ready else None
        seated = room.roster.seated
        if len(seated) > 1 and all(other.ready for other in seated) and not can_play(seated):
            room.news.say("Everyone is on one team: someone must change sides")
    room.settle(now, lasting=False)


def set_watching(room: Room, member: Member, request: m.SetWatching, now: float) -> None:
    if request.watch != (member.role is Role.WATCHING):
        room.roster.send_to_back(member, Role.WATCHING if request.watch else Role.QUEUED)
    room.settle(now)


def aim(room: Room, member: Member, request: m.Aim, now: float) -> None:
    if member.round:
        member.round.aim(member.person, request)


def watch(room: Room, member: Member, request: m.Watch, now: float) -> None:
    if room.schedule.under_way and not member.playing:
        member.watching = request.match
        room.rounds.follow(member, room.rounds.in_play.get(request.match))
