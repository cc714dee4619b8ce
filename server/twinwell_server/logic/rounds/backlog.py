"""A player's batches that have yet to be run: those from the future, and those past the rate."""

from collections import deque

from msgspec.structs import replace

from twinwell_engine import IllegalInputError
from twinwell_protocol.messages import Batch
from twinwell_protocol.stream import decode_entry

from ...bucket import Bucket
from ...limits import EARLY_FRAMES, INPUT_RATE, MAX_HELD_BATCHES, TURN_BYTES


class Backlog:
    """Gives out a few bytes a tick, so that no stream keeps other rooms waiting."""

    def __init__(self) -> None:
        self.batches: deque[Batch] = deque()
        self.midway = False  # whether the first is the rest of one that was begun
        self._rate = Bucket(*INPUT_RATE)
        self._tick, self._bytes_left = 0.0, TURN_BYTES

    def drop_unbegun(self) -> None:
        """A client that reconnects sends its batches again, but not the rest of a half-run one."""
        self.batches = deque([self.batches[0]] if self.midway else [])

    def take(self, frame: int, tick: float, last_entry_frame: int) -> Batch | None:
        """The next batch, or part of one, that may be run now. `tick` is the last tick's time."""
        if len(self.batches) > MAX_HELD_BATCHES:
            raise IllegalInputError("too many batches from the future")
        first = self.batches[0]
        if first.through > frame + EARLY_FRAMES and not self.midway:
            return None
        if first.data and not self._spend(min(len(first.data), TURN_BYTES), tick):
            return None
        self.midway = len(first.data) > TURN_BYTES
        if self.midway:
            first, self.batches[0] = _split(first, last_entry_frame)
            return first
        return self.batches.popleft()

    def _spend(self, size: int, tick: float) -> bool:
        if tick != self._tick:
            self._tick, self._bytes_left = tick, TURN_BYTES
        if allowed := size <= self._bytes_left and self._rate.take(tick, size):
            self._bytes_left -= size
        return allowed


def _split(batch: Batch, frame: int) -> tuple[Batch, Batch]:
    """Into the two batches that its sender might have sent instead."""
    data, size = bytearray(batch.data), 0
    while entry := decode_entry(data, size):
        gap, _, end = entry
        frame += gap
        if end > TURN_BYTES:
            head = Batch(batch.round, batch.offset, min(frame, batch.through), batch.data[:size])
            return head, replace(batch, offset=batch.offset + size, data=batch.data[size:])
        size = end
    raise IllegalInputError("entries that do not end where the batch says")
