"""The first layer of a session: whether the link is up, what waits to be sent, and pings."""

import math
from collections.abc import Callable

from twinwell_protocol import messages as m

from .server_clock import ServerClock

DEAD_LINK_SECONDS = 3.0  # with a ping unanswered


class LinkState:
    def __init__(self) -> None:
        self.online = False
        self.quitting = False
        self.trouble = ""  # why we are offline
        self.clock = ServerClock()
        self.outbox: list[m.Message] = []
        self.on_output: Callable[[], None] = lambda: None  # the driver's, to come for the outbox
        self._logged_in_at = 0.0
        self._pinged_at = -math.inf
        self._unanswered_since = math.inf

    def send(self, message: m.Message) -> None:
        """Requests made while the link is down are dropped."""
        if self.online:
            self.outbox.append(message)
            self.on_output()

    def quit(self) -> None:
        self.send(m.Quit())
        self.quitting = True
        self.on_output()

    def note_life(self) -> None:
        """Bytes have come, if not yet a whole message: a slow link is not a dead one."""
        if self.online:
            self._unanswered_since = math.inf

    def wait_afresh(self, now: float) -> None:
        """Restart the wait for a welcome: our login was held back until now."""
        if not self.online:
            self._logged_in_at = self._unanswered_since = now

    def link_is_dead(self, now: float) -> bool:
        return now >= self._unanswered_since + DEAD_LINK_SECONDS

    def _keep_alive(self, now: float, interval: float) -> float:
        """Ping if it is time to, and return when to call again."""
        if self.online and now >= self._pinged_at + interval:
            self._ping(now)
        due = self._pinged_at + interval if self.online else math.inf
        dead_at = self._unanswered_since + DEAD_LINK_SECONDS
        return min(due, dead_at) if dead_at > now else due

    def _ping(self, now: float) -> None:
        self._pinged_at = now
        self._unanswered_since = min(self._unanswered_since, now)
        self.send(m.Ping(m.milliseconds(now), m.milliseconds(self.clock.ping)))
