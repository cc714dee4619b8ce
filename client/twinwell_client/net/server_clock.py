"""The server's time, from ours."""

from collections import deque

_SAMPLES = 8


class ServerClock:
    """Trusts the quickest of the recent round trips: it has the least room for error."""

    def __init__(self) -> None:
        self.offset = 0.0
        self.ping = 0.0
        self._samples: deque[tuple[float, float]] = deque(maxlen=_SAMPLES)

    @property
    def samples(self) -> int:
        return len(self._samples)

    def reset(self) -> None:
        self._samples.clear()

    def add(self, sent: float, server_time: float, received: float) -> None:
        self.ping = max(0.0, received - sent)
        self._samples.append((self.ping, server_time + self.ping / 2 - received))
        self.offset = min(self._samples)[1]
