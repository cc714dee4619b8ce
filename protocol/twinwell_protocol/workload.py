"""How much work a replay may ask for. docs/replays.md states these limits.

A few bytes can describe hours of drops, while real play does not compress below about two bytes a
piece. So each limit grows with the streams' size once compressed.
"""

import zlib
from collections.abc import Iterable
from typing import NamedTuple


class Limit(NamedTuple):
    free: int
    a_byte: int
    most: int

    def given(self, streams: Iterable[bytes]) -> int:
        sent = sum(len(zlib.compress(stream)) for stream in streams)
        return min(self.free + self.a_byte * sent, self.most)


# A byte of input is a step. The most is 99 players at three pieces a second for 20 minutes.
STEPS = Limit(500_000, 40, 6_500_000)
STEPS_A_PIECE = 10
MOST_WAITING_ATTACKS = 500  # at one well; each costs time for as long as it waits

# These are for one well's stream. A review judges a piece in about 2,000 steps' time.
JUDGED_PIECES = Limit(100, 2, 10_000)
FUMEN_PAGES = Limit(2_000, 2, 30_000)
CAST_PICTURES = Limit(2_000, 30, 108_000)
