"""The server's own run of one player's stream, and the lease that keeps that player honest."""

from collections import deque

from twinwell_engine import FPS, Action, Event, Forfeit, Garbage, IllegalInputError, Input, Skip
from twinwell_protocol.limits import LEASE_FRAMES, MAX_ROUND_FRAMES
from twinwell_protocol.messages import Batch, Part
from twinwell_protocol.track import Track

from ...limits import ALLOWANCE_SECONDS, GRACE_FRAMES, RETURN_FRAMES, TURN_BYTES
from ..people.person import Person
from .backlog import Backlog

# An illegal batch is undone by replaying from a checkpoint, so checkpoints must be close.
_CHECKPOINT_FRAMES, _CHECKPOINT_BYTES = 5 * FPS, TURN_BYTES


def lease_at(frame: int) -> int:
    return min(frame + LEASE_FRAMES, MAX_ROUND_FRAMES)


class Referee:
    def __init__(self, seat: int, person: Person, track: Track, max_bytes: int) -> None:
        self.seat = seat
        self.person = person
        self.track = track
        self.lease = lease_at(0)
        self.excused = 0  # skips up to this frame cost no more of their allowance
        self.admitted = 0  # the frame at which they last came, or came back
        self.lost_seconds = 0.0
        self.backlog = Backlog()
        self.unstamped: deque[tuple[Garbage, int]] = deque()  # with the last frame to stamp it at
        self._max_bytes = max_bytes
        self._garbage_sent = 0
        self._relayed = 0
        self._checkpoint = track.copy()

    @property
    def alive(self) -> bool:
        return self.track.well.ended is None

    @property
    def confirmed(self) -> int:
        return self.track.through

    @property
    def out_of_allowance(self) -> bool:
        return self.lost_seconds > ALLOWANCE_SECONDS

    def lag(self, frame: int) -> int:
        if (confirmed := self.track.through) >= MAX_ROUND_FRAMES:
            return 0  # the clock runs on past the limit only for those who have not reached it
        return frame - max(confirmed, self.excused)

    def out_of_grace(self, frame: int) -> bool:
        extra = RETURN_FRAMES if frame - self.admitted <= RETURN_FRAMES else 0
        return self.lag(frame) > GRACE_FRAMES + extra

    def renew_lease(self, frame: int) -> bool:
        if self.lease < frame and self.confirmed >= self.lease:
            # They ran out of lease and are back: they may skip to the present, at a price.
            self.lost_seconds += max(0, self.lag(frame)) / FPS
            self.excused = max(self.excused, frame)
        if self.lag(frame) > LEASE_FRAMES:
            return False
        self.lease = max(self.lease, lease_at(frame))
        return True

    def owe(self, sender: int, lines: int, hole: int, seen: int) -> Garbage:
        """Garbage to stamp by the end of this lease. It arrives before the next, so is in time."""
        self._garbage_sent += 1
        garbage = Garbage(self._garbage_sent, sender, lines, hole, seen)
        self.unstamped.append((garbage, self.lease + 1))
        return garbage

    def accept(self, batch: Batch) -> list[Event]:
        """Run a batch. If it is illegal, the track stays as the last good batch left it."""
        size, through = len(self.track.data), self.track.through
        try:
            events = self._run(batch)
        except IllegalInputError:
            good, self.track = bytes(self.track.data[:size]), self._checkpoint
            self.track.extend(0, good, through)
            self.track.play_to(through)
            raise
        if (
            batch.through >= self._checkpoint.through + _CHECKPOINT_FRAMES
            or len(self.track.data) >= len(self._checkpoint.data) + _CHECKPOINT_BYTES
        ):
            self._checkpoint = self.track.copy()
        return events

    def forfeit(self) -> None:
        self.track.write(self.confirmed, Forfeit())

    def take_part(self) -> Part:
        """What the others have not been sent yet."""
        track = self.track
        offset, self._relayed = self._relayed, len(track.data)
        return Part(self.seat, offset, track.through, bytes(track.data[offset:]))

    def _run(self, batch: Batch) -> list[Event]:
        track, well = self.track, self.track.well
        if batch.offset != len(track.data) or batch.through < track.through:
            raise IllegalInputError("a batch out of order")
        if batch.through > self.lease:
            raise IllegalInputError("a batch beyond the lease")
        if batch.offset + len(batch.data) > self._max_bytes:
            raise IllegalInputError("more input than a round can hold")
        track.extend(batch.offset, batch.data, batch.through)
        events = track.play_to(batch.through, self._check)
        if not track.played_out or well.frame != batch.through:
            raise IllegalInputError("entries that do not end where the batch says")
        if self.unstamped and self.unstamped[0][1] < batch.through:
            raise IllegalInputError("garbage withheld past its deadline")
        if batch.checksum is not None and batch.checksum != well.checksum():
            raise IllegalInputError("a well that differs from the server's")
        return events

    def _check(self, frame: int, given: Input) -> None:
        if isinstance(given, Action):
            return
        if isinstance(given, Garbage):
            owed, deadline = self.unstamped.popleft() if self.unstamped else (None, 0)
            if given != owed:
                raise IllegalInputError("garbage that the server did not send")
            if frame > deadline:
                raise IllegalInputError("garbage withheld past its deadline")
        elif isinstance(given, Skip):
            self.lost_seconds += max(0, frame + given.frames - max(frame, self.excused)) / FPS
        elif isinstance(given, Forfeit):
            raise IllegalInputError("a forfeit, which only the server writes")
