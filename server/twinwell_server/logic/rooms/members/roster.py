"""A room's members, present and absent, with the seats, the teams and the tally of wins."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from twinwell_engine import Handicap
from twinwell_protocol.limits import MAX_ENTRANTS, MIN_SEATS
from twinwell_protocol.matches import takes_the_match
from twinwell_protocol.messages import LastRound, Role, RoomOptions

from ....errors import RefusalError
from ....limits import MAX_ABSENT
from ...people.person import Person
from ..options import check_options, wipes_the_tally
from .handicaps import adjusted
from .member import Member

_SHOWN_OF_A_MATCH = 8


class Roster:
    def __init__(self, options: RoomOptions) -> None:
        self.options, self.rules = options, check_options(options)
        self.present: dict[int, Member] = {}  # by person's id, in the order of the queue
        self.absent: list[Member] = []  # in the order of their leaving
        self.last_lineup: list[int] = []  # the numbers of those who played the last round
        self.match_over = False  # the final tally stays on show until the next round starts
        self.last_match: list[tuple[str, int]] = []  # shown until the next match is over
        self.last_round: LastRound | None = None
        self.match_id = self.match_rounds = 0  # of a first to N, from its first result
        self.is_adjourned = False  # since an earlier evening, so it keeps no newcomer waiting

    def __iter__(self) -> Iterator[Member]:
        return iter(self.present.values())

    @property
    def seats(self) -> int:
        if self.options.tournament:
            return MAX_ENTRANTS
        return MIN_SEATS if self.options.winner_stays else self.options.seats

    @property
    def seated(self) -> list[Member]:
        return [each for each in self if each.role is Role.SEATED]

    @property
    def hopefuls(self) -> list[Member]:
        """Those who want to play, in the order of their claim to a seat."""
        return self.seated + [each for each in self if each.role is Role.QUEUED]

    @property
    def has_match_on(self) -> bool:
        return bool(self.match_rounds) and not self.match_over

    @property
    def contenders(self) -> list[Member]:
        """Whom the next round of a first to N waits for. None, if too few are left to play it."""
        if not self.has_match_on or self.is_adjourned:
            return []
        awaited = [x for x in self.absent if x.awaited_until and x.admitted and not x.person.bot]
        left = [each for each in self.seated + awaited if each.number in self.last_lineup]
        return left if can_play(left) else []

    @property
    def is_kept_waiting(self) -> bool:
        """Whether someone seated is holding up the rest. Only a person may hurry a person."""
        stragglers = [each for each in self.contenders or self.seated if not each.ready]
        if any(each.ready and not each.person.bot for each in self):
            return bool(stragglers)
        return bool(stragglers) and all(each.person.bot for each in stragglers)

    @property
    def was_made_by_a_person(self) -> bool:
        first = min(self.everyone(), key=lambda each: each.number, default=None)
        return first is not None and not first.person.bot

    def everyone(self) -> list[Member]:
        return [*self, *self.absent]

    def find(self, person_id: int, or_absent: bool = False) -> Member:
        gone = (member for member in self.absent if member.person.id == person_id)
        member = self.present.get(person_id) or (next(gone, None) if or_absent else None)
        if member is None:
            raise RefusalError("member", "they are no longer in this room")
        return member

    def left_by(self, person: Person) -> Member | None:
        """Two who share a computer share an owner, so the name or the ticket must match too."""
        theirs = [each for each in self.absent if each.person.owner == person.owner]
        by_ticket = (each for each in theirs if each.person.ticket == person.ticket)
        by_name = (each for each in theirs if each.person.is_same_player(person))
        return next(by_ticket, None) or next(by_name, None)

    def namesakes(self, member: Member) -> list[Member]:
        """This member, and those that the same player left under other names."""
        owners = member.person.owners
        return [member, *(each for each in self.absent if each.person.owner in owners)]

    def new_member(self, person: Person) -> Member:
        return Member(1 + max((each.number for each in self.everyone()), default=0), person)

    def enter(self, person: Person, member: Member | None) -> Member:
        """`member` is the one that they left here before, if any."""
        if member:
            self.absent.remove(member)
            member.person, member.admitted, member.awaited_until = person, True, None
        else:
            member = self.new_member(person)
            member.muted = any(each.muted for each in self.namesakes(member))
        self.present[person.id] = member
        return member

    def depart(self, person: Person) -> None:
        member = self.present.pop(person.id)
        member.ready_since = member.watching = member.round = None
        self.absent.append(member)

    def forget_the_longest_gone(self, but: Collection[int]) -> None:
        """Once MAX_ABSENT are kept, drop the one who left first, sparing the numbers in `but`."""
        if len(self.absent) >= MAX_ABSENT:
            self.absent.remove(next(each for each in self.absent if each.number not in but))

    def send_to_back(self, member: Member, role: Role) -> None:
        self.present[member.person.id] = self.present.pop(member.person.id)
        member.role, member.ready_since = role, None

    def change_options(self, new: RoomOptions) -> None:
        self.rules = check_options(new)
        old, self.options = self.options, new
        if wipes_the_tally(old, new):
            self.new_match()
        if old.auto_handicap and not new.auto_handicap:
            for member in self.everyone():
                member.handicap = Handicap()

    def new_match(self) -> None:
        self.match_over, self.match_id, self.match_rounds = False, 0, 0
        for member in self.everyone():
            member.wins, member.played = 0, False

    def change_team(self, member: Member, team: int) -> None:
        """In a match, the score stays with the team that they leave, if anyone is left on it."""
        leaves_mates = self._score_of_mates(member) is not None
        member.team = team
        if leaves_mates:
            member.wins = self._score_of_mates(member) or 0

    def _score_of_mates(self, member: Member) -> int | None:
        mates = (
            x for x in self.everyone() if x.played and x.side == member.side and x is not member
        )
        return max((each.wins for each in mates), default=None) if self.has_match_on else None

    def begin_round(self, lineup: list[Member]) -> None:
        # A challenger does not inherit the score of a match that someone walked out of.
        stayed = [each for each in lineup if each.played or each.number in self.last_lineup]
        goes_on = can_play(stayed) and (stayed == lineup or not self.is_adjourned)
        if self.match_over or (self.options.first_to and not goes_on):
            self.new_match()
        self.is_adjourned = False
        self.last_lineup = sorted(member.number for member in lineup)
        for member in lineup:
            if not member.played:
                member.wins = self._score_of_mates(member) or member.wins
            member.played = True

    def adjust_handicaps(self, places: Mapping[int, int]) -> None:
        if self.options.auto_handicap:
            last_place = max(places.values())
            for member in (self.present[who] for who in places if who in self.present):
                place = places[member.person.id]
                member.handicap = adjusted(member.handicap, place, last_place)

    def score(self, places: Mapping[int, int], winners: Sequence[int]) -> None:
        """`places` and `winners` go by the ids of people."""
        present = {who: self.present[who] for who in places if who in self.present}
        first_to, win_by = self.options.first_to, self.options.win_by
        for member in (present[who] for who in winners if who in present):
            member.wins += 1
            rivals = [each for each in self.everyone() if each.side != member.side]
            # One who has left need only be passed, not led by `win_by`.
            if all(member.wins > each.wins for each in rivals):
                playing = (each.wins for each in rivals if each.number in self.last_lineup)
                self.match_over |= takes_the_match(member.wins, playing, first_to, win_by)
        if self.match_over:
            self.note_match((each.person.name, each.wins) for each in present.values())
        if self.options.winner_stays and (self.match_over or not self.options.first_to):
            for who, member in present.items():
                if places[who] > 1 and member.role is Role.SEATED:
                    self.send_to_back(member, Role.QUEUED)

    def is_in_a_match(self, member: Member) -> bool:
        """Whether they are playing in a first to N that has begun and is not over."""
        is_on = self.options.first_to and not self.match_over and any(each.wins for each in self)
        return bool(is_on) and member.number in self.last_lineup and member.role is Role.SEATED

    def wins_of(self, people: Iterable[int]) -> list[int]:
        return [self.present[who].wins if who in self.present else 0 for who in people]

    def note_match(self, wins: Iterable[tuple[str, int]]) -> None:
        self.last_match = sorted(wins, key=lambda each: -each[1])[:_SHOWN_OF_A_MATCH]

    def lineup_of_the_ready(self, starter: Member | None = None) -> list[Member]:
        """Empty if they cannot make a round. A `starter` who is seated counts as ready."""
        host = starter if starter in self.seated else None
        ready = [each for each in self.hopefuls if each.ready or each is host]
        pair = [each for each in self.everyone() if each.played]
        if self.contenders and len(pair) == MIN_SEATS and all(each in ready for each in pair):
            return pair  # whoever arrives during a duel waits for the next match
        if not can_play([each for each in ready if each.played]):  # so it would be another match
            ready = [x for x in ready if x.runs_on_at is None or x.person.bot or x is host]
        return ready[: self.seats] if can_play(ready[: self.seats]) else []

    def seat(self, players: list[Member]) -> None:
        """Seat these players. Stragglers go to the back of the queue if their seats are needed."""
        stragglers = [member for member in self.seated if member not in players]
        for member in players:
            member.role = Role.SEATED
        for member in stragglers[self.seats - len(players) :]:
            self.send_to_back(member, Role.QUEUED)

    def arrange(self) -> None:
        """Restore what must always hold: seats filled, and teams given out."""
        hopefuls = self.hopefuls
        if self.has_match_on:  # one of its players who comes back has their seat again
            hopefuls.sort(key=lambda each: each.number not in self.last_lineup)
        for place, member in enumerate(hopefuls):
            member.role = Role.SEATED if place < self.seats else Role.QUEUED
        for member in self:
            if not self.options.teams:
                member.team = 0
            elif not member.team and member.role is not Role.WATCHING:
                sizes = Counter(other.team for other in hopefuls)
                member.team = 1 if sizes[1] <= sizes[2] else 2


def can_play(players: list[Member]) -> bool:
    """Whether they make at least two sides."""
    return len({member.side for member in players}) >= MIN_SEATS
