"""Our own well in a round: we write its stream, and cut that into batches for the server."""

from collections import deque
from collections.abc import Callable

from twinwell_engine import Action, Attacked, Ended, Event, Input, Skip
from twinwell_protocol.limits import (
    BATCH_FRAMES,
    CHECKSUM_FRAMES,
    MAX_BATCH_BYTES,
    MAX_BATCH_FRAMES,
)
from twinwell_protocol.messages import Batch, Live
from twinwell_protocol.track import Track

# We are woken every few frames, so a longer gap is a stall, and nobody was steering the piece.
_STALL_FRAMES = 20
_KEPT_BATCHES = 256  # the lease keeps what is unconfirmed to a few dozen
_MAX_DEFERRED = 256


class OwnStream:
    def __init__(
        self,
        number: int,
        track: Track,
        send: Callable[[Batch], None],
        report: Callable[[list[Event]], None],
    ) -> None:
        self.track = track
        self.touch_lead = 0  # how many more moves were made by touch than by anything else
        self._batch_frames = BATCH_FRAMES
        self._number = number
        self._send = send
        self._report = report
        self._batches: deque[Batch] = deque(maxlen=_KEPT_BATCHES)
        self._deferred: deque[Action] = deque(maxlen=_MAX_DEFERRED)
        self._cut_size = len(track.data)
        self._cut_frame = track.through

    @property
    def batch_due(self) -> int:
        return self._cut_frame + self._batch_frames

    def set_cadence(self, frames: int) -> None:
        """Send a batch every so many frames, as a busy server asks, within safe limits."""
        self._batch_frames = min(max(frames, BATCH_FRAMES), MAX_BATCH_FRAMES)

    def advance(self, frame: int, *, standing_still: bool) -> None:
        """Move on to `frame`, unless the well is there or past it already."""
        well = self.track.well
        gap = frame - well.frame
        if gap > 0 and not well.ended:
            if gap > _STALL_FRAMES or (standing_still and gap > self._batch_frames):
                self.write(Skip(gap))
            else:
                self._note(self.track.write(frame))
            self._act_on_deferred()
        if well.frame >= self.batch_due or standing_still:
            self._cut()

    def act(self, action: Action) -> None:
        self._deferred.append(action)
        self._act_on_deferred()

    def write(self, given: Input) -> None:
        self._note(self.track.write(self.track.well.frame, given))

    def resend(self, confirmed: Live) -> None:
        for batch in self._batches:
            if batch.offset >= confirmed.offset and batch.through >= confirmed.through:
                self._send(batch)

    def _act_on_deferred(self) -> None:
        while self._deferred and self.track.well.accepts_action:
            self.write(self._deferred.popleft())

    def _note(self, events: list[Event]) -> None:
        urgent = events and any(isinstance(event, Attacked | Ended) for event in events)
        if urgent or len(self.track.data) - self._cut_size > MAX_BATCH_BYTES // 2:
            self._cut()
        if events:
            self._report(events)

    def _cut(self) -> None:
        track = self.track
        if (self._cut_size, self._cut_frame) == (len(track.data), track.through):
            return
        check = track.through // CHECKSUM_FRAMES > self._cut_frame // CHECKSUM_FRAMES
        data = bytes(track.data[self._cut_size :])
        checksum = track.well.checksum() if check else None
        self._batches.append(
            Batch(self._number, self._cut_size, track.through, data, checksum, self.touch_lead > 0)
        )
        self._cut_size, self._cut_frame = len(track.data), track.through
        self._send(self._batches[-1])
