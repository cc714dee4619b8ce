"""A room's standings: who is here and who has been, the seats, the teams and the tally."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from twinwell_engine import Handicap
from twinwell_protocol.limits import MIN_SEATS
from twinwell_protocol.messages import Role, RoomOptions

from ...errors import RefusalError
from ...limits import MAX_ABSENT
from ..formats import format_for
from ..people.person import Person
from .handicaps import adjusted
from .standing import Standing
from .terms import wipes_the_tally

_SHOWN_OF_A_MATCH = 8

Lineups = dict[int, list[Standing]]  # by table


class Roster:
    def __init__(self, options: RoomOptions) -> None:
        self.options = options
        self.format = format_for(options)
        self.standings: dict[int, Standing] = {}  # by person's id, in the order of the queue
        self.lineups: Lineups = {}
        self.absent: list[Standing] = []  # in the order of their leaving
        self.pair: list[int] = []  # the numbers of those who played the last round
        self.match_over = False  # the final tally stays on show until the next round starts
        self.last_match: list[tuple[str, int]] = []  # and here until the next match is over

    def __iter__(self) -> Iterator[Standing]:
        return iter(self.standings.values())

    @property
    def seated(self) -> list[Standing]:
        return [each for each in self if each.role is Role.SEATED]

    @property
    def hopefuls(self) -> list[Standing]:
        """Those who want to play, in the order of their claim to a seat."""
        return self.seated + [each for each in self if each.role is Role.QUEUED]

    @property
    def is_kept_waiting(self) -> bool:
        """By a seated straggler. Bots are always ready, so they wait for a person for good."""
        stragglers = [each for each in self.seated if not each.ready]
        if any(each.ready and not each.person.bot for each in self):
            return bool(stragglers)
        return bool(stragglers) and all(each.person.bot for each in stragglers)

    @property
    def was_made_by_a_person(self) -> bool:
        first = min(self.everyone(), key=lambda each: each.number, default=None)
        return first is not None and not first.person.bot

    def everyone(self) -> list[Standing]:
        return [*self, *self.absent]

    def find(self, person_id: int, or_absent: bool = False) -> Standing:
        gone = (standing for standing in self.absent if standing.person.id == person_id)
        standing = self.standings.get(person_id) or (next(gone, None) if or_absent else None)
        if standing is None:
            raise RefusalError("member", "they are no longer in this room")
        return standing

    def left_by(self, person: Person) -> Standing | None:
        """Two who share a computer share an owner, so the name or the ticket must match too."""
        theirs = [each for each in self.absent if each.person.owner == person.owner]
        by_ticket = (each for each in theirs if each.person.ticket == person.ticket)
        by_name = (each for each in theirs if each.person.is_same_player(person))
        return next(by_ticket, None) or next(by_name, None)

    def namesakes(self, standing: Standing) -> list[Standing]:
        """This standing, and those that the same player left under other names."""
        owners = standing.person.owners
        return [standing, *(each for each in self.absent if each.person.owner in owners)]

    def new_standing(self, person: Person) -> Standing:
        return Standing(1 + max((each.number for each in self.everyone()), default=0), person)

    def enter(self, person: Person, standing: Standing | None) -> Standing:
        """With the standing that they left, if they did."""
        if standing:
            self.absent.remove(standing)
            standing.person, standing.admitted = person, True
        else:
            standing = self.new_standing(person)
            standing.muted = any(each.muted for each in self.namesakes(standing))
        self.standings[person.id] = standing
        return standing

    def depart(self, person: Person) -> None:
        standing = self.standings.pop(person.id)
        standing.ready_since = standing.watching = standing.round = None
        self.absent.append(standing)

    def forget_the_longest_gone(self, but: Collection[int]) -> None:
        """If there is no room for another."""
        if len(self.absent) >= MAX_ABSENT:
            self.absent.remove(next(each for each in self.absent if each.number not in but))

    def send_to_back(self, standing: Standing, role: Role) -> None:
        self.standings[standing.person.id] = self.standings.pop(standing.person.id)
        standing.role, standing.ready_since = role, None

    def change_options(self, new: RoomOptions) -> None:
        old, self.options, self.format = self.options, new, format_for(new)
        if wipes_the_tally(old, new):
            self.new_match()
        if old.auto_handicap and not new.auto_handicap:
            for standing in self.everyone():
                standing.handicap = Handicap()

    def new_match(self) -> None:
        self.match_over = False
        for standing in self.everyone():
            standing.wins, standing.played = 0, False

    def begin_round(self, lineup: list[Standing]) -> None:
        before, self.pair = self.pair, sorted(standing.number for standing in lineup)
        # A challenger does not inherit the score of a match that someone walked out of.
        new_challenger = self.options.winner_stays and self.options.first_to and before != self.pair
        if self.match_over or new_challenger:
            self.new_match()
        for standing in lineup:
            standing.played = True

    def adjust_handicaps(self, places: Mapping[int, int]) -> None:
        if self.options.auto_handicap:
            last_place = max(places.values())
            for standing in (self.standings[who] for who in places if who in self.standings):
                place = places[standing.person.id]
                standing.handicap = adjusted(standing.handicap, place, last_place)

    def score(self, places: Mapping[int, int], winners: Sequence[int]) -> list[int]:
        """Take in a round's result, and return the tally of each who played in it."""
        present = {who: self.standings[who] for who in places if who in self.standings}
        for who, standing in present.items():
            if who in winners:
                standing.wins += 1
                self.match_over |= 0 < self.options.first_to <= standing.wins
        if self.match_over:
            self.note_match((each.person.name, each.wins) for each in present.values())
        for who in (
            self.format.record(places) if self.match_over or not self.options.first_to else ()
        ):
            if who in present and present[who].role is Role.SEATED:
                self.send_to_back(present[who], Role.QUEUED)
        return self.wins_of(places)

    def is_in_a_match(self, standing: Standing) -> bool:
        """Of a first to N that has begun and is not over."""
        is_on = self.options.first_to and not self.match_over and any(each.wins for each in self)
        return bool(is_on) and standing.number in self.pair and standing.role is Role.SEATED

    def wins_of(self, people: Iterable[int]) -> list[int]:
        return [self.standings[who].wins if who in self.standings else 0 for who in people]

    def note_match(self, wins: Iterable[tuple[str, int]]) -> None:
        self.last_match = sorted(wins, key=lambda each: -each[1])[:_SHOWN_OF_A_MATCH]

    def lineups_of_the_ready(self, starter: Standing | None = None) -> Lineups:
        host = starter if starter in self.seated else None
        named = self.format.lineups([s.person.id for s in self.hopefuls if s.ready or s is host])
        lineups = {table: [self.standings[who] for who in ids] for table, ids in named.items()}
        return {table: lineup for table, lineup in lineups.items() if can_play(lineup)}

    def seat(self, lineups: Lineups) -> None:
        """Those left out give up their seats, as far as these need them."""
        players = [standing for lineup in lineups.values() for standing in lineup]
        stragglers = [standing for standing in self.seated if standing not in players]
        for standing in players:
            standing.role = Role.SEATED
        for standing in stragglers[self.format.seats - len(players) :]:
            self.send_to_back(standing, Role.QUEUED)

    def arrange(self) -> None:
        """Restore what must always hold: seats filled, and teams given out."""
        hopefuls = self.hopefuls
        named = self.format.lineups([standing.person.id for standing in hopefuls])
        tables = {at: set(ids) for at, ids in named.items()}
        self.lineups = {at: [s for s in self if s.person.id in ids] for at, ids in tables.items()}
        seated = set().union(*self.lineups.values())
        for standing in hopefuls:
            standing.role = Role.SEATED if standing in seated else Role.QUEUED
        for standing in self:
            if not self.options.teams:
                standing.team = 0
            elif not standing.team and standing.role is not Role.WATCHING:
                sizes = Counter(other.team for other in hopefuls)
                standing.team = 1 if sizes[1] <= sizes[2] else 2


def can_play(players: list[Standing]) -> bool:
    """Whether they make at least two sides."""
    return len({-standing.team or standing.person.id for standing in players}) >= MIN_SEATS
