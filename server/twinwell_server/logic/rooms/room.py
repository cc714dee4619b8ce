"""A room: its people's comings and goings, and following up on every change."""

import itertools
import logging
import math
from functools import partial

from twinwell_engine import PRESETS
from twinwell_protocol import messages as m
from twinwell_protocol.limits import DEFAULT_ROOM
from twinwell_protocol.room_password import from_pass
from twinwell_protocol.text import name_key

from ... import limits
from ..people.directory import Directory
from ..people.names import goes_by
from ..people.person import Person
from ..ports import Services
from ..records import new_results_key
from ..stored import StoredRoom, scope_of
from .members import tonight
from .members.door import Door
from .members.duplicates import merge_duplicates
from .members.hosts import Hosts
from .members.member import Member, restored_member
from .members.news import News
from .members.roster import Roster
from .play.room_rounds import RoomRounds
from .play.schedule import Schedule
from .saver import Saver

log = logging.getLogger(__name__)

_LISTED_NAMES = 3


class Room:
    def __init__(self, name: str, options: m.RoomOptions, shared: Services) -> None:
        self.roster = Roster(options)
        self.id = shared.random.randrange(1, 2**53)
        self.name, self.key = name, name_key(name)
        self.is_default = self.key == DEFAULT_ROOM
        self.hosts = Hosts(self.roster, public=self.is_default)
        self.door = Door()
        self.news = News(self.roster)
        self.rounds = RoomRounds(name, self.roster, shared)
        self.schedule = Schedule(self.roster, self.hosts, self.rounds, self.news, shared)
        self.saver = Saver(shared.archive, self.stored, self.news.say)
        self.listing: m.Listing | None = None  # None while unlisted
        self.terms = 0  # rises with each change that clears the ready marks
        self.expires_at = math.inf  # while it is empty
        self.reserved_until = -math.inf  # after a restart, no stranger replaces it before this
        self.inherited_tournament = 0  # the id of a tournament that ended under an earlier owner
        self.expects_people_back = True  # whether a restart should wait for those present
        self._results_key = ""  # of its own pages, from when it is first private
        self._last_left_at = math.inf
        self._shared = shared

    @property
    def scope(self) -> int:
        return scope_of(self.id, self.door.locked, self.roster.options)

    @property
    def has_results(self) -> bool:
        return bool(self.roster.last_lineup or self.roster.last_match or self.schedule.organiser)

    @property
    def is_worth_keeping(self) -> bool:
        return not self.is_bots_only and (self.has_results or self.door.guarded)

    @property
    def is_bots_only(self) -> bool:
        """Bots made it, and no person has done more than watch."""
        sat_down = self.hosts.owner or any(each.may_host for each in self.roster.everyone())
        return not (sat_down or self.roster.was_made_by_a_person)

    @property
    def is_unclaimed(self) -> bool:
        """Only spectators have been here, so the first player may still choose its options."""
        untouched = self.roster.options == m.RoomOptions() and not self.door.guarded
        return (
            untouched and not self.has_results and not self.hosts.owner and not self.roster.hopefuls
        )

    def join(self, person: Person, request: m.Join, now: float) -> None:
        self.news.announce(person, "joined")
        if (organiser := self.schedule.under_way) and not self.roster.present:
            organiser.give_time(now)  # no time passes in an empty room
        if not self.roster.present and now - self._last_left_at > limits.EVENING_GAP_SECONDS:
            self.roster.is_adjourned = self.roster.has_match_on
        tonight.forget_if_over(self.roster, self._shared.archive.date())
        member = self.roster.enter(person, self.roster.left_by(person) or self._left_by_bot(person))
        member.role = m.Role.WATCHING if request.watch else m.Role.QUEUED
        member.team = request.team or member.team
        self._arrange(now)
        self.confirm_password(person, request.password)
        self.saver.then(partial(self._greet, member))
        self.settle(now)
        log.info("%s joined room %s", person.name, self.name)

    def keep_place_for(self, person: Person) -> Member:
        """Add them as an absent member, who needs no password."""
        self._trim_absent()
        self.roster.absent.append(member := self.roster.new_member(person))
        return member

    def merge_duplicates(self, player: Person) -> None:
        merge_duplicates(player, self.roster, self.hosts, self.schedule.entered)

    def lock(self, room_pass: str, now: float) -> None:
        """With no pass, unlock. A new password keeps out those who have left."""
        self.door.password = from_pass(room_pass)
        for member in self.roster.absent:
            is_spared = member is self.hosts.owner or member.own_bot is not None
            member.admitted &= is_spared or not room_pass
        if room_pass:
            self.replace_results_key(now)
        self.hold_news(now)

    def replace_results_key(self, now: float) -> None:
        """Whoever is shut out must not see what is played next. `settle` must follow."""
        if self._results_key:
            self._results_key = new_results_key(self._shared.random)
            self.hold_news(now)
            self.saver.then(partial(self.news.say, "This room's results have a new link"))

    def hold_news(self, now: float) -> None:
        """Tell nobody of a new password or ban until it is on the disk. `settle` must follow."""
        self.saver.hold_news(now)
        self.saver.then(lambda: self._publish(now, self.news.changed))

    def confirm_password(self, person: Person, room_pass: str) -> None:
        """Tell them that it was right, so their invitations can give it in place of the pass."""
        if room_pass and self.door.opens_to(room_pass):
            self.saver.then(partial(person.send, m.RightPassword(room_pass)))

    def void_round_of(self, member: Member) -> None:
        if member.round and member.playing and member.round.fair:
            member.round.fair = False
            self.news.say(f"{member.person.name} is taken out, so this round is not counted")

    def leave(self, person: Person, why: str, now: float) -> None:
        """`why` finishes a sentence that starts with their name."""
        followed = self.roster.present[person.id].round
        self._trim_absent()
        self.roster.depart(person)
        self._last_left_at = now
        self.news.announce(person, why)
        self.news.start_afresh(person)
        if followed:
            followed.stop_sending(person)
            followed.forfeit(person, why, now)
        self.merge_duplicates(person)
        self.settle(now)
        log.info("%s %s (room %s)", person.name, why, self.name)

    def lose_link(self, person: Person, now: float) -> None:
        member = self.roster.present[person.id]
        member.ready_since, member.awaited_until = None, now + self.roster.options.call_seconds
        if member.round:
            member.round.stop_sending(person)
        self.settle(now, lasting=False)

    def regain_link(self, person: Person, login: m.Login, now: float) -> None:
        member = self.roster.present[person.id]
        member.awaited_until = None
        self.show_afresh(member)
        if followed := member.round:
            # A restart reuses round numbers, so the token must match too: a restart changes it.
            knows_round = (login.resume, login.round) == (person.token, followed.header.number)
            if followed.placings is None or knows_round:
                followed.admit(person, login.have if knows_round else ())
        self.settle(now)

    def receive(self, member: Member, batch: m.Batch, now: float) -> None:
        if member.round and member.round.placings is None:
            member.round.receive(member.person, batch, now)
            if member.round.placings:
                self.settle(now)

    def tick(self, now: float) -> None:
        rounds, schedule = self.rounds, self.schedule
        if rounds.tick(now) or schedule.start_the_due(now):
            self.settle(now)
        idle = not rounds.in_play and not schedule.under_way
        if idle and self.hosts.relieve_if_idle(rounds.idle_since, now):
            self.announce_host(" after a minute of waiting")
            self.settle(now)
        may_pass_on = not (self.door.guarded or schedule.under_way)
        if may_pass_on and self.hosts.pass_on_if_abandoned(now):
            self.inherited_tournament = schedule.tournament_id
            self.settle(now)
        if self.news.changed or schedule.organiser:
            self._publish(now, self.news.view_is_due(now))
        self.news.publish_pings(now)
        self.saver.tick(now)

    def forgive_stall(self, seconds: float, now: float) -> None:
        self.hosts.put_off(seconds, now)
        self.schedule.put_off(seconds)
        for each in self.rounds.in_play.values():
            each.forgive_stall(now)

    def settle(self, now: float, lasting: bool = True) -> None:
        """Follow up on whatever has just changed. What is not `lasting` needs no saving."""
        self.schedule.conclude_the_decided(self.saver.take_snapshot, now)
        self._arrange(now)
        if self.roster.present and self.schedule.start_the_due(now):
            self._arrange(now)
            lasting = True
        if lasting:
            self.saver.save()
        self.news.changed = True
        self._publish(now, len(self.roster.present) <= limits.SMALL_ROOM)

    def announce_host(self, because: str = "") -> None:
        if self.hosts.host:
            self.news.say(f"{self.hosts.host.person.name} is now the host{because}")

    def show_afresh(self, member: Member) -> None:
        self.news.start_afresh(member.person)
        member.person.send(self.view_for(member))

    def view_for(self, member: Member) -> m.RoomView:
        organiser = self.schedule.under_way
        is_called = organiser is not None and member in organiser.awaited
        return self._view(playing=bool(self.rounds.in_play) and not is_called)

    def stored(self) -> StoredRoom:
        roster, owner, host = self.roster, self.hosts.owner, self.hosts.host
        organiser = self.schedule.organiser
        return StoredRoom(
            self.id,
            self.name,
            roster.options,
            [member.stored(self.expects_people_back) for member in roster]
            + [member.stored(present=False) for member in roster.absent],
            self.door.password,
            self.door.bans[:],
            owner.number if owner else None,
            host.number if host else None,
            roster.last_lineup,
            roster.match_over,
            organiser.tournament.ledger.copy() if organiser else None,
            roster.last_match,
            self.inherited_tournament,
            roster.match_id,
            roster.match_rounds,
            self._results_key,
            roster.last_round,
        )

    def restore(self, was: StoredRoom, age: float, people: Directory, now: float) -> None:
        """As if its members had just lost their links. `age` is the seconds since it was stored."""
        roster, hosts, by_number = self.roster, self.hosts, {}
        self.id, self.door.password, self.door.bans = was.id, was.password, was.bans[:]
        roster.last_lineup, roster.match_over = was.last_lineup, was.match_over
        roster.last_match, self.inherited_tournament = was.last_match, was.inherited_tournament
        roster.match_id, roster.match_rounds = was.match_id, was.match_rounds
        roster.last_round = was.last_round
        self._results_key, self._last_left_at = was.results_key, now - age
        in_use = age < 2 * limits.ROOM_HEARTBEAT_SECONDS
        for each in was.members:
            member = by_number[each.number] = restored_member(each, people)
            if each.present and in_use and people.expect(member.person, now):
                roster.present[member.person.id] = member
                member.awaited_until = now + roster.options.call_seconds
            else:
                roster.absent.append(member)
        hosts.owner = None if was.owner is None else by_number[was.owner]
        hosts.host = None if was.host is None else by_number.get(was.host)
        hosts.owner_left_at, self.saver.kept = now - age, was
        if was.tournament:
            self.schedule.take_up(was.tournament, now)
        self.schedule.gathering_until = now + limits.REGATHER_SECONDS
        self.settle(now, lasting=False)

    def _greet(self, member: Member) -> None:
        if self.roster.present.get(member.person.id) is member:
            self.show_afresh(member)
            if warning := self.saver.warning:
                member.person.send(m.Chat(warning))
            if not self.schedule.under_way:
                self.rounds.follow(member, self.rounds.in_play.get(None))

    def _left_by_bot(self, person: Person) -> Member | None:
        """A restarted bot has no identity, so its place in a tournament is found by its name."""
        if not person.bot or not self.schedule.under_way:
            return None
        bots = (each for each in self.roster.absent if each.person.bot and not each.own_bot)
        namesakes = (each for each in bots if goes_by(each.person.name, person.wanted_name))
        entered = [each for each in namesakes if each.number in self.schedule.entered]
        return min(entered, key=lambda each: each.person.name != person.name, default=None)

    def _trim_absent(self) -> None:
        entrants, owner = self.schedule.entered, self.hosts.owner
        self.roster.forget_the_longest_gone(but=[*entrants, owner.number] if owner else entrants)

    def _arrange(self, now: float) -> None:
        self.schedule.arrange(now)
        self.hosts.arrange(now)
        if self.scope and not self._results_key:
            self._results_key = new_results_key(self._shared.random)

    def _view(self, playing: bool) -> m.RoomView:
        roster, hosts = self.roster, self.hosts
        absent = (member for member in reversed(roster.absent) if member.admitted)
        return m.RoomView(
            self.name,
            roster.options,
            hosts.host.person.id if hosts.host else 0,
            [member.view() for member in roster],
            playing,
            self.door.locked,
            self.terms,
            hosts.owner.person.name if hosts.owner else "",
            [each.view(gone=True) for each in itertools.islice(absent, limits.SHOWN_ABSENT)],
            self.schedule.tournament_id,
            self.door.room_pass,
            roster.last_match,
            self._results_key if self.scope else self._shared.archive.records.results_key,
            [member.person.id for member in roster.contenders],
            roster.last_round,
        )

    def _publish(self, now: float, view_too: bool) -> None:
        organiser = self.schedule.organiser
        if self.saver.holds_news:
            return
        if view_too:
            called = organiser.awaited if organiser else ()
            self.news.publish(self._view(bool(self.rounds.in_play)), called, now)
            self.listing = None if self.roster.options.unlisted else self._listing()
        if organiser and self.news.named_tournament == self.schedule.tournament_id:
            self.news.publish_tournament(lambda: organiser.view(self.name), now)

    def _listing(self) -> m.Listing:
        roster = self.roster
        players = roster.hopefuls if self.schedule.under_way else roster.seated
        players = players[: roster.seats]
        return m.Listing(
            self.name,
            roster.rules.preset + ("" if roster.rules == PRESETS[roster.rules.preset] else "+"),
            len(players),
            roster.seats,
            [member.person.name for member in players[:_LISTED_NAMES]],
            len(roster.present) - len(players),
            bool(self.rounds.in_play),
            self.door.locked,
            roster.options.tournament,
        )
