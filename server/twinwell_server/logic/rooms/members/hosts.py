"""Who is in charge of a room: its owner, or a stand-in while the owner is gone."""

from twinwell_protocol.limits import MIN_SEATS

from ....errors import RefusalError
from ....limits import EMPTY_DEFAULT_ROOM_SECONDS, HOST_PATIENCE_SECONDS
from .member import Member
from .roster import Roster


class Hosts:
    def __init__(self, roster: Roster, public: bool) -> None:
        self.owner: Member | None = None  # the first person to take a seat
        self.host: Member | None = None
        self._roster = roster
        self._public = public  # in the default room, an idle owner counts as gone
        self._owner_is_idle = False
        self._since = 0.0
        self.owner_left_at: float | None = None

    def arrange(self, now: float) -> None:
        self.owner = self.owner or next((each for each in self._roster if each.may_host), None)
        people = [each for each in self._roster if each.may_host or each is self.owner]
        candidates = people or [each for each in self._roster if each.person.bot]
        if self.owner in people:
            self.owner_left_at = None
        elif self.owner_left_at is None:
            self.owner_left_at = now
        self._owner_is_idle &= self.owner in people
        if self.owner in people and not (self._owner_is_idle and self.host in people):
            self._appoint(self.owner, now)
        elif self.host not in candidates:
            heir = min(candidates, key=lambda s: (not s.person.link, s.number), default=None)
            self._appoint(heir, now)

    def check_is_owner(self, member: Member, to: str) -> None:
        """Refuses a stand-in, who may not do what cannot be undone."""
        if member is not self.owner:
            owner = (
                f"the room's owner, {self.owner.person.name}," if self.owner else "a room's owner"
            )
            raise RefusalError("owner", f"only {owner} can {to}")

    def pass_on_if_abandoned(self, now: float) -> bool:
        """The default room is everyone's, so it does not wait for its owner for good."""
        left_at, heir = self.owner_left_at, self.host
        if not self._public or left_at is None or now < left_at + EMPTY_DEFAULT_ROOM_SECONDS:
            return False
        if heir and heir.may_host:
            self.owner, self.owner_left_at = heir, None
        return self.owner_left_at is None

    def note_activity(self, member: Member, now: float) -> bool:
        """An owner who was idle is host again once they act. Returns whether that happened."""
        returns = member is self.owner and member is not self.host
        if returns:
            self._appoint(member, now)
        return returns

    def hand_over(self, heir: Member, now: float) -> None:
        """The owner gives the room away. A stand-in only passes on being the stand-in."""
        if heir.person.bot:
            raise RefusalError("bot", "a bot cannot be host")
        if not heir.may_host:
            raise RefusalError("watching", "a spectator cannot be host")
        if self.host is self.owner:
            self.owner = heir
        self._appoint(heir, now)

    def relieve_if_idle(self, idle_since: float, now: float) -> bool:
        """The ready player who has waited longest takes over from one who let a minute go by."""
        overdue = now - HOST_PATIENCE_SECONDS
        if max(idle_since, self._since) > overdue or (self.host is self.owner and not self._public):
            return False
        waiting = {
            member: member.ready_since
            for member in self._roster
            if member.ready_since is not None and member.ready_since <= overdue
            if member is not self.host and member.may_host
        }
        if not waiting or len(self._roster.seated) < MIN_SEATS:
            return False
        self._appoint(min(waiting, key=waiting.__getitem__), now)
        return True

    def put_off(self, seconds: float, now: float) -> None:
        self._since = now  # the host has their whole minute again
        if self.owner_left_at is not None:
            self.owner_left_at += seconds

    def _appoint(self, host: Member | None, now: float) -> None:
        if host is not self.host:
            self.host, self._since = host, now
        self._owner_is_idle = host is not self.owner and self.owner in list(self._roster)
