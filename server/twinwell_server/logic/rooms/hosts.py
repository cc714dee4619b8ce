"""Who is in charge of a room: its owner, or a stand-in while the owner is gone."""

from twinwell_protocol.limits import MIN_SEATS

from ...errors import RefusalError
from ...limits import HOST_PATIENCE_SECONDS
from .roster import Roster
from .standing import Standing


class Hosts:
    def __init__(self, roster: Roster, public: bool) -> None:
        self.owner: Standing | None = None  # never a bot
        self.host: Standing | None = None
        self._roster = roster
        self._public = public  # in the default room, an idle owner counts as gone
        self._owner_is_idle = False
        self._since = 0.0

    def arrange(self, now: float) -> None:
        humans = [standing for standing in self._roster if not standing.person.bot]
        candidates = humans or list(self._roster)
        self.owner = self.owner or next(iter(humans), None)
        self._owner_is_idle &= self.owner in humans
        if self.owner in humans and not (self._owner_is_idle and self.host in humans):
            self._appoint(self.owner, now)
        elif self.host not in candidates:
            heir = min(candidates, key=lambda s: (not s.person.link, s.number), default=None)
            self._appoint(heir, now)

    def note_activity(self, standing: Standing, now: float) -> bool:
        """Whether that hands the room back to its owner."""
        returns = standing is self.owner and standing is not self.host
        if returns:
            self._appoint(standing, now)
        return returns

    def hand_over(self, heir: Standing, now: float) -> None:
        """The owner gives the room away. A stand-in has only the standing in to give."""
        if heir.person.bot:
            raise RefusalError("bot", "a bot cannot be host")
        if self.host is self.owner:
            self.owner = heir
        self._appoint(heir, now)

    def relieve_if_idle(self, idle_since: float, now: float) -> bool:
        """The ready player who has waited longest takes over from one who let a minute go by."""
        overdue = now - HOST_PATIENCE_SECONDS
        if max(idle_since, self._since) > overdue or (self.host is self.owner and not self._public):
            return False
        waiting = {
            standing: standing.ready_since
            for standing in self._roster
            if standing.ready_since is not None and standing.ready_since <= overdue
            if standing is not self.host and not standing.person.bot
        }
        if not waiting or len(self._roster.seated) < MIN_SEATS:
            return False
        self._appoint(min(waiting, key=waiting.__getitem__), now)
        return True

    def _appoint(self, host: Standing | None, now: float) -> None:
        if host is not self.host:
            self.host, self._since = host, now
        self._owner_is_idle = host is not self.owner and self.owner in list(self._roster)
