"""A room: its people's comings and goings, and following up on every change."""

import itertools
import logging
from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol.limits import DEFAULT_ROOM
from twinwell_protocol.text import name_key

from ... import limits
from ..people.names import goes_by
from ..people.person import Person
from ..stored import StoredRoom
from .bulletin import Bulletin
from .door import Door
from .hosts import Hosts
from .programme import Programme
from .roster import Roster
from .runner import Runner, Services
from .saver import Saver
from .standing import Standing
from .terms import check_settings
from .uniting import unite

log = logging.getLogger(__name__)

_LISTED_NAMES = 3


class Room:
    def __init__(self, name: str, options: m.RoomOptions, shared: Services) -> None:
        self.rules = check_settings(options)
        self.id = shared.random.randrange(1, 2**53)
        self.name, self.key = name, name_key(name)
        self.is_default = self.key == DEFAULT_ROOM
        self.roster = Roster(options)
        self.hosts = Hosts(self.roster, public=self.is_default)
        self.door = Door()
        self.bulletin = Bulletin(self.roster)
        self.runner = Runner(name, self.roster, shared)
        self.programme = Programme(self.roster, self.hosts, self.runner, self.bulletin, shared)
        self.saver = Saver(shared.archive, self.stored, self.bulletin.say)
        self.listing: m.Listing | None = None  # None while unlisted
        self.terms = 0
        self.sealed = 0  # the id of a tournament that ended under an earlier owner
        self.expects_people_back = True  # should the server stop now

    @property
    def has_results(self) -> bool:
        return bool(self.roster.pair or self.roster.last_match or self.programme.contest)

    @property
    def is_worth_keeping(self) -> bool:
        return not self.is_a_scripts and (self.has_results or self.door.guarded)

    @property
    def is_a_scripts(self) -> bool:
        """Bots made it, and no person has done more than watch."""
        sat_down = self.hosts.owner or any(each.may_host for each in self.roster.everyone())
        return not (sat_down or self.roster.was_made_by_a_person)

    @property
    def is_unclaimed(self) -> bool:
        """Only spectators have been here, and asked for nothing, so it is still to be made."""
        untouched = self.roster.options == m.RoomOptions() and not self.door.guarded
        return (
            untouched and not self.has_results and not self.hosts.owner and not self.roster.hopefuls
        )

    def recognise(self, person: Person) -> Standing | None:
        """The standing that they left here."""
        return self.roster.left_by(person)

    def join(self, person: Person, request: m.Join, now: float) -> None:
        self.bulletin.announce(person, "joined")
        if (contest := self.programme.under_way) and not self.roster.standings:
            contest.give_time(now)  # no time passes in an empty room
        standing = self.roster.enter(person, self.recognise(person) or self._left_by_bot(person))
        standing.role = m.Role.WATCHING if request.watch else m.Role.QUEUED
        standing.team = request.team or standing.team
        self._arrange(now)
        self.confirm_password(person, request.password)
        self.saver.then(partial(self._greet, standing))
        self.settle(now)
        log.info("%s joined room %s", person.name, self.name)

    def keep_place_for(self, person: Person) -> Standing:
        """They will need no password."""
        self._make_way()
        self.roster.absent.append(standing := self.roster.new_standing(person))
        return standing

    def unite(self, player: Person) -> None:
        unite(player, self.roster, self.hosts, self.programme.contest)

    def lock(self, room_pass: str, now: float) -> None:
        """With no pass, unlock. A new password keeps out those who have left."""
        self.door.set_password(room_pass)
        for standing in self.roster.absent:
            is_spared = standing is self.hosts.owner or standing.own_bot is not None
            standing.admitted &= is_spared or not room_pass
        self.hold_news(now)

    def hold_news(self, now: float) -> None:
        """Of a change to its door, until that is on the disk. `settle` must follow."""
        self.saver.hold_news(now)
        self.saver.then(lambda: self._publish(now, self.bulletin.changed))

    def confirm_password(self, person: Person, room_pass: str) -> None:
        """So that their invitations can have the password itself, which is easier to say."""
        if room_pass and self.door.opens_to(room_pass):
            self.saver.then(partial(person.send, m.RightPassword(room_pass)))

    def show_bans(self, standing: Standing) -> None:
        self.saver.then(lambda: standing.person.send(self.door.list_bans()))

    def void_round_of(self, standing: Standing) -> None:
        if standing.round and standing.playing and standing.round.fair:
            standing.round.fair = False
            self.bulletin.say(f"{standing.person.name} is taken out, so this round is not counted")

    def leave(self, person: Person, why: str, now: float) -> None:
        """`why` finishes a sentence that starts with their name."""
        followed = self.roster.standings[person.id].round
        self._make_way()
        self.roster.depart(person)
        self.bulletin.announce(person, why)
        self.bulletin.start_afresh(person)
        if followed:
            followed.leave(person, why, now)
        self.unite(person)
        self.settle(now)
        log.info("%s %s (room %s)", person.name, why, self.name)

    def lose_link(self, person: Person, now: float) -> None:
        standing = self.roster.standings[person.id]
        standing.ready_since = None
        if standing.round:
            standing.round.stop_sending(person)
        self.settle(now, lasting=False)

    def regain_link(self, person: Person, login: m.Login, now: float) -> None:
        standing = self.roster.standings[person.id]
        self.bulletin.start_afresh(person)
        person.send(self.view_for(standing))
        if followed := standing.round:
            # Rounds are numbered afresh after a restart, which a client's token shows.
            knows_round = (login.resume, login.round) == (person.token, followed.header.number)
            if followed.placings is None or knows_round:
                followed.admit(person, login.have if knows_round else ())
        self.settle(now)

    def receive(self, standing: Standing, batch: m.Batch, now: float) -> None:
        if standing.round and standing.round.placings is None:
            standing.round.receive(standing.person, batch, now)
            if standing.round.placings:
                self.settle(now)

    def tick(self, now: float) -> None:
        runner, programme = self.runner, self.programme
        if runner.tick(now) or programme.start_the_due(now):
            self.settle(now)
        idle = not runner.in_play and not programme.under_way
        if idle and self.hosts.relieve_if_idle(runner.idle_since, now):
            self.announce_host(" after a minute of waiting")
            self.settle(now)
        is_loose = not (self.door.guarded or programme.under_way)
        if is_loose and self.hosts.pass_on_if_abandoned(now):
            self.sealed = programme.contest.tournament.ledger.id if programme.contest else 0
            self.settle(now)
        self._publish(now, self.bulletin.view_is_due(now))
        self.bulletin.publish_pings(now)
        self.saver.tick(now)

    def forgive_stall(self, seconds: float, now: float) -> None:
        self.hosts.put_off(seconds, now)
        self.programme.put_off(seconds)
        for each in self.runner.in_play.values():
            each.forgive_stall(now)

    def settle(self, now: float, lasting: bool = True) -> None:
        """Follow up on whatever has just changed. What is not `lasting` needs no saving."""
        self.programme.conclude_the_decided(self.saver.take_snapshot, now)
        self._arrange(now)
        if self.roster.standings and self.programme.start_the_due(now):
            self._arrange(now)
            lasting = True
        if lasting:
            self.saver.save()
        self.bulletin.changed = True
        self._publish(now, len(self.roster.standings) <= limits.SMALL_ROOM)

    def announce_host(self, because: str = "") -> None:
        if self.hosts.host:
            self.bulletin.say(f"{self.hosts.host.person.name} is now the host{because}")

    def view_for(self, standing: Standing) -> m.RoomView:
        contest = self.programme.under_way
        return self._view(
            bool(self.runner.in_play) and not (contest and standing in contest.awaited)
        )

    def stored(self) -> StoredRoom:
        roster, owner, host = self.roster, self.hosts.owner, self.hosts.host
        contest = self.programme.contest
        return StoredRoom(
            self.id,
            self.name,
            roster.options,
            [standing.stored(self.expects_people_back) for standing in roster]
            + [standing.stored(False) for standing in roster.absent],
            self.door.password,
            self.door.bans[:],
            owner.number if owner else None,
            host.number if host else None,
            roster.pair,
            roster.match_over,
            contest.tournament.ledger.copy() if contest else None,
            roster.last_match,
            self.sealed,
        )

    def _greet(self, standing: Standing) -> None:
        if self.roster.standings.get(standing.person.id) is standing:
            self.bulletin.start_afresh(standing.person)
            standing.person.send(self.view_for(standing))
            if warning := self.saver.warning:
                standing.person.send(m.Chat(warning))
            self.programme.show_a_round(standing)

    def _left_by_bot(self, person: Person) -> Standing | None:
        """A bot that was restarted has only its name to show for its place in a tournament."""
        if not person.bot or not (contest := self.programme.under_way):
            return None
        bots = (each for each in self.roster.absent if each.person.bot and not each.own_bot)
        namesakes = (each for each in bots if goes_by(each.person.name, person.wanted_name))
        entered = [each for each in namesakes if contest.entrant_of(each) is not None]
        return min(entered, key=lambda each: each.person.name != person.name, default=None)

    def _make_way(self) -> None:
        contest, owner = self.programme.contest, self.hosts.owner
        entrants = [entry.who for entry in contest.tournament.ledger.entries] if contest else []
        self.roster.forget_the_longest_gone(but=[*entrants, owner.number] if owner else entrants)

    def _arrange(self, now: float) -> None:
        self.programme.arrange(now)
        self.hosts.arrange(now)

    def _view(self, playing: bool) -> m.RoomView:
        roster, hosts, contest = self.roster, self.hosts, self.programme.contest
        absent = (standing for standing in reversed(roster.absent) if standing.admitted)
        return m.RoomView(
            self.name,
            roster.options,
            hosts.host.person.id if hosts.host else 0,
            [standing.view() for standing in roster],
            playing,
            self.door.locked,
            self.terms,
            hosts.owner.person.name if hosts.owner else "",
            [each.view(gone=True) for each in itertools.islice(absent, limits.SHOWN_ABSENT)],
            contest.tournament.ledger.id if contest else 0,
            self.door.room_pass,
            roster.last_match,
        )

    def _publish(self, now: float, view_too: bool) -> None:
        contest = self.programme.contest
        if self.saver.holds_news:
            return
        if view_too:
            called = contest.awaited if contest else ()
            self.bulletin.publish(self._view(bool(self.runner.in_play)), called, now)
            self.listing = None if self.roster.options.unlisted else self._listing()
        if contest and self.bulletin.named_tournament == contest.tournament.ledger.id:
            self.bulletin.publish_tournament(lambda: contest.view(self.name), now)

    def _listing(self) -> m.Listing:
        roster = self.roster
        players = roster.hopefuls if self.programme.under_way else roster.seated
        players = players[: roster.format.seats]
        return m.Listing(
            self.name,
            self.rules.preset + ("+" if "," in str(self.rules) else ""),
            len(players),
            roster.format.seats,
            [standing.person.name for standing in players[:_LISTED_NAMES]],
            len(roster.standings) - len(players),
            bool(self.runner.in_play),
            self.door.locked,
            roster.options.tournament,
        )
