"""A round's clock: which frame it is, by the server's time."""

from typing import NamedTuple

from twinwell_engine import FPS


class RoundClock(NamedTuple):
    """Stands at `frame` until `starts_at`, then runs. A pause ends by setting a new clock."""

    frame: int
    starts_at: float

    def frame_at(self, now: float) -> int:
        # The small addition keeps rounding from putting `time_of(frame)` in the frame before.
        return self.frame + max(0, int((now - self.starts_at) * FPS + 1e-6))

    def time_of(self, frame: int) -> float:
        return self.starts_at + (frame - self.frame) / FPS
