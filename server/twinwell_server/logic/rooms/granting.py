"""Carrying out a request that has been authorised, unless its content rules it out."""

from functools import partial

from twinwell_engine import Handicap
from twinwell_protocol import checks
from twinwell_protocol import messages as m
from twinwell_protocol.counting import counted
from twinwell_protocol.messages import Role
from twinwell_protocol.words import changes_in_words

from ...errors import RefusalError, refusing
from .moderation import moderate
from .room import Room
from .roster import can_play
from .rulings import rule
from .standing import Standing
from .terms import check_settings, check_tournament_is_untouched, wipes_the_tally


def grant(room: Room, standing: Standing, request: m.RoomRequest, now: float) -> None:
    if room.hosts.note_activity(standing, now):
        room.announce_host(" again")
        room.settle(now)
    match request:
        case m.Say():
            _say(room, standing, request, now)
        case m.Aim():
            if standing.round:
                standing.round.aim(standing.person, request)
        case m.Watch():
            if room.programme.under_way and not standing.playing:
                standing.watching = match = request.match
                room.runner.follow(
                    standing, None if match is None else room.runner.in_play.get(match)
                )
        case m.AskBans():
            room.show_bans(standing)
        case m.SetReady():
            _set_ready(room, standing, request, now)
            room.settle(now, lasting=False)
        case _:
            _change(room, standing, request, now)
            room.settle(now)
            if isinstance(request, m.Configure | m.SetTeam | m.SetHandicap):
                room.saver.then(partial(standing.person.send, m.Granted(m.kind_of(request))))


def _configure(room: Room, host: Standing, request: m.Configure, now: float) -> None:
    old, options, room_pass = room.roster.options, request.options, request.password
    rules = check_settings(options)
    if room.programme.under_way:
        check_tournament_is_untouched(old, options)
    relocks = room_pass is not None and not room.door.opens_to(room_pass)
    if relocks or options.unlisted != old.unlisted:
        room.hosts.check_is_owner(host, "change who can find it or come in")
    clears = wipes_the_tally(old, options) or old.format != options.format
    if clears and any(each.wins for each in room.roster.everyone()):
        room.hosts.check_is_owner(host, "make a change that clears the score")
    room.rules = rules
    if relocks:
        room.lock(room_pass or "", now)
    room.confirm_password(host.person, room_pass or "")
    if changed := changes_in_words(old, options):
        room.roster.change_options(options)
        _change_terms(room, f"The host changed the rules: {changed}", now)


def _change(room: Room, standing: Standing, request: m.RoomRequest, now: float) -> None:
    roster = room.roster
    match request:
        case m.SetWatching() if request.watch != (standing.role is Role.WATCHING):
            roster.send_to_back(standing, Role.WATCHING if request.watch else Role.QUEUED)
        case m.SetTeam():
            _set_team(room, roster.find(request.member), request.team, now)
        case m.SetHandicap():
            _set_handicap(room, roster.find(request.member), request, now)
        case m.Configure():
            _configure(room, standing, request, now)
        case m.Start():
            room.programme.start_without_stragglers(standing, now)
        case m.HandOver():
            room.hosts.hand_over(roster.find(request.member), now)
            room.announce_host()
        case m.Mute() | m.Bench() | m.Unban():
            moderate(room, standing, request, now)
        case _ if isinstance(request, m.Ruling):
            rule(room, standing, request, now)


def _say(room: Room, standing: Standing, request: m.Say, now: float) -> None:
    person = standing.person
    with refusing("length"):
        line = m.Chat(checks.chat_line(request.text), person.name, request.id)
    if line.id and line.id in person.lines_said:
        person.send(line)
    elif standing.muted:
        raise RefusalError("muted", "the host has muted you")
    elif not person.chat_rate.take(now):
        raise RefusalError("rate", "too fast: chat allows five lines, then one a second")
    elif line.text:
        person.lines_said.append(line.id)
        room.bulletin.tell(line)


def _set_ready(room: Room, standing: Standing, request: m.SetReady, now: float) -> None:
    if (ready := request.ready) and standing.role is Role.WATCHING:
        if not room.programme.has_more_to_play(standing):
            raise RefusalError("watching", "take a seat first")
        standing.role = Role.QUEUED
    if ready and request.terms not in (None, room.terms):
        standing.person.send(room.view_for(standing))
        raise RefusalError("terms", "the terms have just changed; look, and ready again")
    if ready != standing.ready and not standing.playing:
        standing.ready_since = now if ready else None
        seated = room.roster.seated
        if len(seated) > 1 and all(other.ready for other in seated) and not can_play(seated):
            room.bulletin.say("Everyone is on one team: someone must change sides")


def _set_team(room: Room, standing: Standing, team: int, now: float) -> None:
    if room.roster.options.teams and team != standing.team:
        standing.team = team
        _change_terms(room, f"{standing.person.name} changed teams", now)


def _set_handicap(room: Room, standing: Standing, request: m.SetHandicap, now: float) -> None:
    with refusing("rules"):
        handicap = Handicap(request.attack_percent, request.garbage_rows)
    if handicap != standing.handicap:
        standing.handicap = handicap
        _change_terms(
            room,
            f"{standing.person.name}'s handicap is now {handicap.attack_percent}% attack"
            f" and {counted(handicap.garbage_rows, 'row')} of garbage",
            now,
        )


def _change_terms(room: Room, news: str, now: float) -> None:
    """Nobody is held to terms that they were not ready for, nor made a no-show by the change."""
    room.terms += 1
    for standing in room.roster:
        standing.ready_since = None
    if contest := room.programme.under_way:
        contest.give_time(now)
    room.bulletin.say(news)
