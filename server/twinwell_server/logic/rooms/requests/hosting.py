"""What a host decides: the options, teams and handicaps, when to start, and who hosts next."""

from functools import partial
from operator import attrgetter

from twinwell_engine import Handicap
from twinwell_protocol import messages as m
from twinwell_protocol.counting import counted
from twinwell_protocol.words import changes_in_words

from ....errors import RefusalError, refusing
from ..members.member import Member
from ..options import check_options, wipes_the_tally
from ..room import Room

_FIXED_BY_A_TOURNAMENT = attrgetter("tournament", "first_to", "win_by", "rounds", "seeding")


def configure(room: Room, host: Member, request: m.Configure, now: float) -> None:
    old, options, room_pass = room.roster.options, request.options, request.password
    check_options(options)
    if room.schedule.under_way and _FIXED_BY_A_TOURNAMENT(old) != _FIXED_BY_A_TOURNAMENT(options):
        raise RefusalError("tournament", "end the tournament before you change its format")
    relocks = room_pass is not None and not room.door.opens_to(room_pass)
    if relocks or options.unlisted != old.unlisted:
        room.hosts.check_is_owner(host, "change who can find it or come in")
    clears = wipes_the_tally(old, options) or old.format != options.format
    if clears and any(each.wins for each in room.roster.everyone()):
        room.hosts.check_is_owner(host, "make a change that clears the score")
    if relocks:
        room.lock(room_pass or "", now)
    room.confirm_password(host.person, room_pass or "")
    if changed := changes_in_words(old, options):
        room.roster.change_options(options)
        _change_terms(room, f"The host changed the rules: {changed}", now)
    _confirm(room, host, request, now)


def set_team(room: Room, asker: Member, request: m.SetTeam, now: float) -> None:
    member = room.roster.find(request.member)
    if room.roster.options.teams and request.team != member.team:
        room.roster.change_team(member, request.team)
        _change_terms(room, f"{member.person.name} changed teams", now)
    _confirm(room, asker, request, now)


def set_handicap(room: Room, host: Member, request: m.SetHandicap, now: float) -> None:
    member = room.roster.find(request.member)
    with refusing("rules"):
        handicap = Handicap(request.attack_percent, request.garbage_rows)
    if handicap != member.handicap:
        member.handicap = handicap
        words = f"{handicap.attack_percent}% attack and {counted(handicap.garbage_rows, 'row')}"
        _change_terms(room, f"{member.person.name}'s handicap is now {words} of garbage", now)
    _confirm(room, host, request, now)


def start(room: Room, host: Member, request: m.Start, now: float) -> None:
    room.schedule.start_without_stragglers(host, now)
    room.settle(now)


def hand_over(room: Room, host: Member, request: m.HandOver, now: float) -> None:
    room.hosts.hand_over(room.roster.find(request.member), now)
    room.announce_host()
    room.settle(now)


def replace_results_link(
    room: Room, owner: Member, request: m.ReplaceResultsLink, now: float
) -> None:
    if not room.scope:
        raise RefusalError(
            "public", "this room shares the server's link, which its operator replaces"
        )
    room.replace_results_key(now)
    _confirm(room, owner, request, now)


def _change_terms(room: Room, news: str, now: float) -> None:
    """Everyone must ready again for the new terms, so calls get their whole time again too."""
    room.terms += 1
    for member in room.roster:
        member.ready_since = None
    if organiser := room.schedule.under_way:
        organiser.give_time(now)
    room.news.say(news)


def _confirm(room: Room, asker: Member, request: m.Message, now: float) -> None:
    room.settle(now)
    room.saver.then(partial(asker.person.send, m.Granted(m.kind_of(request))))
