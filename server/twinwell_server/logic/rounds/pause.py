"""A round standing still for players who have gone silent."""

from collections.abc import Sequence

from twinwell_engine import FPS
from twinwell_protocol.messages import Paused, milliseconds

from ...limits import ALLOWANCE_SECONDS, COUNTDOWN_SECONDS, SILENCE_FRAMES
from .referee import Referee


class Pause:
    """Nobody is granted a lease. It lasts until all have used up the lease they had."""

    def __init__(self, number: int, silent: Sequence[Referee]) -> None:
        self._number = number
        self._seconds = 0.0
        self._blamed = set(silent)
        self.notice: Paused | None = None

    def wait(self, alive: Sequence[Referee], seconds: float, now: float) -> bool:
        """Charge the time to those who are awaited. False once play can go on."""
        missing = [r for r in alive if r.confirmed < r.lease or r.person.link is None]
        self._seconds += seconds
        if self._seconds * FPS > SILENCE_FRAMES:
            self._blamed.update(missing)
        awaited = [referee for referee in missing if referee in self._blamed]
        for referee in awaited:
            referee.lost_seconds += seconds
        seats = [referee.seat for referee in awaited]
        if awaited and (self.notice is None or self.notice.awaited != seats):
            left = ALLOWANCE_SECONDS - max(referee.lost_seconds for referee in awaited)
            self.notice = Paused(self._number, seats, milliseconds(now + left))
        if not missing:
            # Otherwise a string of short silences could hold a room up for ever.
            for referee in self._blamed:
                # Whoever is back before the deadline that was announced plays on.
                left = max(0, ALLOWANCE_SECONDS - referee.lost_seconds)
                referee.lost_seconds += min(COUNTDOWN_SECONDS, left)
        return bool(missing)
