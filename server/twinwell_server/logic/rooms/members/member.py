"""What a room holds about one of its people, whether they are there or not."""

from dataclasses import dataclass, field

from twinwell_engine import Handicap
from twinwell_protocol.messages import MemberView, Role
from twinwell_protocol.rounds import Player, side_of

from ....limits import HEARD_SECONDS
from ...people.directory import Directory
from ...people.person import Person
from ...rounds.round import Round
from ...stored import OwnBot, StoredMember


@dataclass(eq=False, slots=True)
class Member:
    number: int  # in the order of first arrival; unlike a person's id, it outlasts a login
    person: Person  # kept after they leave, to recognise them by
    role: Role = Role.QUEUED
    team: int = 0
    wins: int = 0
    handicap: Handicap = field(default_factory=Handicap)
    admitted: bool = True  # they need no password
    muted: bool = False
    played: bool = False  # since the tally began
    own_bot: OwnBot | None = None  # if the server runs it
    rounds_tonight: int = 0
    matches_tonight: int = 0
    ready_since: float | None = None
    free_at: float = 0.0  # no round of theirs starts before this, so they can read a result
    runs_on_at: float | None = None  # while it is their match that has readied them, not they
    awaited_until: float | None = None  # by their match, while they have lost their link
    watching: int | None = None  # the match that they chose
    round: Round | None = None  # the one they are sent; kept once over, in case they missed it

    @property
    def ready(self) -> bool:
        return self.ready_since is not None

    @property
    def may_host(self) -> bool:
        return self.role is not Role.WATCHING and not self.person.bot

    @property
    def playing(self) -> bool:
        return self.round is not None and self.round.is_playing(self.person)

    @property
    def side(self) -> int:
        return side_of(self.team, self.number)

    def may_start(self, now: float) -> bool:
        if not self.ready or now < self.free_at:
            return False
        # A dead link is not closed for a while, and they would forfeit the round.
        is_heard = now - self.person.heard_at <= HEARD_SECONDS
        return self.runs_on_at is None or (now >= self.runs_on_at and is_heard)

    def stop_running_on(self) -> None:
        """They readied for one match, and must not be thrown into another."""
        if self.runs_on_at is not None:
            self.ready_since = self.runs_on_at = None

    def player(self) -> Player:
        percent, rows = self.handicap.attack_percent, self.handicap.garbage_rows
        return Player(self.person.name, self.team, self.person.bot, percent, rows)

    def view(self, gone: bool = False) -> MemberView:
        person, handicap = self.person, (self.handicap.attack_percent, self.handicap.garbage_rows)
        state = self.role.value, self.ready, person.bot, gone or person.link is None
        figures = self.team, self.wins, *handicap
        tonight = self.rounds_tonight, self.matches_tonight
        return MemberView(person.id, person.name, *state, *figures, self.muted, *tonight)

    def stored(self, present: bool) -> StoredMember:
        person = self.person
        who = self.number, person.name, person.identity, person.bot
        state = present, self.admitted, self.muted, self.role
        figures = self.team, self.wins, self.handicap.attack_percent, self.handicap.garbage_rows
        rest = self.played, self.own_bot, self.rounds_tonight, self.matches_tonight
        return StoredMember(*who, *state, *figures, person.stands_for, *rest)


def restored_member(was: StoredMember, people: Directory) -> Member:
    person = people.make_linkless(was.name, was.identity, was.bot)
    person.stands_for = was.stands_for
    figures = was.role, was.team, was.wins, Handicap(was.attack_percent, was.garbage_rows)
    rest = was.played, was.own_bot, was.rounds_tonight, was.matches_tonight
    return Member(was.number, person, *figures, was.admitted, was.muted, *rest)
