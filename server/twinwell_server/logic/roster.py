"""Who is in a room: who has a seat, who is on which team, and who is host."""

from collections import Counter

from twinwell_protocol.limits import MIN_SEATS
from twinwell_protocol.messages import RoomOptions

from ..limits import HOST_PATIENCE_SECONDS
from .member import Member, RefusalError, Role


class Roster:
    def __init__(self) -> None:
        self.members: list[Member] = []  # seats go to those nearest the front
        self.host: Member | None = None
        self._host_since = 0.0

    @property
    def seated(self) -> list[Member]:
        return [member for member in self.members if member.role is Role.SEATED]

    @property
    def _hopefuls(self) -> list[Member]:
        """Those who want to play, in the order of their claim to a seat."""
        return self.seated + [member for member in self.members if member.role is Role.QUEUED]

    def find(self, member_id: int) -> Member:
        for member in self.members:
            if member.id == member_id:
                return member
        raise RefusalError("member", "they are no longer in this room")

    def send_to_back(self, member: Member, role: Role) -> None:
        self.members.remove(member)
        self.members.append(member)
        member.role, member.ready_since = role, None

    def willing(self, options: RoomOptions) -> list[Member]:
        """Who plays if the host starts now. A seated host is ready by starting."""
        return [
            member
            for member in self._hopefuls
            if member.ready or (member is self.host and member.role is Role.SEATED)
        ][: seat_count(options)]

    def seat(self, players: list[Member], options: RoomOptions) -> None:
        """Stragglers give up their seats, as far as the players need them."""
        for member in players:
            member.role = Role.SEATED
        stragglers = [member for member in self.seated if member not in players]
        for member in stragglers[seat_count(options) - len(players) :]:
            self.send_to_back(member, Role.QUEUED)

    def arrange(self, options: RoomOptions, now: float) -> None:
        """Restore what must always hold: seats filled, teams given out, someone the host."""
        hopefuls = self._hopefuls
        for rank, member in enumerate(hopefuls):
            member.role = Role.SEATED if rank < seat_count(options) else Role.QUEUED
        for member in self.members:
            if not options.teams:
                member.team = 0
            elif not member.team and member.role is not Role.WATCHING:
                sizes = Counter(other.team for other in hopefuls)
                member.team = 1 if sizes[1] <= sizes[2] else 2
        humans = [member for member in self.members if not member.bot]
        candidates = humans or self.members
        if self.host not in candidates:
            heir = min(candidates, key=lambda m: (m.link is None, m.joined_at), default=None)
            self.make_host(heir, now)

    def make_host(self, member: Member | None, now: float) -> None:
        self.host, self._host_since = member, now

    def longest_kept_waiting(self, idle_since: float, now: float) -> Member | None:
        """The ready player who should take over from a host who has let a minute go by."""
        overdue = now - HOST_PATIENCE_SECONDS
        if max(idle_since, self._host_since) > overdue or len(self.seated) < MIN_SEATS:
            return None
        waiting = {
            member: member.ready_since
            for member in self.members
            if member.ready_since is not None and member.ready_since <= overdue
            if member is not self.host and not member.bot
        }
        return min(waiting, key=waiting.__getitem__, default=None)


def seat_count(options: RoomOptions) -> int:
    return MIN_SEATS if options.winner_stays else options.seats


def can_play(players: list[Member]) -> bool:
    """Whether they make at least two sides."""
    return len({-member.team or member.id for member in players}) >= MIN_SEATS
